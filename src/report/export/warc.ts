import { createHash, type Hash, randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { Readable } from "node:stream";
import { createGzip, gzipSync } from "node:zlib";
import { VERSION } from "../../config/version.js";
import type { Headers } from "../../model/page.js";
import { isoOf } from "../time.js";

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
/** A larger record is not held whole. */
const WHOLE_BYTES = 16 * 1024 * 1024;
const END = Buffer.from("\r\n\r\n");

export interface WarcResponse {
  url: string;
  at: number;
  status: number;
  headers: Headers;
  size: number;
  /** Gives the body. A record's digests stand before it, so a large one is read twice. */
  read(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** In the form that web archives index by. */
function digestOf(hash: Hash): string {
  const bits = BigInt(`0x${hash.digest("hex")}`)
    .toString(32)
    .padStart(32, "0");
  return `sha1:${bits.replace(/./g, (digit) => BASE32.charAt(Number.parseInt(digit, 32)))}`;
}

function linesOf(first: string, headers: Headers): string {
  const lines = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value) => `${name}: ${value}`),
  );
  return `${[first, ...lines].map((line) => line.replace(/[\r\n]/g, " ")).join("\r\n")}\r\n\r\n`;
}

function headOf(type: string, at: number, headers: Headers, block: { hash: Hash; size: number }): Buffer {
  return Buffer.from(
    linesOf("WARC/1.1", {
      "WARC-Type": type,
      "WARC-Record-ID": `<urn:uuid:${randomUUID()}>`,
      "WARC-Date": isoOf(at),
      ...headers,
      "WARC-Block-Digest": digestOf(block.hash),
      "Content-Length": String(block.size),
    }),
  );
}

/** The body is stored without its content coding, so the headers are those of a response that had none. */
async function* recordOf(response: WarcResponse, gzip: boolean): AsyncGenerator<Uint8Array> {
  const { url, at, status, headers, size } = response;
  const http = Buffer.from(
    linesOf(`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, { ...headers, "content-length": String(size) }),
    "latin1",
  );
  const [block, payload] = [createHash("sha1").update(http), createHash("sha1")];
  const held: Uint8Array[] = [];
  for await (const piece of response.read()) {
    block.update(piece);
    payload.update(piece);
    if (size <= WHOLE_BYTES) held.push(piece);
  }
  const own = {
    "WARC-Target-URI": url,
    "WARC-Payload-Digest": digestOf(payload),
    "Content-Type": "application/http; msgtype=response",
  };
  const head = headOf("response", at, own, { hash: block, size: http.length + size });
  async function* pieces(): AsyncGenerator<Uint8Array> {
    yield* [head, http];
    yield* response.read();
    yield END;
  }
  if (size <= WHOLE_BYTES) yield packed([head, http, ...held, END], gzip);
  else yield* gzip ? Readable.from(pieces(), { objectMode: false }).compose(createGzip()) : pieces();
}

function packed(pieces: readonly Uint8Array[], gzip: boolean): Buffer {
  return gzip ? gzipSync(Buffer.concat(pieces)) : Buffer.concat(pieces);
}

/** With `gzip`, each record is a member of its own, so that a reader can seek to it. */
export async function* warcFile(
  responses: AsyncIterable<WarcResponse>,
  now: number,
  gzip: boolean,
): AsyncGenerator<Uint8Array> {
  const about = Buffer.from(`software: crawlite/${VERSION}\r\nformat: WARC File Format 1.1\r\n`);
  const block = { hash: createHash("sha1").update(about), size: about.length };
  yield packed([headOf("warcinfo", now, { "Content-Type": "application/warc-fields" }, block), about, END], gzip);
  for await (const response of responses) yield* recordOf(response, gzip);
}
