import type { Writable } from "node:stream";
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
