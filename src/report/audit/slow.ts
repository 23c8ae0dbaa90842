import { UsageError } from "../../model/errors.js";
import { parseDuration } from "../../parse/units.js";
import type { Store } from "../../store/store.js";
import { checkCount } from "../input.js";
import { isoOf } from "../time.js";

export interface SlowRow {
  url: string;
  responseMs: number;
  status: number | null;
  contentType: string | null;
  lastCrawledAt: string;
}

interface SlowOptions {
  limit?: number | string | undefined;
  slowerThan?: number | string | undefined;
}

const USUAL_LIMIT = 20;
/** Each read goes over all pages, and keeps so many. */
const ROWS_PER_READ = 20_000;

function checkThreshold(typed: number | string): number {
  const ms = typeof typed === "string" ? parseDuration(typed) : typed;
  if (ms !== null && Number.isSafeInteger(Math.floor(ms)) && ms >= 0) return Math.floor(ms);
  throw new UsageError(`--slower-than takes a duration such as 800ms or 2s, not "${typed}".`);
}

/** Slowest first. With a threshold there is no limit unless one is given. */
export async function* slowRows(store: Store, { limit, slowerThan }: SlowOptions): AsyncGenerator<SlowRow> {
  const overMs = slowerThan === undefined ? -1 : checkThreshold(slowerThan);
  let left = checkCount("--limit", limit) ?? (slowerThan === undefined ? USUAL_LIMIT : Number.POSITIVE_INFINITY);
  let after = { responseMs: Number.MAX_SAFE_INTEGER, id: 0 };
  while (left > 0) {
    const pages = await store.stats.slowest({ overMs, after, limit: Math.min(left, ROWS_PER_READ) });
    for (const { url, responseMs, status, contentType, lastCrawledAt } of pages)
      yield { url, responseMs, status, contentType, lastCrawledAt: isoOf(lastCrawledAt) };
    left = pages.length < ROWS_PER_READ ? 0 : left - pages.length;
    after = pages.at(-1) ?? after;
  }
}
