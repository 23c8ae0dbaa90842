import { expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { startSite } from "../support/site.js";
import { outcome, raw, startFetcher } from "./support.js";

const OK = "HTTP/1.1 200 OK\r\n";
const LENGTH = "Content-Length: 2\r\n";
const CHUNKED = "Transfer-Encoding: chunked\r\n";

async function fetchRaw(bytes: string) {
  const site = await startSite({ "/": raw(bytes) });
  return startFetcher().get(site.url(), {}, AbortSignal.timeout(10_000));
}

const READABLE = {
  "no length": `${OK}\r\nok`,
  "no reason": `HTTP/1.1 200\r\n${LENGTH}\r\nok`,
  "bare LF": "HTTP/1.0 200 OK\nContent-Type: text/html\n\nok",
  "bare LF after a length": `${OK}${LENGTH}A: b\n\nok`,
  "mixed line ends in chunks": `${OK}${CHUNKED}\r\n1\r\no\n01 ;a\nk\r\n0\nA: b\n\n`,
  "spaces after a chunk size": `${OK}${CHUNKED}\r\n2  \r\nok\r\n0\r\n\r\n`,
  "chunk extensions and trailers": `${OK}${CHUNKED}\r\n2;a=b\r\nok\r\n0\r\nA: b\r\n\r\n`,
  "a folded header": `${OK}A: b\r\n c\r\n${LENGTH}\r\nok`,
  "a space before the colon": `${OK}Content-Length : 2\r\n\r\nok and more`,
  "a control character in a value": `${OK}A: b\x01c\r\n${LENGTH}\r\nok`,
  "an empty value": `${OK}A:\r\n${LENGTH}\r\nok`,
  "a length beside chunks": `${OK}Content-Length: 99\r\n${CHUNKED}\r\n2\r\nok\r\n0\r\n\r\n`,
  "chunked twice": `${OK}${CHUNKED}${CHUNKED}\r\n2\r\nok\r\n0\r\n\r\n`,
  "more than its length": `${OK}${LENGTH}\r\nok and more`,
  "a blank line first": `\r\n${OK}${LENGTH}\r\nok`,
  "early hints": `HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${OK}${LENGTH}\r\nok`,
  "an unasked 100": `HTTP/1.1 100 Continue\r\n\r\n${OK}${LENGTH}\r\nok`,
  "an offer to upgrade": `${OK}Upgrade: h2,h2c\r\nConnection: Upgrade\r\n${LENGTH}\r\nok`,
};

test.each(Object.entries(READABLE))("a response with %s is read", async (_, bytes) => {
  const result = await fetchRaw(bytes);
  expect(result).toMatchObject({ kind: "response", status: 200 });
  expect(outcome(result)).toBe("ok");
});

test.each([
  ["short of its length", `${OK}Content-Length: 9\r\n\r\nok`, "reset"],
  ["short of its length, closing", `${OK}Connection: close\r\nContent-Length: 9\r\n\r\nok`, "reset"],
  ["short of its length, sloppy", "HTTP/1.1 200 OK\nContent-Length: 9\n\nok", "reset"],
  ["without its last chunk", `${OK}${CHUNKED}\r\n2\r\nok\r\n`, "reset"],
  ["without its last chunk, closing", `${OK}Connection: close\r\n${CHUNKED}\r\n2\r\nok\r\n`, "reset"],
  ["without its last chunk, sloppy", `HTTP/1.1 200 OK\n${CHUNKED}\n2\r\nok\r\n`, "reset"],
  ["cut in its headers", `${OK}${LENGTH}`, "reset"],
  ["cut in its headers, sloppy", "HTTP/1.1 200 OK\nA: b\n", "reset"],
  ["with bare LF in chunks", `${OK}${CHUNKED}\r\n2\nok\n0\n\n`, "reset"],
  ["with a space in a name", `${OK}Cache Control: no\r\n${LENGTH}\r\nok`, "protocol"],
  ["with a line with no colon", `${OK}${LENGTH}PHP Warning\r\n\r\nok`, "protocol"],
  ["with one length twice", `${OK}${LENGTH}${LENGTH}\r\nok`, "protocol"],
  ["with one length as a list", `${OK}Content-Length: 2, 2\r\n\r\nok`, "protocol"],
  ["with a length that is no number", `${OK}Content-Length: -1\r\n\r\nok`, "protocol"],
  ["with a byte order mark first", `\xef\xbb\xbf${OK}${LENGTH}\r\nok`, "protocol"],
  ["with an odd status line", `http/2  200  Fine\r\n${LENGTH}\r\nok`, "protocol"],
  ["with two lengths", `${OK}${LENGTH}Content-Length: 3\r\n\r\nok!`, "protocol"],
  ["with a bad chunk size", `${OK}${CHUNKED}\r\nzz\r\nok\r\n0\r\n\r\n`, "protocol"],
  ["with a chunk longer than its size", `${OK}${CHUNKED}\r\n1\r\nok\r\n0\r\n\r\n`, "protocol"],
  ["with an endless chunk size", `${OK}${CHUNKED}\r\n2\nok\n${" ".repeat(20_000)}`, "protocol"],
  ["that switches protocols", "HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n", "protocol"],
  ["from a mail server", "220 mail.test ESMTP\r\n", "protocol"],
])("a response %s fails", async (_, bytes, code) => {
  expect(await fetchRaw(bytes)).toMatchObject({ kind: "failure", code });
});

test.each(["\r\n", "\n"])("a body with no length that ends in a reset is not taken as whole (%j)", async (eol) => {
  let reset = () => {};
  const site = await startSite({
    "/": ({ socket }) => {
      socket.write(`HTTP/1.0 200 OK${eol}${eol}half`);
      reset = () => socket.resetAndDestroy();
    },
  });
  const result = await startFetcher().get(site.url(), { bodyLimit: () => (setImmediate(reset), 99) });
  expect(result).toMatchObject({ code: "reset", status: 200 });
});

test.each([204, 304])("a %i is complete at its headers, whatever they claim", async (status) => {
  const head = `HTTP/1.1 ${status} X\r\nContent-Length: 50000000\r\nContent-Encoding: gzip\r\n\r\n`;
  const site = await startSite({ "/": (request) => void request.socket.write(head), "/next": "next" });
  const { get } = startFetcher();
  expect(await get(site.url())).toMatchObject({ kind: "response", status, body: Buffer.alloc(0) });
  expect(outcome(await get(site.url("/next")))).toBe("next");
});

test.each(["\r\n", "\n"])("headers are read up to the limit, which a failure names (%j)", async (eol) => {
  const withHeader = (bytes: number) => ["HTTP/1.1 200 OK", `A: ${"x".repeat(bytes)}`, "", "ok"].join(eol);
  expect(outcome(await fetchRaw(withHeader(LIMITS.headerBytes - 100)))).toBe("ok");
  expect(await fetchRaw(withHeader(LIMITS.headerBytes))).toMatchObject({
    code: "protocol",
    message: expect.stringContaining("256 KB"),
  });
  const many = await fetchRaw(`HTTP/1.1 200 OK${eol}${`A:b${eol}`.repeat(30_000)}Z: last${eol}${eol}`);
  expect(many).toMatchObject({ headers: { z: "last" } });
});

test("a sloppy origin is asked twice only once, and its headers arrive whole", async () => {
  const site = await startSite({ "*": raw("HTTP/1.1 404 No\nA: b\n\tc\nSet-Cookie: x=1\nSet-Cookie: y=\xc3\xa0\n\n") });
  const { get } = startFetcher();
  const expected = {
    status: 404,
    headers: { a: expect.stringMatching(/^b\sc$/), "set-cookie": ["x=1", "y=\xc3\xa0"] },
  };
  expect(await get(site.url("/one"))).toMatchObject(expected);
  expect(await get(site.url("/two"), { headers: { cookie: "y=\xc3\xa0" } })).toMatchObject(expected);
  expect(site.pageRequests).toEqual(["/one", "/one", "/two"]);
  expect(site.requests[2]?.headers).toMatchObject({ host: site.host, cookie: "y=\xc3\xa0" });
});
