// A file that is not read is known by what its response says of it.
import type { Headers, LineEdits, Validators } from "../../model/page.js";
import { shortHash } from "../../parse/hash.js";
import { headerValue } from "../../parse/http/headers.js";
import { SECOND } from "../../parse/units.js";

/** What a page's notes keep of such a file. Its validators are in its record. */
export interface FileNotes {
  length?: number | undefined;
  /** Of its bytes, if they were downloaded. */
  hash?: string | undefined;
  /** At how many visits in a row only its validators have differed. */
  restless?: number | undefined;
}

type FileMarks = Validators & FileNotes;

/**
 * Servers behind one name may each have their own validators for a file. So after this many visits in a row at which
 * only the validators differed, they no longer count as a change while the length is the same.
 */
const RESTLESS_VISITS = 2;

export function fileNotesOf(headers: Headers, body: Uint8Array | undefined): FileNotes {
  if (body?.length) return { length: body.length, hash: shortHash(body) };
  const length = headerValue(headers, "content-encoding") ? "" : (headerValue(headers, "content-length") ?? "");
  return /^\d{1,15}$/.test(length) ? { length: Number(length) } : {};
}

/** Gives the marks that show the file to be another, or null, and what to remember either way. */
export function compareFile(
  before: FileMarks,
  after: FileMarks,
  headers: Headers,
): { lines: LineEdits | null; notes: FileNotes } {
  const { length, hash } = after;
  const differs = <Value>(was: Value | null | undefined, is: Value | null | undefined): boolean | null =>
    was === null || was === undefined || is === null || is === undefined ? null : was !== is;
  // A program that makes the file anew for each request may date it to that moment.
  const isMadeNow =
    Math.abs(Date.parse(after.lastModified ?? "") - Date.parse(headerValue(headers, "date") ?? "")) <= SECOND;
  const byDate = isMadeNow ? null : differs(before.lastModified, after.lastModified);
  const byTag = differs(strong(before.etag), strong(after.etag));
  const byBytes = differs(before.hash, hash) ?? (differs(before.length, length) || null);
  const byValidators = byBytes === null && (byTag ?? byDate ?? false);
  const restless = byValidators ? (before.restless ?? 0) + 1 : undefined;
  const isOther = byBytes ?? (byValidators && (length === undefined || (restless ?? 0) <= RESTLESS_VISITS));
  const lines = isOther ? { removed: linesFor(before, after), added: linesFor(after, before) } : null;
  return { lines, notes: { length, hash, restless } };
}

/** Less what a proxy adds when it compresses. */
function strong(etag: string | null): string | null {
  return etag?.replace(/^W\/|[-;](?:gzip|br|zstd|df)(?="?$)/g, "") ?? null;
}

function linesFor(own: FileMarks, other: FileMarks): string[] {
  const names = { length: "Length", lastModified: "Last-Modified", etag: "ETag", hash: "Hash" } as const;
  return (Object.keys(names) as (keyof typeof names)[]).flatMap((name) =>
    (own[name] ?? null) === null || own[name] === other[name] ? [] : `${names[name]}: ${own[name]}`,
  );
}
