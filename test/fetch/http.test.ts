import { getEventListeners } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { startSite } from "../support/site.js";
import { listen, outcome, raw, startFetcher } from "./support.js";

describe("a request", () => {
  test("carries its path and headers, and gets status, headers and body", async () => {
    const location = Buffer.from("/voilà").toString("latin1");
    const site = await startSite({
      "*": { status: 302, headers: { location, "set-cookie": ["a=1", "b=2"], constructor: "x" }, body: "moved" },
    });
    const onSent = vi.fn();
    const result = await startFetcher().get(site.url("/A%2fb?#part"), { headers: { "user-agent": "t" }, onSent });
    expect(result).toMatchObject({
      status: 302,
      headers: { location, "set-cookie": ["a=1", "b=2"], constructor: "x" },
    });
    expect(outcome(result)).toBe("moved");
    expect(site.requests).toMatchObject([
      {
        path: "/A%2fb?",
        headers: { host: site.host, "user-agent": "t", "accept-encoding": expect.stringMatching(/^gzip, deflate, br/) },
      },
    ]);
    expect(onSent).toHaveBeenCalledOnce();
  });

  test("that cannot be sent is a failure which keeps the header's value to itself", async () => {
    const site = await startSite({ "/": "home" });
    const { get } = startFetcher();
    const result = await get(site.url(), { headers: { authorization: "sesame\r\nx: y" } });
    expect(result).toMatchObject({ code: "protocol", message: expect.stringContaining("authorization") });
    expect(JSON.stringify(result)).not.toContain("sesame");
    expect(outcome(await get("ftp://files.test/"))).toBe("<protocol>");
    expect(outcome(await get("no url"))).toBe("<protocol>");
    expect(site.requests).toEqual([]);
  });

  test("to a closed port is `connect`, and is not reported as sent", async () => {
    const site = await startSite();
    await site.stop();
    const onSent = vi.fn();
    const result = await startFetcher().get(site.url(), { onSent });
    expect(result).toEqual({ kind: "failure", code: "connect", message: "connection refused (ECONNREFUSED)" });
    expect(onSent).not.toHaveBeenCalled();
  });

  test("leaves no listener on its signal", async () => {
    const site = await startSite({ "/": "home", "/cut": raw("") });
    const { signal } = new AbortController();
    const { get } = startFetcher();
    for (const path of ["/", "/", "/cut"]) await get(site.url(path), {}, signal);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});

describe("connections", () => {
  test("are kept across pages, 304s and small unwanted bodies", async () => {
    const site = await startSite({ "/": "home", "/same": { status: 304 } });
    const { get } = startFetcher();
    expect(outcome(await get(site.url()))).toBe("home");
    expect(await get(site.url("/same"))).toMatchObject({ status: 304 });
    expect(outcome(await get(site.url(), { bodyLimit: () => 0 }))).toBeNull();
    expect(outcome(await get(site.url()))).toBe("home");
    expect(site.connections).toBe(1);
  });

  test("are not opened again for a request that was given up", async () => {
    const site = await startSite({ "/": "home", "/hang": (_request, response) => void response.write("so far") });
    const { get } = startFetcher();
    await get(site.url("/hang"), {}, AbortSignal.timeout(100));
    for (let n = 0; n < 3; n++) expect(outcome(await get(site.url()))).toBe("home");
    expect(site.connections).toBe(site.requests.length - 2);
  });

  test("closed as they are reused cost one silent try on a fresh one", async () => {
    const site = await startSite({
      "/": "home",
      "/once": (request, _, nth) => (nth === 1 ? void request.socket.destroy() : "second"),
      "/always": raw(""),
    });
    const { get } = startFetcher();
    await Promise.all([get(site.url()), get(site.url()), get(site.url())]);
    expect(outcome(await get(site.url("/once")))).toBe("second");
    site.takePages();
    expect(outcome(await get(site.url("/always")))).toBe("<reset>");
    expect(site.takePages()).toEqual(["/always", "/always"]);
  });

  test("that are fresh, or have begun to answer, get no second try", async () => {
    const site = await startSite({ "/": "home", "/mute": raw(""), "/half": raw("HTTP/1.1 200 OK\r\nX-") });
    const { get } = startFetcher();
    expect(outcome(await get(site.url("/mute")))).toBe("<reset>");
    await get(site.url());
    expect(outcome(await get(site.url("/half")))).toBe("<reset>");
    expect(site.pageRequests).toEqual(["/mute", "/", "/half"]);
  });

  test("that a server closes after every answer, unannounced, lose nothing", async () => {
    const site = await startSite({ "*": raw("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok") });
    const { get } = startFetcher();
    for (let i = 0; i < 50; i++) expect(outcome(await get(site.url(`/${i}`)))).toBe("ok");
  });

  test("do not pile up over many origins, and end with the fetcher", async () => {
    const server = createHttpServer({ keepAliveTimeout: 60_000 }, (_, response) => response.end("ok"));
    const { port, sockets } = await listen(server);
    const { get, fetcher } = startFetcher({ lookup: async () => ["127.0.0.1"] });
    for (let i = 0; i < LIMITS.idleConnections + 50; i++) await get(`http://site${i}.test:${port}/`);
    await expect.poll(() => sockets.size).toBe(LIMITS.idleConnections);
    await fetcher.close();
    await expect.poll(() => sockets.size).toBe(0);
  });
});

describe("under sendOnce", () => {
  const once = { sendOnce: true };

  test("a connection closed as it is reused may be tried again, on a fresh one", async () => {
    const site = await startSite({ "/": "home", "/always": raw("") });
    const { get } = startFetcher();
    await Promise.all([get(site.url()), get(site.url()), get(site.url())]);
    site.takePages();
    expect(await get(site.url("/always"), once)).toMatchObject({ code: "reset", mayResend: true });
    expect(site.takePages()).toEqual(["/always"]);
    const second = await get(site.url("/always"), once);
    expect(second).toMatchObject({ code: "reset" });
    expect(second).not.toHaveProperty("mayResend");
    expect(site.takePages()).toEqual(["/always"]);
    expect(site.connections).toBe(4);
  });

  test("an answer that needs the lenient parser is read at the next try", async () => {
    const site = await startSite({ "/": raw("HTTP/1.0 200 OK\n\nold") });
    const { get } = startFetcher();
    expect(await get(site.url(), once)).toMatchObject({ code: "protocol", mayResend: true });
    expect(site.takePages()).toEqual(["/"]);
    expect(outcome(await get(site.url(), once))).toBe("old");
    expect(site.takePages()).toEqual(["/"]);
  });
});

describe("an abort is a timeout", () => {
  test("before the start", async () => {
    const site = await startSite();
    expect(outcome(await startFetcher().get(site.url(), {}, AbortSignal.abort()))).toBe("<timeout>");
    expect(site.connections).toBe(0);
  });

  test("during a lookup", async () => {
    const { get } = startFetcher({ lookup: () => new Promise(() => {}), connectTimeoutMs: 600_000 });
    expect(outcome(await get("http://slow.test/", {}, AbortSignal.timeout(10)))).toBe("<timeout>");
  });

  test.each(["https", "http"])("while a silent %s server is awaited, and frees the socket", async (scheme) => {
    const controller = new AbortController();
    const { port, sockets } = await listen(createServer((socket) => socket.on("data", () => controller.abort())));
    const { get } = startFetcher({ connectTimeoutMs: 600_000 });
    expect(outcome(await get(`${scheme}://127.0.0.1:${port}/`, {}, controller.signal))).toBe("<timeout>");
    await expect.poll(() => sockets.size).toBe(0);
  });

  test("during the body, and keeps the status", async () => {
    const site = await startSite({ "/": (_, response) => void response.write("start") });
    const controller = new AbortController();
    const bodyLimit = () => (setImmediate(() => controller.abort()), 1000);
    const result = await startFetcher().get(site.url(), { bodyLimit }, controller.signal);
    expect(result).toMatchObject({ code: "timeout", status: 200 });
  });

  test("and so is closing the fetcher", async () => {
    const { get, fetcher } = startFetcher();
    const site = await startSite({ "/": () => fetcher.close() });
    expect(outcome(await get(site.url()))).toBe("<timeout>");
  });
});

describe("a private address", () => {
  test("is refused however it is written or found", async () => {
    const { port, sockets } = await listen(createServer());
    const { get } = startFetcher({ lookup: async () => ["127.0.0.1"] });
    for (const host of ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "inside.test"]) {
      expect(outcome(await get(`http://${host}:${port}/`, { allowPrivate: false }))).toBe("<private-address>");
    }
    expect(sockets.size).toBe(0);
  });

  test.each([
    ["a kept connection", "ok"],
    ["the lenient parser", raw("HTTP/1.0 200 OK\n\nok")],
  ])("is not reached through %s", async (_, route) => {
    const site = await startSite({ "/": route });
    const { get } = startFetcher({ lookup: async () => [site.hostname] });
    const url = `http://inside.test:${site.port}/`;
    expect(outcome(await get(url))).toBe("ok");
    site.takePages();
    expect(outcome(await get(url, { allowPrivate: false }))).toBe("<private-address>");
    expect(site.requests).toEqual([]);
  });
});
