import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { messageOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { formatSize } from "../units.js";
import { CutShort } from "./builder.js";

const CHUNK_BYTES = 64 * 1024;

type Chunks = AsyncGenerator<Uint8Array, void>;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/**
 * The bytes under any layers of gzip, in chunks. At the size limit, which each layer has, or at damage,
 * it throws `CutShort` after yielding all that came before.
 */
export async function* unpack(bytes: Uint8Array): Chunks {
  let chunks = limited(slices(bytes));
  for (let layers = 0; ; layers++) {
    const first = await chunks.next();
    if (first.done) return;
    chunks = prepend(first.value, chunks);
    if (!isGzip(first.value) || layers === LIMITS.sitemapGzipLayers) return yield* chunks;
    chunks = limited(gunzip(chunks));
  }
}

function* slices(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

async function* prepend(first: Uint8Array, rest: Chunks): Chunks {
  try {
    yield first;
    yield* rest;
  } finally {
    await rest.return();
  }
}

async function* limited(chunks: Iterable<Uint8Array> | Chunks): Chunks {
  let room = LIMITS.sitemapBytes;
  for await (const chunk of chunks) {
    yield chunk.subarray(0, room);
    room -= chunk.length;
    if (room < 0) throw new CutShort(`it is larger than the limit of ${formatSize(LIMITS.sitemapBytes)}`);
    await setImmediate();
  }
}

async function* gunzip(chunks: Chunks): Chunks {
  // Damage costs the output of the step that meets it, so the steps are left at zlib's 16 KB.
  const inflater = createGunzip();
  let outerProblem: unknown;
  // Where the layer around this one is cut short, what it gave is still inflated.
  async function* input(): Chunks {
    try {
      yield* chunks;
    } catch (error) {
      outerProblem = error;
    }
  }
  const source = Readable.from(input());
  try {
    yield* source.pipe(inflater);
  } catch (error) {
    // Iterating a stream that has failed passes over the output that it still holds.
    for (let held: Buffer | null; (held = inflater.read() as Buffer | null); ) yield held;
    throw outerProblem ?? new CutShort(`its gzip data is damaged (${messageOf(error)})`);
  } finally {
    source.destroy();
  }
  if (outerProblem) throw outerProblem;
}
