import { Transform, type TransformCallback } from "node:stream";
import { LIMITS } from "../../model/limits.js";
import { cutShort, FetchError, headersTooLarge } from "./failure.js";
import { ChunkTidier } from "./tidy-chunks.js";
import { trimBlanks } from "./transport.js";

const STATUS_LINE = /^HTTP(?:\/[\d.]*)?[ \t]+([1-9]\d\d)(?!\d)/i;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** Browsers look this far for "HTTP", past a byte order mark or a stray line end. */
const LEADING_JUNK = 4;

type Field = [name: string, value: string];

/** Passes a response on with its head and any chunks rewritten in strict form and any interim (1xx) responses left out. */
export class HeadTidier extends Transform {
  /** What has come of the head, as latin1; null once it has been passed on. */
  #pending: string | null = "";
  #chunks: ChunkTidier | undefined;

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    try {
      if (this.#pending === null) this.#pushBody(chunk);
      else this.#pending = this.#read(this.#pending + chunk.toString("latin1"), this.#pending.length);
      done();
    } catch (error) {
      done(error as Error);
    }
  }

  override _flush(done: TransformCallback): void {
    done(this.#pending === null ? null : cutShort());
  }

  #read(text: string, searched: number): string | null {
    const blankLine = /\n\r?\n/g;
    blankLine.lastIndex = Math.max(0, searched - 2);
    for (let from = 0; ; ) {
      const opening = text.slice(from, from + LEADING_JUNK + "HTTP".length);
      const junk = opening.search(/HTTP/i);
      if (junk < 0) {
        if (opening.length < LEADING_JUNK + "HTTP".length) return text.slice(from);
        throw notHttp();
      }
      blankLine.lastIndex = Math.max(blankLine.lastIndex, from + junk);
      const end = blankLine.exec(text)?.index;
      if ((end ?? text.length) - from > LIMITS.headerBytes) throw headersTooLarge();
      if (end === undefined) return text.slice(from);
      const head = tidyHead(text.slice(from + junk, end));
      from = blankLine.lastIndex;
      if (head === null) continue;
      if (head.includes("\ntransfer-encoding: chunked\r")) this.#chunks = new ChunkTidier();
      this.push(Buffer.from(head, "latin1"));
      this.#pushBody(Buffer.from(text.slice(from), "latin1"));
      return null;
    }
  }

  #pushBody(bytes: Buffer): void {
    const body = this.#chunks?.tidy(bytes) ?? bytes;
    if (body.length > 0) this.push(body);
  }
}

function notHttp(): FetchError {
  return new FetchError("protocol", "the answer is not HTTP");
}

/** Null for an interim response. */
function tidyHead(head: string): string | null {
  const [statusLine = "", ...lines] = head.split(/[\r\n]+/);
  const status = Number(STATUS_LINE.exec(statusLine)?.[1]);
  if (!status || status === 101) throw notHttp();
  if (status < 200) return null;
  const fields = withClearFraming(readFields(lines)).map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 ${status} -\r\n${fields.join("")}\r\n`;
}

/** Joins folded lines and drops those that are no header. */
function readFields(lines: readonly string[]): Field[] {
  const fields: Field[] = [];
  let last: Field | undefined;
  for (const raw of lines) {
    const line = raw.replace(/[^\t\x20-\x7e\x80-\xff]/g, " ");
    if (last && /^[ \t]/.test(line)) {
      last[1] += ` ${trimBlanks(line)}`;
      continue;
    }
    const colon = line.indexOf(":");
    const name = trimBlanks(line.slice(0, Math.max(colon, 0))).toLowerCase();
    last = TOKEN.test(name) ? [name, trimBlanks(line.slice(colon + 1))] : undefined;
    if (last) fields.push(last);
  }
  return fields;
}

/** Leaves at most one header that says where the body ends. Chunking wins over a length (RFC 9112 section 6.3). */
function withClearFraming(fields: readonly Field[]): Field[] {
  const listed = (wanted: string) =>
    fields.flatMap(([name, value]) => (name === wanted ? value.toLowerCase().split(",").map(trimBlanks) : []));
  const others = fields.filter(([name]) => name !== "content-length" && name !== "transfer-encoding");
  if (listed("transfer-encoding").includes("chunked")) return [...others, ["transfer-encoding", "chunked"]];
  const [length = "", ...rivals] = new Set(listed("content-length"));
  if (rivals.length > 0) throw new FetchError("protocol", "the response states two different lengths");
  return /^\d{1,18}$/.test(length) ? [...others, ["content-length", length]] : others;
}
