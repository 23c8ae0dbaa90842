import type { Cutoff, Timetable } from "../../../model/work.js";
import { count, NEVER, type Param, type Sql } from "../database.js";

/** An origin's pages that fall due by one rule, and the oldest of them. */
interface Bucket {
  origin_id: number;
  rule: string;
  run_at: number;
  last_crawled_at: number;
  /** The origin's. */
  priority: number;
}

const oldestWhere = (test: string): string => `SELECT origin_id, rule, run_at, last_crawled_at,
    (SELECT priority FROM origin WHERE id = crawled.origin_id) AS priority
  FROM crawled WHERE origin_id = ? AND rule ${test} ? ORDER BY rule, run_at, last_crawled_at LIMIT 1`;
const FIRST_BUCKET = oldestWhere(">=");
const NEXT_BUCKET = oldestWhere(">");

/** Hops through the index from bucket to bucket, reading one row of each. */
export async function bucketsOf(sql: Sql, originIds: readonly number[]): Promise<Bucket[]> {
  const hops: Bucket[][] = [];
  for (let from = originIds.map((id) => [id, ""]); from.length > 0; ) {
    const buckets = await sql.allEach<Bucket>(hops.length === 0 ? FIRST_BUCKET : NEXT_BUCKET, from);
    hops.push(buckets);
    from = buckets.map(({ origin_id, rule }) => [origin_id, rule]);
  }
  return hops.flat();
}

/** The due rows of `crawled c` in one bucket. A `run_at` of 0 marks a visit whose date cannot be believed. */
export const IS_DUE = `c.origin_id = ? AND c.rule = ? AND c.run_at <= ?
  AND (c.last_crawled_at <= ? OR c.run_at = 0) AND c.run_id <> ?`;

/** The parameters of IS_DUE for each of these origins' buckets that may hold a due page. */
export async function dueBuckets(sql: Sql, originIds: readonly number[], timetable: Timetable): Promise<Param[][]> {
  return (await bucketsOf(sql, originIds)).flatMap((bucket) => {
    const cutoff = timetable.cutoff(bucket.rule, bucket.priority);
    if (!cutoff || !mayBeDue(bucket, cutoff)) return [];
    // A page that was made due by hand is visited even if this run has had it already.
    const exceptRun = cutoff.runAt >= NEVER ? 0 : (timetable.exceptRun ?? 0);
    return [[bucket.origin_id, bucket.rule, cutoff.runAt, cutoff.crawledAt, exceptRun]];
  });
}

function mayBeDue(oldest: Bucket, cutoff: Cutoff): boolean {
  return oldest.run_at === 0 || (oldest.run_at <= cutoff.runAt && oldest.last_crawled_at <= cutoff.crawledAt);
}

/** Pages queued or due on an origin, counted no further than `limit`. */
export async function backlog(sql: Sql, originId: number, timetable: Timetable, limit: number): Promise<number> {
  let pages = await count(sql, "SELECT queued FROM origin WHERE id = ?", [originId]);
  if (pages >= limit) return limit;
  for (const params of await dueBuckets(sql, [originId], timetable)) {
    const query = `SELECT count(*) FROM (SELECT 1 FROM crawled c WHERE ${IS_DUE} LIMIT ?) due`;
    pages += await count(sql, query, [...params, Math.min(limit, NEVER) - pages]);
  }
  return pages;
}

/** How many pages are due on each of these origins that has any. */
export async function dueOn(
  sql: Sql,
  originIds: readonly number[],
  timetable: Timetable,
): Promise<Map<number, number>> {
  const due = new Map<number, number>();
  const buckets = await dueBuckets(sql, originIds, timetable);
  const counts = await sql.allEach<{ n: number }>(`SELECT count(*) AS n FROM crawled c WHERE ${IS_DUE}`, buckets);
  counts.forEach(({ n }, index) => {
    const originId = Number(buckets[index]?.[0]);
    if (n > 0) due.set(originId, (due.get(originId) ?? 0) + n);
  });
  return due;
}
