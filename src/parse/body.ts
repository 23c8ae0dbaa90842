import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { type BrotliOptions, brotliCompress, brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { messageOf, StoreError } from "../model/errors.js";
import type { Body, Pack, PackedBody } from "../model/page.js";
import { shortHash } from "./hash.js";
import { type Splice, spliced } from "./patch.js";

/** A pack is closed at this size. A larger one would gain little, and reading one page means unpacking all of it. */
export const PACK_BYTES = 256 * 1024;
/** Higher qualities cost several times as much for a few percent. */
export const BEST_QUALITY = 5;

const compress = promisify(brotliCompress);
const unpacked = new WeakMap<Pack, { bytes: Buffer; checked: Set<string> }>();

function optionsFor(size: number, quality: number): BrotliOptions {
  const windowBits = Math.min(22, Math.max(16, Math.ceil(Math.log2(size + 16))));
  return {
    // Room for all of the output, so that the thread pool is asked once.
    chunkSize: Math.max(1024, Math.ceil(size * 0.6)),
    params: {
      [constants.BROTLI_PARAM_QUALITY]: quality,
      [constants.BROTLI_PARAM_SIZE_HINT]: size,
      [constants.BROTLI_PARAM_LGWIN]: windowBits,
    },
  };
}

/**
 * With brotli. From quality 2 it needs several MB to work in, and on Linux each thread of Node's pool keeps what it has
 * once used. So that work is done on this thread, unless it is large enough to hold up the event loop.
 */
export async function compressed(bytes: Uint8Array, quality: number): Promise<Buffer> {
  const options = optionsFor(bytes.length, quality);
  if (quality < 2 || bytes.length > 4 * PACK_BYTES) return compress(bytes, options);
  await setImmediate();
  return brotliCompressSync(bytes, options);
}

/** Puts bodies in one pack, and compresses it. */
export async function packBodies(bodies: readonly Body[], quality: number): Promise<PackedBody[]> {
  const parts = bodies.map(({ bytes }) => bytes);
  const joined = (parts.length === 1 && parts[0]) || Buffer.concat(parts);
  const pack: Pack = { codec: "br", size: joined.length, data: new Uint8Array() };
  let end = 0;
  const packed = bodies.map(({ hash, kind, bytes: { length: size } }) => {
    return { hash, kind, pack, start: (end += size) - size, size };
  });
  pack.data = await compressed(joined, quality);
  return packed;
}

/** The result shares its memory with the rest of the pack, and must not be written to. */
export function unpackBody({ pack, start, size, hash, patch }: PackedBody, url?: string): Buffer {
  try {
    if (pack.codec !== "br") throw new Error(`unknown codec ${pack.codec}`);
    const limits = { maxOutputLength: Math.max(1, pack.size), chunkSize: Math.max(1024, pack.size + 1) };
    const open = unpacked.get(pack) ?? { bytes: brotliDecompressSync(pack.data, limits), checked: new Set() };
    unpacked.set(pack, open);
    const body = open.bytes.subarray(start, start + size);
    // Brotli has no checksum, and makes other text of many a damaged pack.
    if (!open.checked.has(hash) && shortHash(body) !== hash) throw new Error("it is not what was stored");
    open.checked.add(hash);
    return patch === undefined ? body : spliced(body, JSON.parse(patch) as Splice[]);
  } catch (error) {
    const what = url === undefined ? "a stored page" : `the stored copy of ${url}`;
    throw new StoreError(`${what} is damaged (${messageOf(error)}). Run: crawlite verify --repair`, { cause: error });
  }
}

export function isWhole(body: PackedBody): boolean {
  try {
    unpackBody(body);
    return true;
  } catch {
    return false;
  }
}
