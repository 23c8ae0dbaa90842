import { DAY } from "../../parse/units.js";
import { spendsByWorth } from "../../policy/budget.js";
import {
  leastWorthFor,
  overdueAgeOf,
  periodOf,
  type RevisitBudget,
  worthOf,
} from "../../policy/rates/revisit-budget.js";
import { lessSlack } from "../../policy/recrawl.js";
import { scheduleOf } from "../../policy/schedule.js";
import type { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";

/**
 * Chooses which pages an `--adaptive` run with a budget revisits next. `before` is its previous choice. All hosts share
 * `--max-pages`, so only as many pages are made due as that allows. Null if no more can be, or for any other run.
 */
export async function nextRevisitBudget(
  store: Store,
  { settings, recrawl }: Rules,
  { now, pagesLeft, before }: { now: number; pagesLeft: number; before: RevisitBudget | null },
): Promise<RevisitBudget | null> {
  if (!spendsByWorth(settings) || before?.leastWorth === 0) return null;
  const groups = (await store.pages.ages()).flatMap((group) => {
    const rate = recrawl.rateOf(scheduleOf(group.rule));
    return rate === undefined ? [] : { ...group, rate };
  });
  const runs = (await store.runs.list(8)).filter(({ startedAt }) => startedAt < now);
  const periodMs = periodOf(runs, now) ?? DAY;
  const capacity = Number.isFinite(settings.maxPages) ? settings.maxPages : runs[0]?.summary?.visited;
  const { maxIntervalMs } = settings;
  const overdueMs =
    before?.overdueMs ?? (capacity ? overdueAgeOf(groups, { now, periodMs, maxIntervalMs, capacity }) : maxIntervalMs);
  const all: RevisitBudget = { periodMs, overdueMs, leastWorth: 0 };
  if (!Number.isFinite(pagesLeft)) return all;

  const worths = groups
    .filter(({ runAt }) => now - runAt >= lessSlack(settings.minIntervalMs) && runAt < now)
    .map(({ rate, runAt, priority, pages }) => ({ worth: worthOf(rate, now - runAt, priority, all), pages }));
  // Unvisited pages take every other turn.
  const forStale = pagesLeft - Math.min(await store.pages.queued(), Math.floor(pagesLeft / 2));
  const least = leastWorthFor(worths, forStale, before?.leastWorth ?? Number.POSITIVE_INFINITY);
  // A hair below, so that rounding leaves out none of the pages that set it.
  return least === null ? all : { ...all, leastWorth: least * (1 - 1e-9) };
}
