import type { Previous } from "../model/work.js";
import { formatOf } from "../parse/files/format.js";

/** The fingerprint of a response that was not read, for its type or its size. */
export const UNREAD = "unread";

/** What such a response has for a digest. The releases that read no files left it empty. */
export function unreadDigest(maxBodyBytes: number): string {
  return `${UNREAD} ${maxBodyBytes}`;
}

/** Whether a file that was not read might be now, so that a 304 would not do. */
export function awaitsReading(
  url: string,
  { fingerprint, digest, contentType }: Previous,
  maxBodyBytes: number,
): boolean {
  return fingerprint === UNREAD && digest !== unreadDigest(maxBodyBytes) && formatOf(contentType, url) !== null;
}
