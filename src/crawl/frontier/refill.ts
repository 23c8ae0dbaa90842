import type { Claim } from "../../model/work.js";
import { hasBudget } from "../../policy/budget.js";
import { orderClaims } from "../../policy/order.js";
import type { HostSeedsOf } from "../../rules.js";
import type { Result } from "../commit/write-buffer.js";
import type { Context } from "../run/context.js";
import { unreadSitemap } from "../visit/sitemap.js";
import { taskFor } from "./fetch-item.js";
import type { Lane } from "./origin-queue.js";

/** Claims a lane's next pages and sitemaps, in place of those that it had not started. */
export async function refill(context: Context, lane: Lane): Promise<void> {
  const { store, rules, pending, runId } = context;
  const { settings } = rules;
  const { perHost } = lane.limits;
  if (lane.outdated) lane.onlyQueued = false;
  lane.dropReady();
  const limit = settings.order === "dfs" ? Math.max(2, perHost) : Math.min(256, 16 * perHost);
  const timetable = context.timetable();
  const claims = await store.frontier.claim({
    originId: lane.id,
    limit,
    order: settings.order,
    held: lane.held,
    timetable: lane.onlyQueued ? null : timetable,
  });
  // Runs with a budget of one page take turns too.
  const turn = (lane.pagesStarted + runId) % 2 === 0 ? "queued" : "stale";
  const takesTurns = hasBudget(settings, lane.limits);
  const ordered = orderClaims(claims, { limit, timetable, turn: takesTurns ? turn : null });
  const hostSeedsOf = await rules.hostSeedsFor(
    ordered.flatMap((claim) => (claim.role === "sitemap" ? claim.owner : [])),
  );
  if (lane.leaving !== null) return;

  const isFull = claims.queued.length >= limit;
  lane.exhausted =
    !lane.onlyQueued && !isFull && [claims.stale, claims.sitemaps, claims.checks].every(({ length }) => length < limit);
  lane.onlyQueued = isFull && !takesTurns && ordered.every((claim) => claim.role === "page" && !claim.leads);
  const tasks = ordered.map(taskFor).filter((task) => {
    const refusal = refusalOf(context, lane, task.claim, hostSeedsOf);
    if (!refusal) return true;
    lane.held.add(task.claim.id);
    pending.add(lane, task, refusal);
    return false;
  });
  lane.fill(tasks);
}

/** The settings may have changed since a claim was let in, and a sweep may not have reached it. */
function refusalOf(context: Context, lane: Lane, claim: Claim, hostSeedsOf: HostSeedsOf): Result | null {
  const { scope } = context.rules;
  if (claim.role === "check") return null;
  if (claim.role === "sitemap") {
    return scope.wantsSitemap(claim, hostSeedsOf(claim.owner))
      ? null
      : unreadSitemap(context, claim, "out-of-scope", false);
  }
  const skip = claim.seedId === null ? scope.skipFor(claim.url, claim.depth, lane.hostSeeds) : null;
  return skip && { kind: "skip", placement: { id: claim.id, skip, rule: null } };
}
