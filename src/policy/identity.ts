import { scryptSync } from "node:crypto";
import { shortHash } from "../parse/hash.js";

const MEMBER = "m";
const GUEST = "g";
/** Enough to tell two apart nearly always, and too little to confirm a guess at a password among many. */
const HASH_CHARS = 4;

/**
 * A short code for who we are to a site. `parts` are what our requests say of that, beyond what crawlite always sends.
 */
export function identityOf(parts: readonly string[], hasCredentials: boolean): string {
  const hash = parts.length === 0 ? "" : shortHash(parts.join("\n")).slice(0, HASH_CHARS);
  return hasCredentials ? MEMBER + hash : hash && GUEST + hash;
}

/** The user's headers as one part. They may hold a password, so this is slow on purpose. */
export function headersPart(headers: Readonly<Record<string, string>>): string[] {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return lines.length === 0 ? [] : [scryptSync(lines.sort().join("\n"), "crawlite", 16).toString("hex")];
}

export function isMember(identity: string): boolean {
  return identity.startsWith(MEMBER);
}
