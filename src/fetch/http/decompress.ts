import type { Transform } from "node:stream";
import zlib from "node:zlib";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";

export type Coding = "gzip" | "deflate" | "br" | "zstd";

export interface DecodeOptions {
  limit: number;
  /** Keep the start of a body that passes the limit. */
  truncate: boolean;
  /** The download was ended early on purpose, so the input has no proper end. */
  partial: boolean;
}

interface Format {
  whole(input: Buffer, options: zlib.ZlibOptions): unknown;
  stream(): Transform;
  headerBytes?(input: Buffer): number;
  trailerBytes?: number;
  /** The first bytes, in hex, of a further compressed stream. Anything else that follows one is ignored. */
  nextMember?: RegExp;
}

/** What zlib returns when asked for `info`. `bytesWritten` counts the input that it used. */
interface Output {
  buffer: Buffer;
  engine: { bytesWritten: number };
}

const DEFLATE = { whole: zlib.inflateRawSync, stream: zlib.createInflateRaw };
// Node 20 has no zstd.
const newer = zlib as typeof zlib & { zstdDecompressSync?: Format["whole"]; createZstdDecompress: Format["stream"] };

export const FORMATS: Record<Coding, Format | undefined> = {
  // gunzip fails a body with a line feed or comment after it, or with no checksum. Browsers read those.
  gzip: { ...DEFLATE, headerBytes: gzipHeaderBytes, trailerBytes: 8, nextMember: /^1f8b08/ },
  deflate: { ...DEFLATE, headerBytes: zlibHeaderBytes },
  br: { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress },
  zstd: newer.zstdDecompressSync && {
    whole: newer.zstdDecompressSync,
    stream: newer.createZstdDecompress,
    nextMember: /^(28b52ffd|5.2a4d18)/,
  },
};

function formatOf(coding: Coding): Format {
  const format = FORMATS[coding];
  if (!format) throw new Error("it needs Node 22.15 or later");
  return format;
}

/** For a body that is not held whole. `start` is its first bytes, if they are known. */
export function decoderFor(coding: Coding, start?: Buffer): Transform {
  const isBare = coding === "deflate" && start !== undefined && start.length > 1 && zlibHeaderBytes(start) === 0;
  return (coding === "gzip" || coding === "deflate") && !isBare ? zlib.createUnzip() : formatOf(coding).stream();
}

/** Undoes one coding. Output of over `limit` bytes means that there is more. Rejects with zlib's error codes. */
export async function decompress(coding: Coding, input: Buffer, options: DecodeOptions): Promise<Buffer> {
  const format = formatOf(coding);
  // Node takes a zstd frame that is cut short for a whole one. Only a cut frame uses up a byte that is put after it.
  const isPadded = coding === "zstd" && !options.partial;
  let rest = isPadded ? Buffer.concat([input], input.length + 1) : input;
  let room = options.limit;
  const members: Buffer[] = [];
  do {
    if (members.length === LIMITS.codedMembers) throw new Error(`over ${LIMITS.codedMembers} members`);
    rest = rest.subarray(format.headerBytes?.(rest));
    const { buffer, engine } = await (options.truncate ? readStart : readWhole)(format, rest, room, options.partial);
    members.push(buffer);
    room -= buffer.length;
    rest = rest.subarray(engine.bytesWritten + (format.trailerBytes ?? 0));
  } while (room >= 0 && format.nextMember?.test(rest.toString("hex", 0, 4)));
  if (isPadded && room >= 0 && rest.length === 0) throw Object.assign(new Error("cut short"), { code: "Z_BUF_ERROR" });
  return members.length === 1 && members[0] ? members[0] : Buffer.concat(members);
}

/**
 * Synchronous, since that is faster than a trip to zlib's threads, and only one decompression bomb can expand at a
 * time.
 */
function readWhole(format: Format, input: Buffer, limit: number): Output {
  return format.whole(input, { info: true, maxOutputLength: Math.min(limit + 1, 2 ** 31) }) as Output;
}

/** Only a stream hands over what it has made before it is stopped. */
async function readStart(format: Format, input: Buffer, limit: number, partial: boolean): Promise<Output> {
  const engine = format.stream() as Transform & Output["engine"];
  const chunks: Buffer[] = [];
  let size = 0;
  engine.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) engine.destroy();
  });
  await new Promise((resolve, reject) => {
    engine.on("error", (error) => (partial && codeOf(error) === "Z_BUF_ERROR") || reject(error));
    engine.on("end", resolve).on("close", resolve).end(input);
  });
  return { buffer: Buffer.concat(chunks), engine };
}

/** RFC 1952 section 2.3. A header that is cut short takes up the whole input. */
function gzipHeaderBytes(input: Buffer): number {
  if (!"1f8b08".startsWith(input.toString("hex", 0, 3))) throw new Error("no gzip header");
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
function zlibHeaderBytes(input: Buffer): number {
  const header = input.length < 2 ? 0 : input.readUInt16BE(0);
  return (header & 0x8f00) === 0x0800 && header % 31 === 0 ? 2 : 0;
}
