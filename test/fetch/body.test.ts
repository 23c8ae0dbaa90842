import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import zlib, { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BodyBuffer, BufferBudget } from "../../src/fetch/http/body-buffer.js";
import { decodeBody } from "../../src/fetch/http/decode.js";
import { FetchError } from "../../src/fetch/http/failure.js";
import { fuzzing } from "../parse/fuzz-settings.js";
import { type Route, startSite } from "../support/site.js";
import { outcome, raw, startFetcher } from "./support.js";

const noise = (bytes: number) => createHash("shake128", { outputLength: bytes }).digest();
const TEXT = noise(3000).toString("hex");
const GZIP = gzipSync(TEXT);
const join = (...parts: (Buffer | string)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const coded = (coding: string | string[], body: Buffer | string) => ({ headers: { "content-encoding": coding }, body });

async function fetchRoute(route: Route, limit = 1_000_000, truncate = false) {
  const site = await startSite({ "/": route });
  return startFetcher().get(site.url(), { bodyLimit: () => limit, truncate });
}

function endless(response: ServerResponse): void {
  const write = () => response.write("x".repeat(65_536), (error) => error || write());
  write();
}

describe.each([false, true])("content codings (truncate: %s)", (truncate) => {
  const withName = join(GZIP.subarray(0, 3), "\x1c", GZIP.subarray(4, 10), "\x02\0ab", "name\0", "note\0");
  test.each<[string, string | string[], Buffer | string, string]>([
    ["gzip", "gzip", GZIP, TEXT],
    ["x-gzip in capitals", "X-GZip", GZIP, TEXT],
    ["zlib deflate", "deflate", deflateSync(TEXT), TEXT],
    ["zlib deflate without its checksum", "deflate", deflateSync(TEXT).subarray(0, -4), TEXT],
    ["raw deflate", "deflate", deflateRawSync(TEXT), TEXT],
    ["brotli", "br", brotliCompressSync(TEXT), TEXT],
    ["stacked", "gzip, br", brotliCompressSync(GZIP), TEXT],
    ["stacked in two headers", ["deflate", "gzip"], gzipSync(deflateSync(TEXT)), TEXT],
    ["identity", "identity", TEXT, TEXT],
    ["junk", "UTF-8", TEXT, TEXT],
    ["junk beside gzip", "gzip, none,", GZIP, TEXT],
    ["garbage after gzip", "gzip", join(GZIP, "<!-- cached -->"), TEXT],
    ["garbage after brotli", "br", join(brotliCompressSync(TEXT), "\n"), TEXT],
    ["no gzip trailer", "gzip", GZIP.subarray(0, -8), TEXT],
    ["a wrong gzip checksum", "gzip", join(GZIP.subarray(0, -8), "12345678"), TEXT],
    ["optional gzip fields", "gzip", join(withName, GZIP.subarray(10)), TEXT],
    ["two gzip members", "gzip", join(GZIP, gzipSync("more")), `${TEXT}more`],
    ["an empty body", "gzip", "", ""],
    ["an empty brotli body", "br", "", ""],
    ["gzip cut in the middle", "gzip", GZIP.subarray(0, 900), "<reset>"],
    ["gzip cut in its header", "gzip", GZIP.subarray(0, 5), "<reset>"],
    ["brotli cut in the middle", "br", brotliCompressSync(TEXT).subarray(0, 900), "<reset>"],
    ["text that claims gzip", "gzip", TEXT, "<decode>"],
    ["damaged gzip", "gzip", join(GZIP.subarray(0, 10), Buffer.alloc(50, 0xff)), "<decode>"],
    ["six layers", "gzip,gzip,gzip,gzip,gzip,gzip", GZIP, "<decode>"],
  ])("%s", async (_, coding, body, expected) => {
    expect(outcome(await fetchRoute(coded(coding, body), 1_000_000, truncate))).toBe(expected);
  });

  test("zstd, where Node has it", async () => {
    const compress = (zlib as { zstdCompressSync?: (text: string) => Buffer }).zstdCompressSync;
    const body = compress?.(TEXT) ?? GZIP;
    expect(outcome(await fetchRoute(coded("zstd", body), 1e6, truncate))).toBe(compress ? TEXT : "<decode>");
    const frames = coded("zstd", join(body, "\x50\x2a\x4d\x18\0\0\0\0", body, "\n"));
    expect(outcome(await fetchRoute(frames, 1e6, truncate))).toBe(compress ? TEXT + TEXT : "<decode>");
    for (const cut of [body.subarray(0, 900), join(body, body.subarray(0, 900))]) {
      expect(outcome(await fetchRoute(coded("zstd", cut), 1e6, truncate))).toBe(compress ? "<reset>" : "<decode>");
    }
    for (let end = 1; end < body.length; end += end < 20 || end > body.length - 120 ? 1 : 100) {
      const decoding = decodeBody(body.subarray(0, end), ["zstd"], { limit: 1e6, truncate, partial: false });
      await expect(decoding).rejects.toThrow(FetchError);
    }
  });

  test("damaged input gives a body within the limit or a named failure", async () => {
    const samples = { gzip: GZIP, deflate: deflateSync(TEXT), br: brotliCompressSync(TEXT) };
    const damage = [fc.nat(40), fc.nat(255), fc.nat(4000), fc.integer({ min: 1, max: 9000 })] as const;
    await fc.assert(
      fc.asyncProperty(fc.constantFrom("gzip", "deflate", "br"), ...damage, async (coding, at, byte, end, limit) => {
        const body = Buffer.from(samples[coding]).fill(byte, at, at + 1);
        const result = await decodeBody(body.subarray(0, end), [coding], { limit, truncate, partial: false }).catch(
          (error: unknown) => error,
        );
        expect(result instanceof FetchError || (result as Buffer).length <= limit).toBe(true);
      }),
      fuzzing,
    );
  });
});

describe("the body limit", () => {
  test.each<[string, Route]>([
    ["plain", TEXT],
    ["chunked", (_, response) => void response.write(TEXT, () => response.end())],
    ["gzip", coded("gzip", GZIP)],
    ["gzip that grew", coded("gzip", gzipSync(TEXT, { level: 0 }))],
    ["gzip in two members", coded("gzip", join(gzipSync(TEXT.slice(0, 50)), gzipSync(TEXT.slice(50))))],
    ["stacked", coded("gzip, br", brotliCompressSync(GZIP))],
  ])("is exact for %s", async (_, route) => {
    expect(outcome(await fetchRoute(route, TEXT.length))).toBe(TEXT);
    expect(await fetchRoute(route, TEXT.length - 1)).toMatchObject({ code: "too-large", status: 200 });
    expect(outcome(await fetchRoute(route, TEXT.length - 1, true))).toBe(TEXT.slice(0, -1));
    expect(outcome(await fetchRoute(route, 100, true))).toBe(TEXT.slice(0, 100));
  });

  test("refuses by Content-Length without waiting for the body", async () => {
    const route: Route = (_, response) => response.writeHead(200, { "content-length": 5e9 }).flushHeaders();
    expect(outcome(await fetchRoute(route))).toBe("<too-large>");
  });

  test("ends an endless body", async () => {
    const route: Route = (_, response) => endless(response);
    expect(outcome(await fetchRoute(route))).toBe("<too-large>");
    expect(outcome(await fetchRoute(route, 5, true))).toBe("xxxxx");
  });

  test("stops a bomb of ten gigabytes", async () => {
    const member = gzipSync(Buffer.alloc(10_000_000, "x"));
    const bomb = coded("gzip, gzip", gzipSync(Buffer.concat(Array(1000).fill(member))));
    expect(outcome(await fetchRoute(bomb, 15_000_000))).toBe("<too-large>");
    expect(outcome(await fetchRoute(bomb, 5, true))).toBe("xxxxx");
  });

  test.each<[string, Route]>([
    ["is cut", raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf")],
    ["is badly chunked", raw("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n")],
    ["is not gzip", coded("gzip", "text")],
    ["never comes", (_, response) => response.flushHeaders()],
    ["never ends", (_, response) => endless(response)],
  ])("of 0 gives no body and no failure when the body %s", async (_, route) => {
    const site = await startSite({ "/": route });
    let closed = false;
    site.serve({ "/": (request) => (request.socket.on("close", () => (closed = true)), route) });
    expect(await startFetcher().get(site.url(), { bodyLimit: () => 0 })).toMatchObject({ status: 200, body: null });
    if (typeof route === "function") await expect.poll(() => closed, { timeout: 10_000 }).toBe(true);
    expect(site.pageRequests).toEqual(["/"]);
  });
});

describe("buffered bytes", () => {
  const MB = 1024 * 1024;

  test("past a fifth of the budget pause all large bodies but the oldest, until it is done", async () => {
    const budget = new BufferBudget(15 * MB);
    const resumed: string[] = [];
    const buffer = (name: string) => new BodyBuffer(budget, { resume: () => resumed.push(name) });
    const [first, second, third, small] = [buffer("first"), buffer("second"), buffer("third"), buffer("small")];
    const add = (to: BodyBuffer, bytes: number) => to.add(Buffer.alloc(bytes));
    expect([add(first, MB), add(second, 2 * MB), add(third, 2 * MB)]).toEqual([true, true, false]);
    expect([add(second, 1), add(first, MB), add(small, 1000)]).toEqual([false, true, true]);
    first.take();
    await expect.poll(() => resumed).toEqual(["second"]);
    second.discard();
    await expect.poll(() => resumed).toEqual(["second", "third"]);
  });

  test.each([
    ["a length", "HTTP/1.1 200 OK\r\nContent-Length: 3145728\r\n\r\n"],
    ["a length and a close", "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 3145728\r\n\r\n"],
    ["a close alone", "HTTP/1.0 200 OK\r\n\r\n"],
    ["a sloppy head", "HTTP/1.0 200 OK\n\n"],
  ])("leave paused bodies whole, with %s", async (_, head) => {
    const body = noise(3 * MB);
    const site = await startSite({ "*": (request) => void request.socket.end(join(head, body)) });
    const { get } = startFetcher({ bufferBytes: MB });
    const results = await Promise.all(Array.from({ length: 8 }, (_, i) => get(site.url(`/${i}`))));
    const verdicts = results.map((result) => (result.kind === "failure" ? result : body.equals(result.body!)));
    expect(verdicts).toEqual(Array(8).fill(true));
  });

  test("keep their order when sent one to a chunk", async () => {
    const chunks = TEXT.replace(/./g, "1\r\n$&\r\n");
    const route = raw(`HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n${chunks}0\r\n\r\n`);
    expect(outcome(await fetchRoute(route))).toBe(TEXT);
  });
});
