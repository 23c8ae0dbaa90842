import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import { createSecureServer as createHttp2Server } from "node:http2";
import { createServer as createSecureServer } from "node:https";
import { connect, type Socket } from "node:net";
import { describe, expect, test } from "vitest";
import { UsageError } from "../../src/model/errors.js";
import { createHttpFetcher } from "../../src/fetch/http/http-fetcher.js";
import { createProxyChooser } from "../../src/fetch/http/proxy.js";
import { startSite } from "../support/site.js";
import { certificate, listen, outcome, startFetcher } from "./support.js";

const CREDENTIALS = "ann:s%40same";
const ca = certificate("valid").cert;

/** Answers http requests itself, and tunnels site.test:443 and other.test:443 to one site of its own, which offers HTTP/2. */
async function startProxy(scheme = "http") {
  const site = await listen(
    createHttp2Server({ ...certificate("valid"), allowHTTP1: true }, ({ url, headers, httpVersion }, response) => {
      response.end(`${headers[":authority"]}${url} ${httpVersion} ${headers["proxy-authorization"]}`);
    }),
  );
  const seen: string[] = [];
  const admits = ({ method, url, headers }: IncomingMessage) => {
    seen.push(`${method} ${url}`);
    return headers["proxy-authorization"] === `Basic ${btoa("ann:s@same")}`;
  };
  const forward: RequestListener = (request, response) => {
    if (!admits(request)) response.writeHead(407).end();
    else if (request.url?.endsWith("/sloppy")) request.socket.end("HTTP/1.0 200 OK\n\nold");
    else response.end(`for ${request.headers.host}`);
  };
  const server = scheme === "https" ? createSecureServer(certificate("valid"), forward) : createServer(forward);
  server.on("connect", (request: IncomingMessage, socket: Socket) => {
    if (!admits(request)) return void socket.end("HTTP/1.1 407 Who\r\n\r\n");
    if (request.url === "mute.test:443") return;
    if (!/^(site|other)\.test:443$/.test(request.url ?? "")) return void socket.end("HTTP/1.1 403 No\r\n\r\n");
    socket.write("HTTP/1.1 200 Connected\r\n\r\n");
    const upstream = connect(site.port, "127.0.0.1").on("error", () => socket.destroy());
    socket.on("error", () => upstream.destroy());
    socket.pipe(upstream).pipe(socket);
  });
  const { port } = await listen(server);
  return { seen, url: (credentials = CREDENTIALS) => `${scheme}://${credentials}@127.0.0.1:${port}` };
}

describe.each(["http", "https"])("an %s proxy", (scheme) => {
  test("forwards http and tunnels https, and the site never sees its password", async () => {
    const proxy = await startProxy(scheme);
    const { get } = startFetcher({ proxy: proxy.url(), env: { NO_PROXY: "*" }, ca });
    const read = async (url: string) => outcome(await get(url, { allowPrivate: false }));
    expect(await read("http://site.test:81/a?b")).toBe("for site.test:81");
    expect(await read("https://site.test/a")).toBe("site.test/a 2.0 undefined");
    expect(await read("https://site.test/b")).toBe("site.test/b 2.0 undefined");
    expect(await read("http://old.test/sloppy")).toBe("old");
    const sloppy = "GET http://old.test/sloppy";
    expect(proxy.seen).toEqual(["GET http://site.test:81/a?b", "CONNECT site.test:443", sloppy, sloppy]);
  });

  test("is blamed for its own refusals only", async () => {
    const proxy = await startProxy(scheme);
    const stranger = startFetcher({ proxy: proxy.url("ann:wrong-secret"), ca });
    for (const url of ["http://site.test/", "https://site.test/"]) {
      const result = await stranger.get(url);
      expect(result).toEqual({ kind: "failure", code: "proxy", message: expect.stringContaining("407") });
      expect(JSON.stringify(result)).not.toContain("secret");
    }
    const { get } = startFetcher({ proxy: proxy.url(), ca });
    expect(await get("https://shut.test/")).toMatchObject({ code: "proxy", message: expect.stringContaining("403") });
    expect(outcome(await get("https://other.test/"))).toBe("<tls>");
    const hasty = startFetcher({ proxy: proxy.url(), ca, connectTimeoutMs: 100 });
    expect(outcome(await hasty.get("https://mute.test/"))).toBe("<proxy>");
  });
});

