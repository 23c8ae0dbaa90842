import type { FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers, Validators } from "../../model/page.js";
import type { FoundListing, ListingClaim, ListingRead, PageClaim } from "../../model/work.js";
import { declaredType, isHtml, sniffType } from "../../parse/http/media-type.js";
import { type Listing, parseListing } from "../../parse/sitemaps/sitemap.js";
import { formatSize } from "../../parse/units.js";
import { errorOf, isSuccess, redirectOf, validatorsOf } from "../../policy/outcome.js";
import type { Result } from "../commit/write-buffer.js";
import type { Task } from "../frontier/fetch-item.js";
import type { Lane } from "../frontier/origin-queue.js";
import { putBack } from "../frontier/retire.js";
import type { Context } from "../run/context.js";

/** Many sites send every unknown address to their home page, which a guess must not follow. */
const LOOKS_LIKE_SITEMAP = /sitemap|\.xml\b/i;

/** Turns the last try at a sitemap or feed into its result. */
export async function concludeListing(
  context: Context,
  lane: Lane,
  task: Task,
  claim: ListingClaim,
  result: FetchResult,
): Promise<void> {
  const end = (outcome: Result): void => context.pending.add(lane, task, outcome);
  const target = redirectOf(result, task.url);
  if (target !== null && (claim.source !== "guess" || LOOKS_LIKE_SITEMAP.test(target))) {
    if (!target.startsWith(`${lane.origin}/`)) {
      // Another origin has its own robots.txt and pace, so the target is read in its own lane.
      const source = claim.source === "seed" ? "part" : claim.source;
      const named = deeper(context, claim, [target]).map((listing) => ({ ...listing, source }));
      return end({ kind: "listing", read: readOf(context, claim, claim, null), entries: [], named });
    }
    if (task.hops++ < LIMITS.redirectHops) return putBack(context, lane, Object.assign(task, { url: target }));
  }
  if (result.kind === "failure") {
    const tooLarge = `it is over the limit of ${formatSize(LIMITS.listingBytes)}`;
    return end(unreadListing(context, claim, result.code === "too-large" ? tooLarge : errorOf(result)));
  }
  const { status, headers, body } = result;
  if (status === 304) return end(unreadListing(context, claim, null));
  if (!isSuccess(status) || !body) return end(unreadListing(context, claim, errorOf(result)));

  const listing = await parseListing(body, task.url, headers);
  if (listing) return end(listingResult(context, claim, headers, listing));
  const isPage = claim.source !== "guess" && task.hops === 0 && isHtml(declaredType(headers) ?? sniffType(body));
  if (!isPage) return end(unreadListing(context, claim, "it is neither a sitemap nor a feed"));
  end({ kind: "listing", read: { ...readOf(context, claim, claim, null), status: null }, entries: [], named: [] });
}

/** A seed may turn out to be a sitemap or a feed. One that has had content as a page also keeps that record. */
export async function concludeSeedAsListing(
  context: Context,
  lane: Lane,
  task: Task,
  claim: PageClaim,
  result: FetchResult,
): Promise<boolean> {
  if (result.kind !== "response" || !isSuccess(result.status) || !result.body) return false;
  const listing = await parseListing(result.body, claim.url, result.headers);
  if (!listing) return false;
  const { id, originId, url } = claim;
  const self = { url, source: "seed", owner: url, nesting: 0, foundOn: null } as const;
  const asListing: ListingClaim = { ...self, role: "listing", id, originId, etag: null, lastModified: null };
  const outcome = listingResult(context, asListing, result.headers, listing);
  const staysPage = (claim.previous?.version ?? 0) > 0;
  if (!staysPage) {
    outcome.named.push(self);
    context.budget.spend(-1, lane.host, lane.limits, context.stopwatch.read());
  }
  context.pending.add(lane, staysPage ? null : task, outcome);
  return !staysPage;
}

function listingResult(
  context: Context,
  claim: ListingClaim,
  headers: Headers,
  listing: Listing,
): Result & { kind: "listing" } {
  const { entries, children, problem } = listing;
  if (problem !== null) context.log.listingProblems.add(`${claim.url} (${problem})`);
  const status = { entries: entries.length + children.length, error: problem };
  const read = { ...readOf(context, claim, validatorsOf(headers), null), status };
  return {
    kind: "listing",
    read,
    entries,
    named: deeper(
      context,
      claim,
      children.map(({ url }) => url),
    ),
  };
}

/** The result for a listing that gave no entries this time. It is tried again when it is next due. */
export function unreadListing(context: Context, claim: ListingClaim, error: string | null, isNews = true): Result {
  if (error !== null && isNews && claim.source !== "guess") context.log.listingProblems.add(`${claim.url} (${error})`);
  return { kind: "listing", read: readOf(context, claim, claim, error), entries: [], named: [] };
}

function readOf(
  context: Context,
  { id }: ListingClaim,
  { etag, lastModified }: Validators,
  error: string | null,
): ListingRead {
  return {
    id,
    at: context.runAt(context.clock.now()),
    etag,
    lastModified,
    status: { entries: null, error },
  };
}

function deeper({ log }: Context, { id, url, source, owner, nesting }: ListingClaim, urls: string[]): FoundListing[] {
  if (urls.length > 0 && nesting >= LIMITS.listingNesting) {
    log.listingProblems.add(`${url} (sitemaps are nested more than ${LIMITS.listingNesting} deep)`);
    return [];
  }
  const own = source === "seed" || source === "part" ? "part" : "sitemap";
  return urls.map((child) => ({ url: child, source: own, owner, nesting: nesting + 1, foundOn: id }));
}
