import { LIMITS } from "../../model/limits.js";
import type { FoundSitemap } from "../../model/work.js";
import { HOUR } from "../../parse/units.js";
import { isPlausible, withTrial } from "../../policy/hints.js";
import { learnClass } from "../../policy/rates/estimate.js";
import { bucketOf, scheduleOf } from "../../policy/schedule.js";
import { movesSeed, withoutMove } from "../../policy/visit.js";
import type { Rules } from "../../rules.js";
import { type Batch, emptyBatch } from "../../store/batch.js";
import type { Lane } from "../frontier/origin-queue.js";
import type { Context } from "../run/context.js";
import { Outlinks } from "./outlinks.js";
import { findLoops } from "./redirect-loops.js";
import type { SeenCache } from "./seen-cache.js";
import type { Entry, Result } from "./write-buffer.js";

type VisitResult = Extract<Result, { kind: "visit" }>;

/** Turns results into one batch, under the rules as they are now. The plan of a page on a redirect loop is amended. */
export async function fileEntries(context: Context, entries: readonly Entry[], recent: SeenCache): Promise<Batch> {
  const { rules, store } = context;
  const batch = emptyBatch(context.runId, context.scopeVersion);
  const now = context.clock.now();
  batch.keepVersions = rules.settings.keepVersions;
  batch.checksExternal = rules.settings.checkExternal;
  batch.hints = { pages: [], rule: bucketOf({ kind: "hinted", leads: false }), now };
  const outlinks = new Outlinks(recent);
  const visits = entries.flatMap(({ result }) => (result.kind === "visit" ? result : []));
  const loops = await findLoops(store, new Map(visits.map(({ claim, plan }) => [claim.url, plan.crawled.redirectTo])));
  const sitemaps = new Map<string, FoundSitemap>();

  for (const { lane, result } of entries) {
    if (result.kind === "skip") batch.placements.push(result.placement);
    else if (result.kind === "cut") batch.cuts.push(result.id);
    else if (result.kind === "visit") {
      const loop = loops.get(result.claim.url);
      if (loop) fileLoop(batch, result, loop);
      fileVisit(context, batch, outlinks, lane, result);
      for (const url of rules.recrawl.reads("feed") ? (result.extracted?.feeds ?? []) : []) {
        if (!sitemaps.has(url))
          sitemaps.set(url, { url, source: "feed", owner: url, nesting: 0, foundOn: result.claim.id });
      }
    } else if (result.kind === "check") {
      const { claim, status, redirectTo, failure } = result;
      batch.checks.push({ id: claim.id, at: context.runAt(now), status, redirectTo, failure });
      if (redirectTo === null || claim.hops >= LIMITS.redirectHops) continue;
      const hop = { depth: claim.depth, foundOn: claim.id, hops: claim.hops + 1 };
      if (claim.kind === "asset") batch.assets.push({ url: redirectTo, ...hop });
      else outlinks.add(redirectTo, { ...hop, doubtful: false });
    } else if (result.kind === "links") {
      const outlink = { depth: result.claim.depth + 1, foundOn: result.claim.id, hops: 0, doubtful: false };
      for (const url of result.links) outlinks.add(url, outlink);
    } else {
      if (result.read) batch.sitemapReads.push(result.read);
      const outlink = { depth: 1, foundOn: result.read?.id ?? null, hops: 0, doubtful: false };
      for (const { url, modifiedAt } of result.entries) {
        outlinks.add(url, outlink);
        if (isPlausible(modifiedAt, now)) batch.hints.pages.push({ url, modifiedAt });
      }
      for (const sitemap of result.named) sitemaps.set(sitemap.url, sitemap);
    }
  }
  batch.found = await outlinks.admit(rules);
  const hostSeedsOf = await rules.hostSeedsFor(Array.from(sitemaps.values(), ({ owner }) => owner));
  batch.sitemaps = [...sitemaps.values()].filter((sitemap) =>
    rules.scope.wantsSitemap(sitemap, hostSeedsOf(sitemap.owner)),
  );
  return batch;
}

