import { DAY } from "../../parse/units.js";

/**
 * Rates of change, in changes a millisecond, each half the one before: from 96 a day to one in four years. A page is
 * stored with its class, since an order that shifts with time cannot be indexed and a few buckets can.
 */
export const RATES: readonly number[] = Array.from({ length: 18 }, (_, n) => 96 / DAY / 2 ** n);

/** With no budget, a page is due once this many changes are to be expected. */
const CHANGES_PER_VISIT = 0.5;
/** A page's class is the single rate that takes as long to give this many changes as its mix of likely rates does. */
const CHANGES_MATCHED = 0.8;
/**
 * The weight of how long a page has been stale. Without it, the pages that change fastest would never be worth a visit.
 */
const WEIGHT_OF_AGE = 0.05;

export function intervalAt(rate: number): number {
  return CHANGES_PER_VISIT / rate;
}

/** The class of a page, given how likely each rate is. */
export function classOf(belief: readonly number[]): number {
  const isLikelyBy = (rate: number): boolean => {
    const ms = (CHANGES_MATCHED / rate) * Math.SQRT2;
    const unchanged = RATES.reduce((sum, other, n) => sum + (belief[n] ?? 0) * Math.exp(-other * ms), 0);
    return unchanged <= Math.exp(-CHANGES_MATCHED);
  };
  const found = RATES.findIndex(isLikelyBy);
  return found < 0 ? RATES.length - 1 : found;
}

/**
 * What it is worth to visit a page of this age now, when runs are `periodMs` apart: the time for which it is fresh after
 * runs, beyond what a later visit would give.
 */
export function gainOf(rate: number, ageMs: number, periodMs: number): number {
  const stale = -Math.expm1(-rate * ageMs);
  return (periodMs * stale) / -Math.expm1(-rate * periodMs) - ageMs * (1 - stale) + WEIGHT_OF_AGE * ageMs * stale;
}
