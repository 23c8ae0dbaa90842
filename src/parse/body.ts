import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { messageOf, StoreError } from "../errors.js";
import type { PackedBody } from "../model.js";

const QUALITY = 4;

/** `hash` is the `shortHash` of the bytes. */
export function packBody(bytes: Uint8Array, hash: string, kind: PackedBody["kind"]): PackedBody {
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  return { hash, kind, codec: "br", size: bytes.length, data: brotliCompressSync(bytes, { params }) };
}

export function unpackBody({ codec, data, size }: PackedBody): Buffer {
  try {
    if (codec !== "br") throw new Error(`unknown codec ${codec}`);
    return brotliDecompressSync(data, { maxOutputLength: Math.max(1, size) });
  } catch (error) {
    throw new StoreError(`a stored page is damaged (${messageOf(error)}). Run: crawlite verify`, { cause: error });
  }
}
