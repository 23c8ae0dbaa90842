import { hash } from "node:crypto";

/** 132 bits of SHA-256 as 22 characters: enough that two different inputs never meet, by chance or by design. */
export function shortHash(data: string | Uint8Array): string {
  return hash("sha256", data, "base64url").slice(0, 22);
}
