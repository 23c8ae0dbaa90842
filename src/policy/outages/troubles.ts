// What the stored records say is wrong with a seed.
import type { Failure, FailureKind } from "../../model/failure.js";
import type { Hop, PageStanding, Placeholder } from "../../model/outage.js";
import type { Content, Headers } from "../../model/page.js";
import { unpackBody } from "../../parse/body.js";
import { readPageNotes } from "../change/notes.js";
import { PLACEHOLDER_MS } from "../change/placeholders.js";
import { errorOf, isSuccess } from "../outcome.js";
import { failureAt, lookAt } from "../walls/answer.js";

export interface Trouble {
  /** An origin is left with an error, nearly all its pages fail, or one page or feed does. */
  of: "origin" | "pages" | "page";
  /** Of that origin or page. */
  id: number;
  failure: Failure;
  /** The first of its failures in a row, where that is stored. */
  since: number | null;
  placeholder: Placeholder | null;
}

type Page = { url: string; content: Content | null };

const FEWEST_PAGES = 3;
/**
 * A site still counts as failing if it has one good page, which may come from a cache, or one for every so many that
 * fail.
 */
const FAILING_PER_GOOD = 10;
/** The placeholders that never become a page's content. The page ends as `gone`, or keeps failing. */
const NEVER_CONTENT = new Set(["404", "not-found", "error"]);
const KNOWN_BY_LOOK = new Set(["maintenance", "empty", "bare"]);
/** The error of a sitemap or feed has no kind beside it, and may be about one that was read in part. */
const UNREAD = /^(?:HTTP \d|(dns|connect|tls|proxy|timeout|reset|protocol|decode): |(it is neither))/;

export function troubleOfOrigin({ originId, originError, originErrorKind, originSince }: Hop): Trouble | null {
  if (originError === null) return null;
  const failure = { kind: originErrorKind ?? "http", message: originError };
  return { of: "origin", id: originId, failure, since: originSince, placeholder: null };
}

/** A page that had content and is missing has been told as `gone`. One that never had any has been told as nothing. */
export function troubleOfPage(hop: Hop): Trouble | null {
  const { id, state, status, presence, error, errorKind, failingSince: since, notes } = hop;
  let failure = state === null ? failureOfReading(hop.readError) : null;
  if (state === "failed") failure = { kind: errorKind ?? "http", message: error ?? "" };
  if (state === "missing" && presence !== "gone") failure = failureOfMissing(status ?? 404);
  return failure && { of: "page", id, failure, since, placeholder: placeholderIn(notes) };
}

/** Whether the counters of an origin leave room for `troubleOfPages`, which takes a pass over its pages. */
export function mayPagesFail({ originFailed, originCrawled }: Pick<Hop, "originFailed" | "originCrawled">): boolean {
  return originFailed >= FEWEST_PAGES && originFailed * FAILING_PER_GOOD >= originCrawled;
}

export function troubleOfPages(originId: number, { good, failing, latest }: PageStanding): Trouble | null {
  if (!latest || failing < FEWEST_PAGES || good > Math.max(1, failing / FAILING_PER_GOOD)) return null;
  const failure = { kind: latest.errorKind ?? "http", message: latest.error ?? "" };
  return { of: "pages", id: originId, failure, since: null, placeholder: placeholderIn(latest.notes) };
}

/** Its pages fail no more only because they are gone, or have their placeholder for content. */
export function arePagesLost({ good, failing, lost }: PageStanding): boolean {
  return lost > 0 && good <= 1 && failing + lost >= FEWEST_PAGES;
}

export function failureOfMissing(status: number): Failure {
  if (isSuccess(status)) return failureAt({ kind: "not-found" });
  return { kind: "http", message: errorOf({ kind: "response", status, headers: {}, body: null }) };
}

export function failureOfReading(error: string | null): Failure | null {
  const match = UNREAD.exec(error ?? "");
  if (!match || error === null) return null;
  return { kind: (match[1] as FailureKind | undefined) ?? (match[2] ? "placeholder" : "http"), message: error };
}

/**
 * Whether a page's stored content is its placeholder. `changes` counts its changes since the placeholder could have
 * been accepted. Where the body cannot tell, one change may be that acceptance, and only a second shows that the page
 * is back.
 */
export function showsPlaceholder(
  page: Page | null,
  { likeness }: Placeholder,
  changes: number,
): "yes" | "no" | "maybe" {
  const body = page?.content?.body;
  if (!page?.content || body?.kind !== "html" || !KNOWN_BY_LOOK.has(likeness)) return changes === 1 ? "maybe" : "no";
  const { wall } = lookAt(page.url, JSON.parse(page.content.headers) as Headers, unpackBody(body));
  return wall?.kind === likeness ? "yes" : "no";
}

function placeholderIn(notes: string | null): Placeholder | null {
  const { standIn } = readPageNotes(notes);
  if (!standIn || NEVER_CONTENT.has(standIn.likeness)) return null;
  return { likeness: standIn.likeness, acceptedFrom: standIn.since + PLACEHOLDER_MS };
}
