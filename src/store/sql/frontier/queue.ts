import type { Placement } from "../../../model/work.js";
import { wakeOrigins } from "../commit/urls.js";
import { singles, type Sql } from "../database.js";

/** Places in the queue that come before every depth. */
export const SEED_PLACE = -2;
export const REDIRECT_PLACE = -1;

export const ENQUEUE = "INSERT INTO queue (url_id, origin_id, place, doubtful) VALUES (?, ?, ?, ?)";

/** Queues those of these pages that are neither queued nor crawled. Gives how many joined. */
export async function enqueueKnown(sql: Sql, ids: readonly number[]): Promise<number> {
  const joined = await sql.countEach(
    `INSERT INTO queue (url_id, origin_id, place, doubtful)
     SELECT id, origin_id, CASE WHEN depth = 0 THEN ${SEED_PLACE} ELSE depth END, 0 FROM url
     WHERE id = ? AND role <> 'listing' AND NOT EXISTS (SELECT 1 FROM crawled WHERE url_id = url.id)
     ON CONFLICT DO NOTHING`,
    singles(ids),
  );
  return joined.reduce((sum, n) => sum + n, 0);
}

/** Moves known URLs into or out of the crawl. Gives the origins that may have gained work. */
export async function applyPlacements(sql: Sql, placements: readonly Placement[]): Promise<number[]> {
  const skipped = placements.filter(({ skip }) => skip !== null).map(({ id }) => id);
  const admitted = placements.filter(({ skip }) => skip === null).map(({ id }) => id);
  await sql.runEach(
    "UPDATE url SET skip = ? WHERE id = ?",
    placements.map(({ id, skip }) => [skip, id]),
  );
  await sql.runEach(
    "UPDATE crawled SET rule = ? WHERE url_id = ?",
    placements.map(({ id, rule }) => [rule, id]),
  );
  await sql.runEach("DELETE FROM queue WHERE url_id = ?", singles(skipped));
  await sql.runEach("DELETE FROM checked WHERE url_id = ?", singles(admitted));
  await enqueueKnown(sql, admitted);
  const rows = await sql.allEach<{ origin_id: number }>("SELECT origin_id FROM url WHERE id = ?", singles(admitted));
  const originIds = [...new Set(rows.map((row) => row.origin_id))];
  await wakeOrigins(sql, originIds);
  return originIds;
}
