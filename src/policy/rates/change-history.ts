import { DAY, MINUTE, SECOND } from "../../parse/units.js";
import { RATES } from "./classes.js";

/**
 * The latest periods between a page's visits, as seconds parted by commas. One is negative if the page changed in it. With visits at
 * irregular times, these are all that there is to know of a Poisson process.
 */
export type ChangeHistory = string;

/** Beyond this many the older half is dropped, so that a page is judged by what it does now. */
const MOST_PERIODS = 32;
const LONGEST_QUIET_MS = 1000 * DAY;

/** What one visit says of how often its page changes. */
interface Observation {
  /** Since the page was last seen; null on a first visit. */
  gapMs: number | null;
  changed: boolean;
  /** How long ago its Last-Modified is, if it has one. */
  ageMs: number | null;
}

export function withObservation(changeHistory: ChangeHistory, observation: Observation): ChangeHistory {
  const seconds = periodsIn(observation)
    .map((ms) => Math.round(ms / SECOND))
    .filter((period) => period !== 0);
  if (seconds.length === 0) return changeHistory;
  const all = changeHistory === "" ? seconds.join() : `${changeHistory},${seconds.join()}`;
  const list = all.length < 2 * MOST_PERIODS ? [] : all.split(",");
  return list.length > MOST_PERIODS ? list.slice(-MOST_PERIODS / 2).join() : all;
}

function periodsIn({ gapMs, changed, ageMs }: Observation): number[] {
  if (gapMs !== null && (gapMs <= 0 || !changed)) return [Math.max(0, gapMs)];
  // A page that is made for each request is dated now, which says nothing.
  const isDated = ageMs !== null && ageMs > MINUTE && ageMs < (gapMs ?? Number.POSITIVE_INFINITY);
  if (!isDated) return gapMs === null ? [] : [-gapMs];
  // It changed in the moment of its date, and not since.
  return ageMs > LONGEST_QUIET_MS ? [LONGEST_QUIET_MS] : [-SECOND, ageMs];
}

/** How well each rate explains the periods, the best having 1. */
export function likelihoodOf(changeHistory: ChangeHistory): number[] {
  const lengths = changeHistory === "" ? [] : changeHistory.split(",").map((seconds) => Number(seconds) * SECOND);
  const logs = RATES.map((rate) =>
    lengths.reduce((sum, ms) => sum + (ms < 0 ? Math.log(-Math.expm1(rate * ms)) : -rate * ms), 0),
  );
  const most = Math.max(...logs);
  return logs.map((log) => Math.exp(log - most));
}
