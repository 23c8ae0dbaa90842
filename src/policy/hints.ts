import { DAY } from "../parse/units.js";

/** How the dates in a site's sitemaps and feeds have turned out lately. */
export interface DateRecord {
  /** Visits that a date brought forward, and those of them that found a change. */
  tried: number;
  right: number;
  /** Its dates are not believed before this instant. */
  doubtedUntil: number;
}

const FEWEST_TRIALS = 10;
/** The counts are halved here, so that a site is judged by what it does now. */
const MOST_TRIALS = 200;
const LEAST_SHARE = 0.2;
const DOUBT_MS = 30 * DAY;

export function withTrial(record: DateRecord | undefined, changed: boolean, now: number): DateRecord {
  const fade = (record?.tried ?? 0) >= MOST_TRIALS ? 0.5 : 1;
  const tried = (record?.tried ?? 0) * fade + 1;
  const right = (record?.right ?? 0) * fade + Number(changed);
  return { tried, right, doubtedUntil: tried >= FEWEST_TRIALS && right < LEAST_SHARE * tried ? now + DOUBT_MS : 0 };
}

/** A date further ahead than any time zone explains is a mistake, and would bring its page forward at every reading. */
export function isPlausible(modifiedAt: number | null, now: number): modifiedAt is number {
  return modifiedAt !== null && modifiedAt <= now + DAY;
}
