import type { SkipReason } from "../../../model/page.js";
import type { Placement } from "../../../model/work.js";
import { wakeOrigins } from "../commit/urls.js";
import { byId, type Sql } from "../database.js";

/** Places in the queue that come before every depth. */
export const SEED_PLACE = -2;
export const REDIRECT_PLACE = -1;

/** The key of the default schedule. A crawled page that is not skipped always has a bucket, if only this one. */
export const DEFAULT_BUCKET = "";

/** Notes that a page is nearer to a seed than when its links were followed, if it has been crawled. */
export const MARK_LOWERED =
  "INSERT INTO lowered (url_id) SELECT url_id FROM crawled WHERE url_id = ? ON CONFLICT DO NOTHING";

export const ENQUEUE = "INSERT INTO queue (url_id, origin_id, place, doubtful) VALUES (?, ?, ?, ?)";

/** Queues those of these pages that are neither queued nor crawled. */
export function enqueueKnown(sql: Sql, urls: readonly { id: number }[]): Promise<void> {
  return sql.runEach(
    `INSERT INTO queue (url_id, origin_id, place, doubtful)
     SELECT id, origin_id, CASE WHEN depth = 0 THEN ${SEED_PLACE} ELSE depth END, 0 FROM url
     WHERE id = ? AND role <> 'listing' AND NOT EXISTS (SELECT 1 FROM crawled WHERE url_id = url.id)
     ON CONFLICT DO NOTHING`,
    byId(urls),
  );
}

/** Moves known URLs into or out of the crawl. Gives the origins that may have gained work. */
export async function applyPlacements(sql: Sql, placements: readonly Placement[]): Promise<number[]> {
  const skipped = placements.filter(({ skip }) => skip !== null);
  const admitted = placements.filter(({ skip }) => skip === null);
  await sql.runEach(
    "UPDATE url SET skip = ? WHERE id = ? AND role <> 'listing'",
    placements.map(({ id, skip }) => [skip, id]),
  );
  await sql.runEach(
    "UPDATE crawled SET rule = CASE WHEN ? = 1 THEN coalesce(?, rule, ?) END WHERE url_id = ?",
    placements.map(({ id, skip, rule }) => [Number(skip === null), rule, DEFAULT_BUCKET, id]),
  );
  await sql.runEach("DELETE FROM queue WHERE url_id = ?", byId(skipped));
  await sql.runEach("DELETE FROM checked WHERE url_id = ?", byId(admitted));
  await enqueueKnown(sql, admitted);
  const rows = await sql.allEach<{ origin_id: number }>("SELECT origin_id FROM url WHERE id = ?", byId(admitted));
  const originIds = [...new Set(rows.map((row) => row.origin_id))];
  await wakeOrigins(sql, originIds);
  return originIds;
}

/** Whether seeds and settings decide this skip, and not the site. */
export function isByScope(skip: SkipReason | null): boolean {
  return skip !== null && skip !== "robots" && skip !== "private-address" && skip !== "trap" && skip !== "tool";
}

/** Has a sweep look at these URLs again, and at those that follow them on their origins. */
export function markUrls(sql: Sql, urls: readonly { id: number }[]): Promise<void> {
  return sql.runEach(
    `UPDATE origin SET sweep_after = CASE WHEN sweep_after < ? THEN sweep_after ELSE ? END, sweep_marks = sweep_marks + 1
     WHERE id = (SELECT origin_id FROM url WHERE id = ?)`,
    urls.map(({ id }) => [id, id - 1, id]),
  );
}
