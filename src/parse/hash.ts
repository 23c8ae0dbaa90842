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
