import { createHash, hash } from "node:crypto";

const CHARS = 22;

/** 132 bits of SHA-256 as 22 characters: enough that two different inputs never meet, by chance or by design. */
export function shortHash(data: string | Uint8Array): string {
  return hash("sha256", data, "base64url").slice(0, CHARS);
}

/** The `shortHash` of bytes that come in pieces. */
export class RunningHash {
  readonly #hash = createHash("sha256");

  add(bytes: Uint8Array): void {
    this.#hash.update(bytes);
  }

  end(): string {
    return this.#hash.digest("base64url").slice(0, CHARS);
  }
}

/** Keeps a hash below 2^30, which V8 leaves unboxed on every platform. */
export const MARK_BITS = 0x3fffffff;

/** A fast hash of 30 bits, for uses that can bear a collision. Its values are stored, so it must not change. */
export function hashText(text: string, seed = 0): number {
  let sum = seed;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return scramble(sum);
}

/** The last step of `hashText`: mixes the high bits into the low ones, and keeps 30. */
export function scramble(sum: number): number {
  const mixed = Math.imul(sum ^ (sum >>> 15), 0x2c1b3c6d);
  return (mixed ^ (mixed >>> 13)) & MARK_BITS;
}
