import type { Lease } from "../../frontier.js";
import { NEVER, type Param, type Sql } from "../database.js";
import { POLITENESS, politenessOf, type PolitenessRow } from "../rows.js";

export interface Wanted {
  runId: number;
  now: number;
  limit: number;
  abovePriority: number | null;
}

type LeaseRow = Omit<Lease, "answered" | "politeness"> & PolitenessRow & { answered_run: number | null };

/** The best origins that have work, and that pass `test`, a condition on `origin o`. */
export async function candidates(
  sql: Sql,
  { runId, now, limit, abovePriority }: Wanted,
  [test, ...params]: [string, ...Param[]] = ["TRUE"],
): Promise<Lease[]> {
  const rows = await sql.all<LeaseRow>(
    `SELECT o.id AS "originId", o.origin, o.host_id AS "hostId", h.name AS host, o.priority, o.level,
       o.queued, o.crawled, o.answered_run, NULL AS "idleMs", ${POLITENESS}
     FROM origin o JOIN host h ON h.id = o.host_id
     WHERE o.work_at IS NOT NULL AND o.priority > ? AND o.work_at <= ?
       AND (o.rest_run IS NULL OR o.rest_run <> ? OR o.rest_until <= ?) AND ${test}
     ORDER BY o.priority DESC, o.level, o.work_at, o.id LIMIT ?`,
    [abovePriority ?? -NEVER, now, runId, now, ...params, limit],
  );
  return rows.map((row) => ({ ...row, answered: row.answered_run === runId, politeness: politenessOf(row) }));
}
