import type { FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import type { PageClaim, SitemapClaim, SitemapSource } from "../../model/work.js";
import { declaredType, isHtml, sniffType } from "../../parse/http/media-type.js";
import type { Sitemap } from "../../parse/sitemaps/builder.js";
import { parseSitemap } from "../../parse/sitemaps/sitemap.js";
import { formatSize } from "../../parse/units.js";
import { errorOf, isSuccess, redirectOf, validatorsOf } from "../../policy/outcome.js";
import type { FetchItem, VisitEnd } from "../fetch-item.js";
import { NO_SITEMAP, type SitemapResult, unreadSitemap } from "../result.js";

/** Many sites send every unknown address to their home page, which a guess must not follow. */
const LOOKS_LIKE_SITEMAP = /sitemap|\.xml\b|\/llms\.txt/i;

/** What the last try at a sitemap or feed comes to. `at` is the instant from which the age of the reading counts. */
export async function readSitemap(
  { origin, url, hops }: FetchItem,
  claim: SitemapClaim,
  result: FetchResult,
  at: number,
): Promise<VisitEnd<never>> {
  const done = (read: SitemapResult): VisitEnd<never> => ({ kind: "done", results: [read] });
  const unread = (error: string | null): SitemapResult => unreadSitemap(claim, at, error);
  const target = redirectOf(result, url);
  if (target !== null && (claim.source !== "guess" || LOOKS_LIKE_SITEMAP.test(target))) {
    // Another origin has its own robots.txt and politeness, so the target joins that origin's queue.
    const source = claim.source === "seed" ? "part" : claim.source;
    if (!target.startsWith(`${origin.url}/`)) return done(withChildren(unread(null), claim, [target], source));
    if (hops < LIMITS.redirectHops) return { kind: "redirected", url: target, download: null };
  }
  if (result.kind === "failure") {
    const tooLarge = `it is over the limit of ${formatSize(LIMITS.sitemapBytes)}`;
    return done(unread(result.code === "too-large" ? tooLarge : errorOf(result)));
  }
  const { status, headers, body } = result;
  if (status === 304) return done(unread(null));
  if (!isSuccess(status) || !body) return done(unread(errorOf(result)));

  const sitemap = await parseSitemap(body, url, headers);
  if (sitemap) return done(resultOf(claim, headers, sitemap, at));
  const isPage = claim.source !== "guess" && hops === 0 && isHtml(declaredType(headers) ?? sniffType(body));
  if (!isPage) return done(unread("it is neither a sitemap nor a feed"));
  const { id, etag, lastModified } = claim;
  return done({ ...NO_SITEMAP, claim, read: { id, at, etag, lastModified, status: null } });
}

/** A seed may turn out to be a sitemap or a feed. That ends its claim, unless it has had content and so stays a page too. */
export async function readSeedAsSitemap(claim: PageClaim, result: FetchResult, at: number): Promise<SitemapResult[]> {
  if (result.kind !== "response" || !isSuccess(result.status) || !result.body) return [];
  const sitemap = await parseSitemap(result.body, claim.url, result.headers);
  if (!sitemap) return [];
  const { id, originId, url } = claim;
  const self = { url, source: "seed", owner: url, nesting: 0, foundOn: null } as const;
  const asSitemap: SitemapClaim = { ...self, role: "sitemap", id, originId, etag: null, lastModified: null };
  const read = resultOf(asSitemap, result.headers, sitemap, at);
  const staysPage = (claim.previous?.version ?? 0) > 0;
  return [staysPage ? { ...read, claim: null } : { ...read, claim, named: [...read.named, self] }];
}

function resultOf(
  claim: SitemapClaim,
  headers: Headers,
  { entries, children, problem }: Sitemap,
  at: number,
): SitemapResult {
  const status = { entries: entries.length + children.length, error: problem };
  const read = { id: claim.id, at, ...validatorsOf(headers), status };
  const problems = problem === null ? [] : [`${claim.url} (${problem})`];
  const source = claim.source === "seed" || claim.source === "part" ? "part" : "sitemap";
  const urls = children.map(({ url }) => url);
  return withChildren({ ...NO_SITEMAP, claim, read, entries, problems }, claim, urls, source);
}

function withChildren(
  result: SitemapResult,
  parent: SitemapClaim,
  urls: string[],
  source: SitemapSource,
): SitemapResult {
  const { id, owner, nesting } = parent;
  if (urls.length > 0 && nesting >= LIMITS.sitemapNesting) {
    const problem = `${parent.url} (sitemaps are nested more than ${LIMITS.sitemapNesting} deep)`;
    return { ...result, problems: [...result.problems, problem] };
  }
  return { ...result, named: urls.map((url) => ({ url, source, owner, nesting: nesting + 1, foundOn: id })) };
}
