import type { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { startSite } from "../support/site.js";
import { startHttp2Site } from "./http2-site.js";
import { certificate, outcome, startFetcher } from "./support.js";

/** Starts a site that hands over a response whose head is written, and gives its URL. */
type Serve = (writeBody: (body: Writable) => void) => Promise<string>;

function afterHead(head: string): Serve {
  return async (writeBody) => {
    const site = await startSite({
      "/": ({ socket }) => {
        socket.write(head);
        writeBody(socket);
      },
    });
    return site.url();
  };
}

const overHttp2: Serve = async (writeBody) => {
  const site = await startHttp2Site({ "/": (stream) => (stream.respond(), writeBody(stream)) });
  return site.url("/", "127.0.0.1");
};

test.each([
  ["HTTP/1.1", afterHead("HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\n")],
  ["the lenient parser", afterHead("HTTP/1.1 200 OK\nContent-Length: 11\n\n")],
  ["HTTP/2", overHttp2],
])("onData hears of each part of a body as it arrives, with %s", async (_, serve) => {
  let body: Writable | undefined;
  const url = await serve((response) => (body = response).write("first"));
  const sizes: number[] = [];
  const onData = (bytes: number) => {
    if (sizes.push(bytes) === 1) body?.end("second");
  };
  const { get } = startFetcher({ ca: certificate("valid").cert });
  expect(outcome(await get(url, { onData }))).toBe("firstsecond");
  expect(sizes).toEqual([5, 6]);
});

const LARGE = Buffer.alloc(3_000_000, "abc");
const sendingLarge = test.each([
  ["HTTP/1.1", afterHead(`HTTP/1.1 200 OK\r\nContent-Length: ${LARGE.length}\r\n\r\n`)],
  ["the lenient parser", afterHead(`HTTP/1.1 200 OK\nContent-Length: ${LARGE.length}\n\n`)],
  ["HTTP/2", overHttp2],
]);

sendingLarge("a promise from onData pauses a download until it resolves, with %s", async (_, serve) => {
  const url = await serve((response) => response.end(LARGE));
  const other = await startSite({ "/": "small" });
  const { get } = startFetcher({ ca: certificate("valid").cert });
  let resume = () => {};
  let calls = 0;
  const result = get(url, { onData: () => (++calls === 1 ? new Promise<void>((end) => (resume = end)) : undefined) });
  await expect.poll(() => calls).toBe(1);
  for (let n = 0; n < 20; n++) await get(other.url());
  expect(calls).toBe(1);
  resume();
  expect(outcome(await result)).toBe(LARGE.toString());
});

test.each([
  ["HTTP/1.1", async () => (await startSite({ "/": (_, response) => void response.end(LARGE) })).url()],
  ["HTTP/2", () => overHttp2((response) => response.end(LARGE))],
])("an idle connection does not keep its last body in memory, with %s", async (_, serve) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const { get } = startFetcher({ ca: certificate("valid").cert });
  const result = await get(await serve()).then((answer) => new WeakRef(answer));
  expect(result.deref()).toMatchObject({ status: 200 });
  // Given any argument, Node 24's gc collects only the young generation.
  for (let n = 0; n < 3; n++) await setImmediate().then(() => collect());
  expect(result.deref() === undefined).toBe(true);
});
