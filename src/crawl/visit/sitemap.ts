import type { FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers, Validators } from "../../model/page.js";
import type { FoundSitemap, PageClaim, SitemapClaim, SitemapRead } from "../../model/work.js";
import { declaredType, isHtml, sniffType } from "../../parse/http/media-type.js";
import { parseSitemap, type Sitemap } from "../../parse/sitemaps/sitemap.js";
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
export async function concludeSitemap(
  context: Context,
  lane: Lane,
  task: Task,
  claim: SitemapClaim,
  result: FetchResult,
): Promise<void> {
  const end = (outcome: Result): void => context.pending.add(lane, task, outcome);
  const target = redirectOf(result, task.url);
  if (target !== null && (claim.source !== "guess" || LOOKS_LIKE_SITEMAP.test(target))) {
    if (!target.startsWith(`${lane.origin}/`)) {
      // Another origin has its own robots.txt and pace, so the target is read in its own lane.
      const source = claim.source === "seed" ? "part" : claim.source;
      const named = deeper(context, claim, [target]).map((sitemap) => ({ ...sitemap, source }));
      return end({ kind: "sitemap", read: readOf(context, claim, claim, null), entries: [], named });
    }
    if (task.hops++ < LIMITS.redirectHops) return putBack(context, lane, Object.assign(task, { url: target }));
  }
  if (result.kind === "failure") {
    const tooLarge = `it is over the limit of ${formatSize(LIMITS.sitemapBytes)}`;
    return end(unreadSitemap(context, claim, result.code === "too-large" ? tooLarge : errorOf(result)));
  }
  const { status, headers, body } = result;
  if (status === 304) return end(unreadSitemap(context, claim, null));
  if (!isSuccess(status) || !body) return end(unreadSitemap(context, claim, errorOf(result)));

  const sitemap = await parseSitemap(body, task.url, headers);
  if (sitemap) return end(sitemapResult(context, claim, headers, sitemap));
  const isPage = claim.source !== "guess" && task.hops === 0 && isHtml(declaredType(headers) ?? sniffType(body));
  if (!isPage) return end(unreadSitemap(context, claim, "it is neither a sitemap nor a feed"));
  end({ kind: "sitemap", read: { ...readOf(context, claim, claim, null), status: null }, entries: [], named: [] });
}

/** A seed may turn out to be a sitemap or a feed. One that has had content as a page also keeps that record. */
export async function concludeSeedAsSitemap(
  context: Context,
  lane: Lane,
  task: Task,
  claim: PageClaim,
  result: FetchResult,
): Promise<boolean> {
  if (result.kind !== "response" || !isSuccess(result.status) || !result.body) return false;
  const sitemap = await parseSitemap(result.body, claim.url, result.headers);
  if (!sitemap) return false;
  const { id, originId, url } = claim;
  const self = { url, source: "seed", owner: url, nesting: 0, foundOn: null } as const;
  const asSitemap: SitemapClaim = { ...self, role: "sitemap", id, originId, etag: null, lastModified: null };
  const outcome = sitemapResult(context, asSitemap, result.headers, sitemap);
  const staysPage = (claim.previous?.version ?? 0) > 0;
  if (!staysPage) {
    outcome.named.push(self);
    context.budget.spend(-1, lane.host, lane.limits, context.stopwatch.read());
  }
  context.pending.add(lane, staysPage ? null : task, outcome);
  return !staysPage;
}

function sitemapResult(
  context: Context,
  claim: SitemapClaim,
  headers: Headers,
  sitemap: Sitemap,
): Result & { kind: "sitemap" } {
  const { entries, children, problem } = sitemap;
  if (problem !== null) context.log.sitemapProblems.add(`${claim.url} (${problem})`);
  const status = { entries: entries.length + children.length, error: problem };
  const read = { ...readOf(context, claim, validatorsOf(headers), null), status };
  return {
    kind: "sitemap",
    read,
    entries,
    named: deeper(
      context,
      claim,
      children.map(({ url }) => url),
    ),
  };
}

/** The result for a sitemap that gave no entries this time. It is tried again when it is next due. */
export function unreadSitemap(context: Context, claim: SitemapClaim, error: string | null, isNews = true): Result {
  if (error !== null && isNews && claim.source !== "guess") context.log.sitemapProblems.add(`${claim.url} (${error})`);
  return { kind: "sitemap", read: readOf(context, claim, claim, error), entries: [], named: [] };
}

function readOf(
  context: Context,
  { id }: SitemapClaim,
  { etag, lastModified }: Validators,
  error: string | null,
): SitemapRead {
  return {
    id,
    at: context.runAt(context.clock.now()),
    etag,
    lastModified,
    status: { entries: null, error },
  };
}

function deeper({ log }: Context, { id, url, source, owner, nesting }: SitemapClaim, urls: string[]): FoundSitemap[] {
  if (urls.length > 0 && nesting >= LIMITS.sitemapNesting) {
    log.sitemapProblems.add(`${url} (sitemaps are nested more than ${LIMITS.sitemapNesting} deep)`);
    return [];
  }
  const own = source === "seed" || source === "part" ? "part" : "sitemap";
  return urls.map((child) => ({ url: child, source: own, owner, nesting: nesting + 1, foundOn: id }));
}
