/**
 * A page in UTF-8, seen two ways with the same offsets: `bytes` for tight loops, and `chars`, a character per byte,
 * for `indexOf` and regular expressions. Markup is ASCII, so only what is kept of a page ever needs decoding.
 * A slice of `chars` keeps the whole page in memory.
 */
export interface Source {
  readonly bytes: Buffer;
  readonly chars: string;
}

export function sourceOf(input: Uint8Array | string): Source {
  const bytes = typeof input === "string" ? Buffer.from(input) : bufferOf(input);
  return { bytes, chars: bytes.toString("latin1") };
}

/** The same bytes, and no copy. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** A table with a 1 for each byte that is one of `chars`. */
export function byteSet(chars: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(chars, "latin1")) set[byte] = 1;
  return set;
}
