import { type Progress, sumOfTallies, type Tally } from "../../model/run.js";
import type { Report } from "../sql/coordinator.js";
import type { Sql } from "../sql/database.js";
import { IS_DEAD } from "./heartbeat.js";

/** Stores a worker's report and adds up those of all. A run is over once a worker ends and no other holds a host. */
export async function poolReports(sql: Sql, runId: number, workerId: number, own: Report): Promise<Report> {
  await sql.run(
    `INSERT INTO report (run_id, worker_id, body) VALUES (?, ?, ?)
     ON CONFLICT (run_id, worker_id) DO UPDATE SET body = excluded.body`,
    [runId, workerId, JSON.stringify(own)],
  );
  const rows = await sql.all<{ body: string; alive: number | null; holds: number | null }>(
    `SELECT body, (SELECT 1 FROM worker WHERE id = r.worker_id AND NOT ${IS_DEAD}) AS alive,
       (SELECT 1 FROM lease WHERE worker_id = r.worker_id LIMIT 1) AS holds
     FROM report r WHERE run_id = ? AND worker_id <> ? ORDER BY worker_id`,
    [runId, workerId],
  );
  if (rows.length === 0) return own;
  const others = rows.map(({ body, alive, holds }) => ({
    ...(JSON.parse(body) as Report),
    isAlive: alive === 1,
    holdsHosts: holds === 1,
  }));
  const all = [{ ...own, isAlive: true, holdsHosts: false }, ...others];
  const tally = sumOfTallies(all.flatMap(({ summary, progress }) => summary ?? progress ?? []));
  const answered = all.some((report) => report.answered);
  if (own.summary && !others.some(({ isAlive, holdsHosts }) => isAlive && holdsHosts)) {
    const summaries = all.flatMap(({ summary }) => summary ?? []);
    const notes = [...new Set(summaries.flatMap((summary) => summary.notes))];
    const seconds = Math.max(...summaries.map((summary) => summary.seconds));
    return { progress: null, summary: { ...own.summary, ...tally, seconds, notes }, answered };
  }
  const live = all.flatMap(({ progress, isAlive }) => (isAlive && progress) || []);
  const each = all.flatMap(({ troubles, isAlive }) => (isAlive && troubles) || []);
  const troubles = {
    origins: each.flatMap(({ origins }) => origins),
    retriesAll: each.some(({ retriesAll }) => retriesAll),
  };
  return { progress: progressOf(live, tally), troubles, summary: null, answered };
}

function progressOf(live: readonly Progress[], tally: Tally): Progress {
  const queued = live[0]?.queued ?? 0;
  const pagesPerSecond = Math.round(10 * live.reduce((sum, each) => sum + each.pagesPerSecond, 0)) / 10;
  // Each has told how long its own hosts will take, with its share of those that wait.
  const secondsLeft = Math.max(...live.map((each) => each.secondsLeft ?? Number.NEGATIVE_INFINITY));
  return {
    ...tally,
    queued,
    inFlight: live.reduce((sum, each) => sum + each.inFlight, 0),
    pagesPerSecond,
    secondsLeft: Number.isFinite(secondsLeft) ? secondsLeft : null,
    waitingFor: live.every(({ waitingFor }) => waitingFor !== null) ? (live[0]?.waitingFor ?? null) : null,
  };
}
