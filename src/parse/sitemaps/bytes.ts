import { finished } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { messageOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { formatSize } from "../units.js";
import { CutShort } from "./builder.js";

const CHUNK_BYTES = 64 * 1024;
/** Deflate expands about a thousandfold at most, so one step puts no more than 4 MB in memory. */
const GZIP_STEP_BYTES = 4096;

type Chunks = AsyncGenerator<Uint8Array, void>;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/**
 * The bytes under any layers of gzip, in chunks of which the first is large enough to tell the format by. At the size
 * limit, which each layer has, or at damage, it throws `CutShort` after yielding all that came before.
 */
export async function* unpack(bytes: Uint8Array): Chunks {
  let chunks = limited(slices(bytes, CHUNK_BYTES));
  for (let layers = 0; ; layers++) {
    const first = await chunks.next();
    if (first.done) return;
    chunks = prepend(first.value, chunks);
    if (!isGzip(first.value) || layers === LIMITS.sitemapGzipLayers) return yield* chunks;
    chunks = limited(gunzip(chunks));
  }
}

function* slices(bytes: Uint8Array, size: number): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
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

/** Driven by hand because a stream that fails throws away the output that it still holds. */
async function* gunzip(chunks: Chunks): Chunks {
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES });
  const output: Buffer[] = [];
  let outputBytes = 0;
  inflater.on("data", (chunk: Buffer) => {
    output.push(chunk);
    outputBytes += chunk.length;
  });
  const takeOutput = () => {
    outputBytes = 0;
    return slices(Buffer.concat(output.splice(0)), CHUNK_BYTES);
  };
  const ending = finished(inflater, { writable: false }).then(
    () => null,
    (error: unknown) => new CutShort(`its gzip data is damaged (${messageOf(error)})`),
  );
  try {
    for await (const chunk of chunks) {
      for (const step of slices(chunk, GZIP_STEP_BYTES)) {
        if (!inflater.readable) break;
        await Promise.race([new Promise((resolve) => inflater.write(step, resolve)), ending]);
        if (outputBytes >= CHUNK_BYTES) yield* takeOutput();
      }
      if (!inflater.readable) break;
    }
    inflater.end();
    const damage = await ending;
    if (damage) throw damage;
  } catch (error) {
    yield* takeOutput();
    throw error;
  } finally {
    inflater.destroy();
  }
  yield* takeOutput();
}
