import type { Lease } from "../../frontier.js";
import { NEVER, type Param, type Sql } from "../database.js";
import { POLITENESS, politenessOf, type PolitenessRow } from "../rows.js";

export interface Wanted {
  runId: number;
  now: number;
  limit: number;
  abovePriority: number | null;
}

type LeaseRow = Omit<Lease, "answered" | "isSite" | "isKnownDead" | "hasError" | "politeness"> &
  PolitenessRow &
  Record<"answered_run" | "is_site" | "is_known_dead" | "has_error", number | null>;

const IS_SITE = `CASE WHEN o.seeds > 0 OR o.crawled > o.failed THEN 1
  ELSE (SELECT 1 FROM seed_target WHERE origin_id = o.id LIMIT 1) END`;
const IS_KNOWN_DEAD = `CASE WHEN o.failing_since IS NOT NULL THEN (
  SELECT 1 FROM run r WHERE r.id = (SELECT id FROM run WHERE answered = 1 ORDER BY id DESC LIMIT 1)
    AND r.seen_at >= o.failing_since AND r.id > coalesce(o.answered_run, 0)) END`;

/** The best origins that have work, and that pass `test`, a condition on `origin o`. */
export async function candidates(
  sql: Sql,
  { runId, now, limit, abovePriority }: Wanted,
  [test, ...params]: [string, ...Param[]] = ["TRUE"],
): Promise<Lease[]> {
  const rows = await sql.all<LeaseRow>(
    `SELECT o.id AS "originId", o.origin, o.host_id AS "hostId", h.name AS host, o.priority, o.level,
       o.queued, o.crawled, o.answered_run, NULL AS "idleMs", ${POLITENESS},
       ${IS_SITE} AS is_site, ${IS_KNOWN_DEAD} AS is_known_dead, CAST(o.error IS NOT NULL AS INTEGER) AS has_error
     FROM origin o JOIN host h ON h.id = o.host_id
     WHERE o.work_at IS NOT NULL AND o.priority > ? AND o.work_at <= ?
       AND (o.rest_run IS NULL OR o.rest_run <> ? OR o.rest_until <= ?) AND ${test}
     ORDER BY o.priority DESC, o.level, o.work_at, o.id LIMIT ?`,
    [abovePriority ?? -NEVER, now, runId, now, ...params, limit],
  );
  return rows.map((row) => ({
    ...row,
    answered: row.answered_run === runId,
    isSite: row.is_site === 1,
    isKnownDead: row.is_known_dead === 1,
    hasError: row.has_error === 1,
    politeness: politenessOf(row),
  }));
}
