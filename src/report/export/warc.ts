import { createHash, randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import { gzipSync } from "node:zlib";
import { VERSION } from "../../config/version.js";
import type { Headers } from "../../model/page.js";
import type { StoredPage } from "../../store/pages.js";
import { PageView } from "../page-view.js";
import { isoOf } from "../source.js";

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** In the form that web archives index by. */
function digestOf(bytes: Uint8Array): string {
  const bits = BigInt(`0x${createHash("sha1").update(bytes).digest("hex")}`)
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

function recordOf(type: string, at: number, headers: Headers, block: Buffer): Buffer {
  const head = linesOf("WARC/1.1", {
    "WARC-Type": type,
    "WARC-Record-ID": `<urn:uuid:${randomUUID()}>`,
    "WARC-Date": isoOf(at),
    ...headers,
    "WARC-Block-Digest": digestOf(block),
    "Content-Length": String(block.length),
  });
  return Buffer.concat([Buffer.from(head), block, Buffer.from("\r\n\r\n")]);
}

/** The body is stored without its content coding, so the headers are those of a response that had none. */
function responseOf(url: string, at: number, status: number, headers: Headers, body: Uint8Array): Buffer {
  const head = linesOf(`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, {
    ...headers,
    "content-length": String(body.length),
  });
  const own = {
    "WARC-Target-URI": url,
    "WARC-Payload-Digest": digestOf(body),
    "Content-Type": "application/http; msgtype=response",
  };
  return recordOf("response", at, own, Buffer.concat([Buffer.from(head, "latin1"), body]));
}

/** A record for each page's stored response and for each redirect; none for a page whose body was not kept. */
export async function* warcResponses(pages: AsyncIterable<StoredPage>): AsyncGenerator<Buffer> {
  for await (const page of pages) {
    const { url, content, redirectTo, status } = page;
    const response = new PageView(page).stored;
    if (redirectTo !== null && status !== null) {
      yield responseOf(url, page.lastCrawledAt, status, { location: redirectTo }, new Uint8Array());
    } else if (response && content) yield responseOf(url, content.fetchedAt, 200, response.headers, response.bytes);
  }
}

/** With `gzip`, each record is a member of its own, so that a reader can seek to it. */
export async function* warcFile(records: AsyncIterable<Buffer>, now: number, gzip: boolean): AsyncGenerator<Buffer> {
  const packed = (record: Buffer): Buffer => (gzip ? gzipSync(record) : record);
  const about = Buffer.from(`software: crawlite/${VERSION}\r\nformat: WARC File Format 1.1\r\n`);
  yield packed(recordOf("warcinfo", now, { "Content-Type": "application/warc-fields" }, about));
  for await (const record of records) yield packed(record);
}
