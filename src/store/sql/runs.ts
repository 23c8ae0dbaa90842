import type { Progress, Summary, LiveTroubles } from "../../model/run.js";
import type { RunStore, StoredRun } from "../runs.js";
import type { Coordinator, Report } from "./coordinator.js";
import { count, type Database, NO_ORIGINS, reads, scalar, type Sql, sure, writes } from "./database.js";
import { processStore } from "./processes.js";

type RunRow = Omit<StoredRun, "summary" | "progress"> & { summary: string | null; progress: string | null };

const json = (value: object | null): string | null => value && JSON.stringify(value);

/** The troubles are stored inside the progress, so they need no write of their own, and are deleted with it. */
function parseBeat(text: string | null): { progress: Progress | null; troubles: LiveTroubles | null } {
  if (text === null) return { progress: null, troubles: null };
  const { troubles = null, ...progress } = JSON.parse(text) as Progress & { troubles?: LiveTroubles };
  return { progress, troubles };
}

export function runStore(database: Database, coordinator: Coordinator): RunStore {
  const record = async (sql: Sql, runId: number, at: number, own: Report): Promise<Progress | null> => {
    const { summary, progress, troubles, answered } = await coordinator.pool(sql, runId, own);
    const params = [at, json(summary), json(progress && { ...progress, troubles }), Number(answered), runId];
    await sql.run("UPDATE run SET seen_at = ?, summary = ?, progress = ?, answered = ? WHERE id = ?", params);
    return progress;
  };
  return {
    ...processStore(database, coordinator),
    isRunning: () => coordinator.isRunning(),
    inTurn: (work, signal) => coordinator.inTurn(work, signal),

    begin: (at, resumed) =>
      coordinator.join(async (sql) => {
        if (resumed === (await count(sql, "SELECT max(id) FROM run"))) return resumed;
        return sure((await sql.insertEach("INSERT INTO run (started_at, seen_at) VALUES (?, ?)", [[at, at]]))[0]);
      }),

    beat: (runId, at, progress, troubles) =>
      database.write(async (sql) => {
        await coordinator.checkLeases(sql);
        return record(sql, runId, at, { progress, troubles, summary: null, answered: false });
      }, NO_ORIGINS),

    troubles: reads(database, async (sql, since) => {
      const query = "SELECT progress FROM run WHERE id = (SELECT max(id) FROM run) AND seen_at > ?";
      return parseBeat(await scalar<string>(sql, query, [Math.floor(since)])).troubles;
    }),

    async end(runId, at, summary, answered) {
      await database.write((sql) => record(sql, runId, at, { progress: null, summary, answered }));
    },

    list: reads(database, async (sql, limit) => {
      const rows = await sql.all<RunRow>(
        'SELECT id, started_at AS "startedAt", seen_at AS "seenAt", summary, progress FROM run ORDER BY id DESC LIMIT ?',
        [limit],
      );
      return rows.map((row) => ({
        ...row,
        summary: JSON.parse(row.summary ?? "null") as Summary | null,
        progress: parseBeat(row.progress).progress,
      }));
    }),

    forgetFuture: writes(database, async (sql, at) => {
      await sql.run("UPDATE crawled SET run_at = 0 WHERE last_crawled_at > ?", [at]);
      await sql.run("UPDATE listing SET read_at = 1 WHERE read_at > ?", [at]);
      await sql.run("UPDATE checked SET read_at = 1 WHERE read_at > ?", [at]);
      await sql.run("UPDATE robots SET read_at = 0 WHERE read_at > ?", [at]);
      await sql.run("UPDATE origin SET work_at = 0 WHERE work_at > 0");
    }),
  };
}
