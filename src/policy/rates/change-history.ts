import { DAY, MINUTE, SECOND } from "../../parse/units.js";
import { RATES } from "./classes.js";

/**
 * A page's latest spells, as seconds parted by commas. One is negative if the page changed in it. With visits at
 * irregular times, these are all that there is to know of a Poisson process.
 */
export type Spells = string;

/** Beyond this many the older half is dropped, so that a page is judged by what it does now. */
const MOST_SPELLS = 32;
const LONGEST_QUIET_MS = 1000 * DAY;

export interface Look {
  /** Since the page was last seen; null on a first visit. */
  gapMs: number | null;
  changed: boolean;
  /** How long ago its Last-Modified is, if it has one. */
  ageMs: number | null;
}

export function withLook(spells: Spells, look: Look): Spells {
  const seconds = spellsIn(look)
    .map((ms) => Math.round(ms / SECOND))
    .filter((spell) => spell !== 0);
  if (seconds.length === 0) return spells;
  const all = spells === "" ? seconds.join() : `${spells},${seconds.join()}`;
  const list = all.length < 2 * MOST_SPELLS ? [] : all.split(",");
  return list.length > MOST_SPELLS ? list.slice(-MOST_SPELLS / 2).join() : all;
}

function spellsIn({ gapMs, changed, ageMs }: Look): number[] {
  if (gapMs !== null && (gapMs <= 0 || !changed)) return [Math.max(0, gapMs)];
  // A page that is made for each request is dated now, which says nothing.
  const isDated = ageMs !== null && ageMs > MINUTE && ageMs < (gapMs ?? Number.POSITIVE_INFINITY);
  if (!isDated) return gapMs === null ? [] : [-gapMs];
  // It changed in the moment of its date, and not since.
  return ageMs > LONGEST_QUIET_MS ? [LONGEST_QUIET_MS] : [-SECOND, ageMs];
}

/** How well each rate explains the spells, the best having 1. */
export function likelihoodOf(spells: Spells): number[] {
  const lengths = spells === "" ? [] : spells.split(",").map((seconds) => Number(seconds) * SECOND);
  const logs = RATES.map((rate) =>
    lengths.reduce((sum, ms) => sum + (ms < 0 ? Math.log(-Math.expm1(rate * ms)) : -rate * ms), 0),
  );
  const most = Math.max(...logs);
  return logs.map((log) => Math.exp(log - most));
}
