import type { Transform } from "node:stream";
import zlib from "node:zlib";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import { bodyTooLarge, describe, FetchError } from "./failure.js";
import { startsZstdFrame, zstdFrameLength } from "./zstd-frame.js";

export type Coding = "gzip" | "deflate" | "br" | "zstd";

interface Algorithm {
  whole(input: Buffer, options: zlib.ZlibOptions): unknown;
  stream(): Transform;
}

/** What zlib returns when asked for `info`. */
interface Inflated {
  buffer: Buffer;
  engine: { bytesWritten: number };
}

/** `used` counts the bytes of input; what follows them is not part of the compressed stream. */
interface Output {
  bytes: Buffer;
  used: number;
}

export interface DecodeOptions {
  limit: number;
  /** Keep the start of a body that passes the limit. */
  truncate: boolean;
  /** The download was ended early on purpose, so the input has no proper end. */
  partial: boolean;
}

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b, 0x08]);
const GZIP_TRAILER_BYTES = 8;

const DEFLATE: Algorithm = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw };
const BROTLI: Algorithm = { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress };
// Node 20 has no zstd.
const newer = zlib as { zstdDecompressSync?: Algorithm["whole"]; createZstdDecompress?: Algorithm["stream"] };
const ZSTD: Algorithm | undefined =
  newer.zstdDecompressSync && newer.createZstdDecompress
    ? { whole: newer.zstdDecompressSync, stream: newer.createZstdDecompress }
    : undefined;

export const ACCEPT_ENCODING = ZSTD ? "gzip, deflate, br, zstd" : "gzip, deflate, br";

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

/** Never holds much more than `limit` bytes of output. Rejects with a FetchError. */
export async function decodeBody(body: Buffer, codings: readonly Coding[], options: DecodeOptions): Promise<Buffer> {
  if (codings.length > LIMITS.contentCodings)
    throw new FetchError("decode", `the body has over ${LIMITS.contentCodings} content codings`);
  let bytes = body;
  let { partial } = options;
  for (const [index, coding] of codings.entries()) {
    if (bytes.length === 0) break;
    const limit = index === codings.length - 1 ? options.limit : encodedLimit(options.limit);
    try {
      bytes = await undo(coding, bytes, { limit, truncate: options.truncate, partial });
    } catch (error) {
      if (error instanceof FetchError) throw error;
      if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw bodyTooLarge(options.limit);
      if (codeOf(error) === "Z_BUF_ERROR") throw endsEarly(coding);
      throw new FetchError("decode", `the body is not valid ${coding}: ${describe(error)}`);
    }
    if (bytes.length > limit) {
      if (!options.truncate) throw bodyTooLarge(options.limit);
      bytes = bytes.subarray(0, limit);
      partial = true;
    }
  }
  return bytes;
}

function endsEarly(coding: Coding): FetchError {
  return new FetchError("reset", `the ${coding} body was cut short`);
}

async function undo(coding: Coding, input: Buffer, options: DecodeOptions): Promise<Buffer> {
  if (coding === "gzip") return gunzip(input, options);
  if (coding === "deflate") return inflate(input, options);
  if (coding === "zstd") return unzstd(input, options);
  return (await run(BROTLI, input, options)).bytes;
}

/** Node takes a frame that is cut short for a whole one, so frames are measured here and given to it one by one. */
async function unzstd(input: Buffer, options: DecodeOptions): Promise<Buffer> {
  if (!ZSTD) throw new FetchError("decode", "the body is in zstd, which needs Node 22.15 or later");
  if (!startsZstdFrame(input)) throw new Error("no zstd header");
  return joinMembers(input, options.limit, startsZstdFrame, async (rest, limit) => {
    const used = zstdFrameLength(rest);
    if (used > rest.length && !options.partial) throw endsEarly("zstd");
    return { bytes: (await run(ZSTD, rest.subarray(0, used), { ...options, limit })).bytes, used };
  });
}

/** Like a browser, reads the deflate stream inside and minds neither the checksum nor what comes after it. */
async function gunzip(input: Buffer, options: DecodeOptions): Promise<Buffer> {
  const startsMember = (rest: Buffer) => rest.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC);
  return joinMembers(input, options.limit, startsMember, async (rest, limit) => {
    const start = gzipHeaderLength(rest);
    const { bytes, used } = await run(DEFLATE, rest.subarray(start), { ...options, limit });
    return { bytes, used: start + used + GZIP_TRAILER_BYTES };
  });
}

/** Reads compressed streams that follow one another, until something else follows or the limit is passed. */
async function joinMembers(
  input: Buffer,
  limit: number,
  startsMember: (rest: Buffer) => boolean,
  readMember: (rest: Buffer, room: number) => Promise<Output>,
): Promise<Buffer> {
  const members: Buffer[] = [];
  let rest = input;
  let room = limit;
  do {
    if (members.length === LIMITS.codedMembers) throw new Error(`over ${LIMITS.codedMembers} members`);
    const { bytes, used } = await readMember(rest, room);
    members.push(bytes);
    room -= bytes.length;
    rest = rest.subarray(used);
  } while (room >= 0 && startsMember(rest));
  return members.length === 1 && members[0] ? members[0] : Buffer.concat(members);
}

/** RFC 1952 section 2.3. A header that is cut short takes up the whole input. */
function gzipHeaderLength(input: Buffer): number {
  const magic = input.subarray(0, GZIP_MAGIC.length);
  if (!magic.equals(GZIP_MAGIC.subarray(0, magic.length))) throw new Error("no gzip header");
  const flags = input[3] ?? 0;
  const afterText = (from: number) => input.indexOf(0, from) + 1 || input.length;
  let length = 10;
  if (flags & 0x04) length += 2 + (input[10] ?? 0) + 256 * (input[11] ?? 0); // extra field
  if (flags & 0x08) length = afterText(length); // file name
  if (flags & 0x10) length = afterText(length); // comment
  if (flags & 0x02) length += 2; // header checksum
  return length;
}

/** "deflate" should come wrapped as zlib (RFC 1950), but many servers send it bare. */
async function inflate(input: Buffer, options: DecodeOptions): Promise<Buffer> {
  const header = input.length < 2 ? 0 : input.readUInt16BE(0);
  const wrapped = (header & 0x8f00) === 0x0800 && header % 31 === 0;
  return (await run(DEFLATE, input.subarray(wrapped ? 2 : 0), options)).bytes;
}

/**
 * Output of over `limit` bytes means that there is more. A page is inflated on this thread: that takes less than the
 * trip to zlib's pool, and bombs then go off one at a time.
 */
async function run(algorithm: Algorithm, input: Buffer, { limit, truncate, partial }: DecodeOptions): Promise<Output> {
  if (truncate) return runUpTo(algorithm, input, limit, partial);
  const maxOutputLength = Math.min(limit + 1, 2 ** 31);
  const { buffer, engine } = algorithm.whole(input, { info: true, maxOutputLength }) as Inflated;
  return { bytes: buffer, used: engine.bytesWritten };
}

/** Only a stream hands over what it has made before it is stopped. */
function runUpTo(algorithm: Algorithm, input: Buffer, limit: number, partial: boolean): Promise<Output> {
  return new Promise((resolve, reject) => {
    const stream = algorithm.stream() as Transform & Inflated["engine"];
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = () => {
      resolve({ bytes: Buffer.concat(chunks), used: stream.bytesWritten });
      stream.destroy();
    };
    stream.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) finish();
    });
    stream.on("end", finish);
    stream.on("error", (error) => (partial && codeOf(error) === "Z_BUF_ERROR" ? finish() : reject(error)));
    stream.end(input);
  });
}
