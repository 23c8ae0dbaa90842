import type { AgeGroup } from "../../model/work.js";
import { MINUTE } from "../../parse/units.js";
import { gainOf } from "./classes.js";

/** How a run with a budget chooses among the pages whose rates it learns. */
export interface RevisitBudget {
  /** The time between runs. */
  periodMs: number;
  /** Pages this old go before all others, so that none outlasts `--max-interval`. */
  overdueMs: number;
  /** Pages that are worth less than this are not due yet. */
  leastWorth: number;
}

/** Above any gain. */
export const OVERDUE = 1e15;
/** When the budget cannot keep `--max-interval`, about one visit in so many goes to the oldest pages. */
const STRETCH = 3;

export function worthOf(rate: number, ageMs: number, priority: number, revisitBudget: RevisitBudget): number {
  if (ageMs >= revisitBudget.overdueMs) return OVERDUE + ageMs;
  const weight = priority >= 0 ? 1 + priority : 1 / (1 - priority);
  return Math.min(OVERDUE, weight * gainOf(rate, ageMs, revisitBudget.periodMs));
}

/** The youngest age at which a page is worth a visit. */
export function dueAgeOf(rate: number, priority: number, revisitBudget: RevisitBudget): number {
  let [young, old] = [0, revisitBudget.overdueMs];
  for (let step = 0; step < 48; step++) {
    const middle = (young + old) / 2;
    if (worthOf(rate, middle, priority, revisitBudget) >= revisitBudget.leastWorth) old = middle;
    else young = middle;
  }
  return old;
}

/**
 * Pages that were found together fall due together, in greater numbers than one run can visit. This gives the age from
 * which pages must be visited now, so that later runs of `capacity` pages each can reach the rest in time.
 */
export function overdueAgeOf(
  groups: readonly Pick<AgeGroup, "runAt" | "pages">[],
  { now, periodMs, maxIntervalMs, capacity }: Record<"now" | "periodMs" | "maxIntervalMs" | "capacity", number>,
): number {
  const cycleMs = (groups.reduce((sum, { pages }) => sum + pages, 0) / capacity) * periodMs;
  const limitMs = cycleMs > maxIntervalMs ? STRETCH * cycleMs : maxIntervalMs;
  const oldestFirst = groups.toSorted((a, b) => a.runAt - b.runAt);
  let [pages, urgent] = [0, 0];
  for (const group of oldestFirst) {
    pages += group.pages;
    // A run may start a little later than the one before did.
    const laterRuns = Math.max(0, Math.floor((limitMs - (now - group.runAt)) / periodMs + 0.1));
    urgent = Math.max(urgent, pages - laterRuns * capacity);
  }
  let overdueMs = limitMs;
  for (const group of oldestFirst) {
    if (urgent <= 0) break;
    urgent -= group.pages;
    overdueMs = Math.min(overdueMs, now - group.runAt);
  }
  return overdueMs;
}

/** The least worth that lets in up to `pages` more than `above` does, and at least one group; null if there is none. */
export function leastWorthFor(
  groups: readonly { worth: number; pages: number }[],
  pages: number,
  above: number,
): number | null {
  let least: number | null = null;
  let taken = 0;
  for (const group of groups.filter(({ worth }) => worth < above).sort((a, b) => b.worth - a.worth)) {
    taken += group.pages;
    if (taken > pages && least !== null) break;
    least = group.worth;
  }
  return least;
}

/**
 * The usual time between these runs, which come newest first, and one that starts `now`: the middle one of their gaps.
 * A run that followed another at once only carried it on.
 */
export function periodOf(runs: readonly { startedAt: number; seenAt: number }[], now: number | null): number | null {
  const gaps = runs.flatMap(({ startedAt, seenAt }, n) => {
    const nextAt = runs[n - 1]?.startedAt ?? now;
    return nextAt !== null && nextAt - seenAt > MINUTE ? nextAt - startedAt : [];
  });
  return gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? null;
}
