// What an open origin needs from the store before it can go on.
import type { Claim } from "../../model/work.js";
import { parseRobots } from "../../parse/robots.js";
import { splitUrl } from "../../parse/url.js";
import { hasBudget } from "../../policy/budget.js";
import { hostSettings } from "../../policy/host-rules.js";
import { isRequeued, orderClaims } from "../../policy/order.js";
import type { Store } from "../../store/store.js";
import { type Result, unreadSitemap } from "../result.js";
import type { OpenOrigin, OriginParts } from "./open-origin.js";

export interface RefillParts extends Pick<OriginParts, "active" | "clock"> {
  store: Pick<Store, "frontier">;
  /** Lets in those of an origin's blocked URLs that `isAllowed` now passes. */
  reconsider(originId: number, isAllowed: (url: string) => boolean): Promise<void>;
}

export function needsRefill(origin: OpenOrigin): boolean {
  return origin.needsClaims || origin.probe.needsTarget || mayReconsider(origin);
}

export async function refill(origin: OpenOrigin, parts: RefillParts): Promise<void> {
  if (origin.probe.needsTarget) await aimProbe(origin, parts);
  if (mayReconsider(origin)) {
    await parts.reconsider(origin.id, (url) => !origin.robotsRules?.blockedBy(splitUrl(url).target));
    origin.robots.reconsidered();
    origin.queue.wake(true);
    origin.write([]);
  }
  if (origin.needsClaims) await claimNext(origin, parts);
}

/** The skips that were made under the old robots.txt must be committed first. */
function mayReconsider({ robots, queue }: OpenOrigin): boolean {
  return robots.isChanged && queue.uncommitted === 0;
}

/** A robots.txt has redirected to another host, which may have asked for gaps or a pause before this run. */
async function aimProbe({ probe }: OpenOrigin, { store, active, clock }: RefillParts): Promise<void> {
  const { rules } = active;
  const { url } = probe;
  const { origin, host: name } = splitUrl(url);
  const hostSeeds = (await rules.hostSeedsFor([url]))(url);
  const { politeness, robots } = await store.frontier.storedHost(origin, name);
  if (!probe.needsTarget) return;
  const host = probe.aim(hostSeeds, hostSettings(rules.settings, name));
  if (host.users.size === 1) host.politeness.restore(politeness, null, clock.now(), clock.monotonic());
  if (robots && !rules.settings.ignoreRobots) host.noteCrawlDelay(parseRobots(robots, rules.agent).crawlDelayMs ?? 0);
}

/** Claims an origin's next pages, sitemaps and checks, in place of those that it had not started. */
async function claimNext(origin: OpenOrigin, { store, active }: RefillParts): Promise<void> {
  const { queue, limits } = origin;
  const { rules, runId } = active;
  const { order } = rules.settings;
  const onlyQueued = queue.supply === "only-queued";
  queue.dropFresh();
  const limit = order === "dfs" ? Math.max(2, limits.perHost) : Math.min(256, 16 * limits.perHost);
  const timetable = active.timetable();
  const claims = await store.frontier.claim({
    originId: origin.id,
    limit,
    order,
    held: queue.inHand,
    timetable: onlyQueued ? null : timetable,
  });
  // Under a budget, new and stale pages alternate. The run's id is added so that runs of one page alternate too.
  const turn = (origin.pagesStarted + runId) % 2 === 0 ? "queued" : "stale";
  const takesTurns = hasBudget(rules.settings, limits);
  const ordered = orderClaims(claims, { limit, timetable, turn: takesTurns ? turn : null });
  const owners = await rules.hostSeedsFor(ordered.flatMap((claim) => (claim.role === "sitemap" ? claim.owner : [])));
  if (origin.isLeaving) return;

  // The settings may have changed since a claim was let in, and a sweep may not have reached it.
  const outOfScope = (claim: Claim): Result | [] => {
    if (claim.role === "check") return [];
    if (claim.role === "sitemap") {
      const isWanted = rules.scope.wantsSitemap(claim, owners(claim.owner));
      return isWanted ? [] : unreadSitemap(claim, active.runAt(), "out-of-scope", false);
    }
    const reason =
      claim.seedId === null ? rules.scope.skipFor(claim.url, claim.depth, origin.hostSeeds, claim.marks) : null;
    return reason ? { kind: "skip", claim, reason, robotsRule: null } : [];
  };
  const skips = ordered.flatMap(outOfScope);
  const refused = new Set(skips.flatMap(({ claim }) => claim ?? []));

  const kinds = [claims.queued, claims.stale, claims.sitemaps, claims.checks];
  const isAll = !onlyQueued && kinds.every(({ length }) => length < limit) && ordered.length === kinds.flat().length;
  const isPlain = !takesTurns && ordered.every((claim) => claim.role === "page" && !claim.leads && !isRequeued(claim));
  const supply = isAll ? "exhausted" : isPlain && claims.queued.length >= limit ? "only-queued" : "unknown";
  queue.fill(
    ordered.filter((claim) => !refused.has(claim)),
    [...refused],
    supply,
  );
  if (skips.length > 0) origin.write(skips);
}
