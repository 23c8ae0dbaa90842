import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import { type Coding, type DecodeOptions, decompress, FORMATS } from "./decompress.js";
import { bodyTooLarge, describe, FetchError } from "./failure.js";

export const ACCEPT_ENCODING = FORMATS.zstd ? "gzip, deflate, br, zstd" : "gzip, deflate, br";

/** The codings to undo, outermost first. Anything else in the header ("identity", "none", "utf-8") means nothing. */
export function codingsOf(headers: Headers): Coding[] {
  const header = headers["content-encoding"];
  if (header === undefined) return [];
  return String(header)
    .toLowerCase()
    .split(",")
    .map((name) => name.trim().replace(/^x-gzip$/, "gzip"))
    .filter((name) => name === "gzip" || name === "deflate" || name === "br" || name === "zstd")
    .reverse();
}

/** The most bytes that `limit` bytes can take once encoded: what does not compress grows a little. */
export function encodedLimit(limit: number): number {
  return limit + Math.ceil(limit / 100) + 1024;
}

export function checkCodings({ length }: readonly Coding[]): void {
  if (length > LIMITS.contentCodings)
    throw new FetchError("decode", `the body has over ${LIMITS.contentCodings} content codings`);
}

export function decodingFailure(coding: string, error: unknown): FetchError {
  if (error instanceof FetchError) return error;
  if (codeOf(error) === "Z_BUF_ERROR") return new FetchError("reset", `the ${coding} body was cut short`);
  return new FetchError("decode", `the body cannot be read as ${coding}: ${describe(error)}`);
}

/** Never holds much more than `limit` bytes of output. Rejects with a FetchError. */
export async function decodeBody(body: Buffer, codings: readonly Coding[], options: DecodeOptions): Promise<Buffer> {
  checkCodings(codings);
  let bytes = body;
  let { partial } = options;
  for (const [index, coding] of codings.entries()) {
    if (bytes.length === 0) break;
    const limit = index === codings.length - 1 ? options.limit : encodedLimit(options.limit);
    try {
      bytes = await decompress(coding, bytes, { limit, truncate: options.truncate, partial });
    } catch (error) {
      if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw bodyTooLarge(options.limit);
      throw decodingFailure(coding, error);
    }
    if (bytes.length > limit) {
      if (!options.truncate) throw bodyTooLarge(options.limit);
      bytes = bytes.subarray(0, limit);
      partial = true;
    }
  }
  return bytes;
}