function fileVisit(context: Context, batch: Batch, outlinks: Outlinks, lane: Lane, visit: VisitResult): void {
  const { claim, plan, extracted, dry } = visit;
  const { id, originId, url, depth, seedId } = claim;
  const { redirectTo } = plan.crawled;
  if (redirectTo !== null && redirectTo !== url) {
    const hop = { depth, foundOn: id, hops: claim.hops + 1, doubtful: claim.doubtful };
    if (seedId !== null && movesSeed(claim, plan.crawled)) {
      outlinks.addRoot(redirectTo, hop);
      batch.seedTargets.push({ seedId, url: redirectTo });
    } else {
      outlinks.add(redirectTo, hop);
    }
  }
  const outlink = { depth: depth + 1, foundOn: id, hops: 0, doubtful: dry };
  const links = extracted?.links.map((link) => outlinks.add(link, outlink)) ?? null;
  const assets = extracted?.assets.filter((asset) => asset.length <= LIMITS.urlLength) ?? [];
  for (const asset of assets) batch.assets.push({ url: asset, depth: depth + 1, foundOn: id, hops: 0 });
  const { crawled, content, change } = plan;
  crawled.rule = learnRule(context.rules, lane, visit);
  batch.visits.push({
    id,
    originId,
    depth,
    links,
    assets,
    crawled,
    content,
    change,
    formerVersion: claim.previous?.version ?? 0,
  });
}

/** Gives the rule by which a page is due again, and lets its site learn from the visit. */
function learnRule({ settings, recrawl }: Rules, lane: Lane, { claim, plan, isPlaceholder }: VisitResult): string {
  const { url, previous } = claim;
  const { notes } = lane;
  const { state, changeHistory, lastCrawledAt } = plan.crawled;
  if (previous && scheduleOf(previous.rule).kind === "hinted" && state !== "failed") {
    notes.dates = withTrial(notes.dates, plan.change !== null, lastCrawledAt);
    lane.hasLearned = true;
  }
  const rateClass = settings.adaptive
    ? learnClass(notes.sections, url, previous?.changeHistory ?? "", changeHistory)
    : null;
  lane.hasLearned ||= settings.adaptive;
  const schedule = recrawl.scheduleFor(url, claim.seedId !== null, lane.hostSeeds, rateClass);
  // A night of maintenance must not cost a page its whole interval.
  return bucketOf(
    isPlaceholder && recrawl.intervalMs(schedule) > HOUR ? { kind: "every", ms: HOUR, leads: false } : schedule,
  );
}

/** A loop may be a gate that sets a cookie and sends us back, so it is gone round once more before it is a failure. */
function fileLoop(batch: Batch, visit: VisitResult, loop: string[]): void {
  const { previous } = visit.claim;
  const laps = previous?.laps ?? 0;
  const plan = withoutMove(visit.plan, previous);
  visit.plan = plan;
  const isKnown = previous?.state === "failed" && previous.redirectTo === plan.crawled.redirectTo;
  if (laps <= loop.length && !isKnown) {
    batch.laps.push({
      url: loop[0] ?? visit.claim.url,
      laps: laps + 1,
      rule: bucketOf({ kind: "requeued", leads: true }),
    });
    return;
  }
  const error = loop.length === 1 ? "redirect: it loops to itself" : `redirect: it loops through ${loop.length} URLs`;
  plan.crawled.state = "failed";
  plan.crawled.error = error;
  plan.crawled.errorKind = "redirect";
  batch.loops.push(...loop.map((url) => ({ url, failure: { kind: "redirect" as const, message: error } })));
}

/** A batch that passes fallen depths on to the links of some of those pages; null if there are none. */
export async function fileLowered(
  { store, rules, runId, scopeVersion }: Context,
  recent: SeenCache,
): Promise<Batch | null> {
  const pages = await store.frontier.lowered(200);
  if (pages.length === 0) return null;
  const outlinks = new Outlinks(recent);
  for (const { id, depth, links, redirectTo } of pages) {
    // Doubtful, because a shorter route says nothing about traps.
    const outlink = { depth: depth + 1, foundOn: id, hops: 0, doubtful: true };
    for (const link of links) outlinks.add(link, outlink);
    if (redirectTo !== null) outlinks.add(redirectTo, { ...outlink, depth });
  }
  return { ...emptyBatch(runId, scopeVersion), found: await outlinks.admit(rules), relaxed: pages };
}
