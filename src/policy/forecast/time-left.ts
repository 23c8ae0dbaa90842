import { groupBy } from "../../model/group-by.js";

/** What one host has yet to do in this run. */
export interface HostLoad {
  priority: number;
  pages: number;
  pageMs: number;
  /** Before its next request may start. */
  waitMs: number;
  /** What is left of its time budget. */
  mostMs: number;
}

/** What a worker has yet to do. */
export interface Workload {
  hosts: readonly HostLoad[];
  /** Those of all hosts, listed or not. */
  pages: number;
  /** What a page costs the worker as a whole. It is near 0 while there are requests to spare. */
  pageMs: number;
  /** What is left of `--max-pages`. */
  pagesLeft: number;
}

/** Hosts work side by side, so the slowest decides, unless the worker cannot keep them all busy. */
export function timeLeftMs({ hosts, pages, pageMs, pagesLeft }: Workload): number {
  let longestMs = Math.min(pages, pagesLeft) * pageMs;
  let budget = pagesLeft;
  // The budget is kept for higher priorities.
  for (const [, equals] of [...groupBy(hosts, ({ priority }) => priority)].sort(([a], [b]) => b - a)) {
    if (budget <= 0) break;
    const endMs = equals.reduce((ms, host) => Math.max(ms, endOf(host)), 0);
    const done = pagesWithin(equals, endMs);
    longestMs = Math.max(longestMs, done > budget ? timeFor(equals, budget, endMs) : endMs);
    budget -= done;
  }
  return longestMs;
}

function endOf({ pages, pageMs, waitMs, mostMs }: HostLoad): number {
  return Math.min(mostMs, waitMs + pages * pageMs);
}

function pagesWithin(hosts: readonly HostLoad[], ms: number): number {
  let done = 0;
  for (const { pages, pageMs, waitMs, mostMs } of hosts) {
    const workMs = Math.min(ms, mostMs) - waitMs;
    if (workMs >= 0) done += workMs >= pages * pageMs ? pages : workMs / pageMs;
  }
  return done;
}

/** When these hosts will have done so many pages between them, which is before `endMs`. */
function timeFor(hosts: readonly HostLoad[], pages: number, endMs: number): number {
  let [early, late] = [0, endMs];
  while (late - early > 100 + late / 100) {
    const middle = (early + late) / 2;
    if (pagesWithin(hosts, middle) >= pages) late = middle;
    else early = middle;
  }
  return late;
}
