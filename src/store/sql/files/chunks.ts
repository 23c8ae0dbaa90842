// A file's bytes are rows of `file_chunk`, so that none is ever held whole. They are a file only once a version names their hash.
import { brotliDecompressSync } from "node:zlib";
import { StoreError } from "../../../model/errors.js";
import type { FileBytes } from "../../../model/file.js";
import { RunningHash } from "../../../parse/hash.js";
import { type Database, one } from "../database.js";

/** Part of the format: a file that is stored again has to fall into the same chunks. */
const CHUNK_BYTES = 256 * 1024;

export async function* readChunks(database: Database, { hash, size }: FileBytes): AsyncGenerator<Uint8Array> {
  const damaged = (cause?: unknown) => new StoreError("a stored file is damaged. Run: crawlite verify", { cause });
  const sum = new RunningHash();
  for (let number = 0; number * CHUNK_BYTES < size; number++) {
    const chunk = await database.read((sql) =>
      one<{ codec: string; data: Uint8Array }>(
        sql,
        "SELECT codec, data FROM file_chunk WHERE hash = ? AND number = ?",
        [hash, number],
      ),
    );
    if (!chunk) throw damaged();
    let bytes = chunk.data;
    try {
      if (chunk.codec === "br") bytes = brotliDecompressSync(bytes, { maxOutputLength: CHUNK_BYTES });
    } catch (error) {
      throw damaged(error);
    }
    sum.add(bytes);
    yield bytes;
  }
  if (sum.end() !== hash) throw damaged();
}