test("an unreachable proxy is `proxy`", async () => {
  const closed = await startSite();
  await closed.stop();
  expect(await startFetcher({ proxy: `http://${CREDENTIALS}@${closed.host}` }).get("http://site.test/")).toEqual({
    kind: "failure",
    code: "proxy",
    message: `proxy ${closed.host}: connection refused (ECONNREFUSED)`,
  });
  expect(outcome(await startFetcher({ proxy: "nameless.test:1" }).get("https://site.test/"))).toBe("<proxy>");
});

test("a 407 from a site reached directly is a response", async () => {
  const site = await startSite({ "/": { status: 407 } });
  expect(await startFetcher().get(site.url())).toMatchObject({ kind: "response", status: 407 });
});

test("a proxy is not asked for a private address or localhost, unless that is allowed", async () => {
  const proxy = await startProxy();
  const site = await startSite();
  const { get } = startFetcher({ env: { HTTP_PROXY: proxy.url(), HTTPS_PROXY: proxy.url() } });
  for (const start of [`http://${site.hostname}`, "https://[::1]", "http://localhost", "http://a.LOCALHOST."]) {
    expect(outcome(await get(`${start}:${site.port}/`, { allowPrivate: false }))).toBe("<private-address>");
  }
  expect(proxy.seen).toEqual([]);
  expect(outcome(await get(site.url()))).toBe(`for ${site.host}`);
});

test.each([
  "socks5://ann:secret@proxy.test:1080",
  "ftp://ann:secret@proxy.test",
  "http://ann:secret@proxy.test:99999",
  "http://ann:secret/x@proxy.test",
  "http://ann:12#secret@proxy.test",
  "http://",
])("the proxy URL %s is refused without being repeated", (proxy) => {
  for (const options of [{ proxy, env: {} }, { env: { https_proxy: proxy } }]) {
    expect(() => createHttpFetcher(options)).toThrow(UsageError);
    expect(() => createHttpFetcher(options)).toThrow(/^(--proxy|https_proxy) (?!.*secret)/);
  }
});

describe("the proxy variables", () => {
  const choose = (env: NodeJS.ProcessEnv, url: string) => createProxyChooser(undefined, env)(new URL(url));

  test("go by scheme, lower case first", () => {
    const env = { http_proxy: "lower.test:1", HTTP_PROXY: "http://upper.test", HTTPS_PROXY: "https://[::1]/" };
    expect(choose(env, "http://a.test")).toMatchObject({ hostname: "lower.test", port: 1, secure: false });
    expect(choose(env, "https://a.test")).toMatchObject({ hostname: "::1", port: 443, secure: true });
    expect(choose({ HTTP_PROXY: "p.test", HTTPS_PROXY: "" }, "https://a.test")).toBeNull();
  });

  test("fall back on ALL_PROXY, which is not read where the others suffice", () => {
    const env = { HTTP_PROXY: "plain.test", ALL_PROXY: "all.test:1", NO_PROXY: "b.test" };
    const chosen = ["http://a.test", "https://a.test", "https://b.test"].map((url) => choose(env, url)?.hostname);
    expect(chosen).toEqual(["plain.test", "all.test", undefined]);
    const socks = { HTTP_PROXY: "p.test", all_proxy: "socks5://p.test" };
    expect(choose(socks, "https://a.test")).toBeNull();
    expect(choose({ ...socks, HTTPS_PROXY: "p.test" }, "https://a.test")).toMatchObject({ hostname: "p.test" });
  });

  test.each([
    ["*", "a.test", true],
    ["b.test, A.test", "www.a.test", true],
    [".a.test", "a.test.", true],
    ["*.a.test", "x.a.test", true],
    ["a.test", "aa.test", false],
    ["a.test:80", "a.test", true],
    ["a.test:81", "a.test", false],
    ["10.0.0.0/8", "10.1.2.3", true],
    ["10.0.0.0/8,::/0", "11.1.2.3", false],
    ["2.3", "10.1.2.3", false],
    ["::1", "[::1]", true],
    ["[0::1]:81", "[::1]:81", true],
  ])("NO_PROXY=%s exempts %s: %s", (NO_PROXY, host, exempt) => {
    expect(choose({ HTTP_PROXY: "p.test", NO_PROXY }, `http://${host}/`) === null).toBe(exempt);
  });
});
