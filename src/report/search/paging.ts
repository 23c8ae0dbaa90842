import { setImmediate } from "node:timers/promises";
import type { Group, Ranked } from "./ranking.js";

/** Counting ends, once the page is full, after so many hits, or so many matches where most of them are left out. */
const MOST_COUNTED = 5000;
const MOST_EXAMINED = 30_000;

export interface Paging {
  offset: number;
  limit: number;
  /** Gives those of these pages that are no hits. */
  leftOut: (ids: readonly number[]) => Promise<number[]>;
  /** Whether to go on past a full page, for the total. */
  counts: boolean;
}

/** Cuts one page out of the hits. Unless `isExact`, `total` is the least that there are. */
export async function pageOf(
  groups: Iterable<Group>,
  { offset, limit, leftOut, counts }: Paging,
): Promise<{ ranked: Ranked[]; total: number; isExact: boolean }> {
  let ranked: Ranked[] = [];
  let [total, examined] = [0, 0];
  const end = offset + limit;
  for (const { ids, inOrder, isLast } of groups) {
    const out = new Set(await leftOut(ids));
    const before = total;
    total += ids.length - out.size;
    examined += ids.length;
    if (before < end && total > Math.max(before, offset)) {
      const hits = inOrder().filter(({ id }) => !out.has(id));
      ranked = ranked.concat(hits.slice(Math.max(0, offset - before), end - before));
    }
    const hasCounted = !counts || total >= MOST_COUNTED || examined >= MOST_EXAMINED;
    if (!isLast && total > end && hasCounted) return { ranked, total, isExact: false };
    await setImmediate();
  }
  return { ranked, total, isExact: true };
}
