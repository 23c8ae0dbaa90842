import { FetchError } from "./failure.js";

const SIZE_LINE = /^[ \t]*([\da-f]{1,12})[ \t\r]*(?:;|$)/i;
const MAX_SIZE_LINE_BYTES = 16 * 1024;
const LINE_FEED = 0x0a;

/** Rewrites a chunked body (RFC 9112 section 7.1) in strict form, whatever its line ends. Trailers are left out. */
export class ChunkTidier {
  /** What has come of the line that gives the next chunk's size. */
  #line = "";
  /** The bytes that the current chunk still lacks. */
  #missing = 0;
  #ended = false;

  /** Takes the next bytes, which may end anywhere. Throws a FetchError at a size that cannot be read. */
  tidy(input: Buffer): Buffer {
    const output: Buffer[] = [];
    for (let at = 0; at < input.length && !this.#ended; ) {
      if (this.#missing > 0) {
        const data = input.subarray(at, at + this.#missing);
        output.push(data);
        at += data.length;
        this.#missing -= data.length;
        if (this.#missing === 0) output.push(Buffer.from("\r\n"));
        continue;
      }
      const end = input.indexOf(LINE_FEED, at);
      this.#line += input.toString("latin1", at, end < 0 ? input.length : end);
      if (this.#line.length > MAX_SIZE_LINE_BYTES) throw badSize();
      if (end < 0) break;
      at = end + 1;
      output.push(Buffer.from(this.#endLine()));
    }
    return Buffer.concat(output);
  }

  #endLine(): string {
    const line = this.#line;
    this.#line = "";
    // The line end that follows each chunk's data.
    if (line === "" || line === "\r") return "";
    const size = SIZE_LINE.exec(line)?.[1];
    if (size === undefined) throw badSize();
    this.#missing = Number.parseInt(size, 16);
    this.#ended = this.#missing === 0;
    return this.#ended ? "0\r\n\r\n" : `${size}\r\n`;
  }
}

function badSize(): FetchError {
  return new FetchError("protocol", "the body has a chunk whose size cannot be read");
}
