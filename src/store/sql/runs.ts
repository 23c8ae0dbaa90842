import type { Progress, Summary } from "../../model.js";
import type { MetaStore, RunStore } from "../store.js";
import { type Database, one, type Sql, sure } from "./database.js";

export function metaStore(database: Database): MetaStore {
  const get = async (sql: Sql, key: string): Promise<string | null> =>
    (await one<{ value: string }>(sql, "SELECT value FROM meta WHERE key = ?", [key]))?.value ?? null;
  return {
    get: (key) => database.read((sql) => get(sql, key)),
    update: (key, change) =>
      database.write(async (sql) => {
        await sql.run(
          "INSERT INTO meta (key, value) VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
          [key, change(await get(sql, key))],
        );
      }),
  };
}

interface RunRow {
  id: number;
  started_at: number;
  seen_at: number;
  summary: string | null;
  progress: string | null;
}

export function runLog(database: Database): Omit<RunStore, "lock" | "unlock" | "isRunning"> {
  return {
    begin: (at) =>
      database.write(async (sql) =>
        sure((await sql.insertEach("INSERT INTO run (started_at, seen_at) VALUES (?, ?)", [[at, at]]))[0]),
      ),

    beat: (runId, at, progress) =>
      database.write(async (sql) => {
        await sql.run("UPDATE run SET seen_at = ?, progress = ? WHERE id = ?", [at, JSON.stringify(progress), runId]);
      }),

    end: (runId, at, summary, answered) =>
      database.write(async (sql) => {
        await sql.run("UPDATE run SET seen_at = ?, summary = ?, answered = ?, progress = NULL WHERE id = ?", [
          at,
          JSON.stringify(summary),
          Number(answered),
          runId,
        ]);
      }),

    list: (limit) =>
      database.read(async (sql) => {
        const rows = await sql.all<RunRow>(
          "SELECT id, started_at, seen_at, summary, progress FROM run ORDER BY id DESC LIMIT ?",
          [limit],
        );
        return rows.map((row) => ({
          id: row.id,
          startedAt: row.started_at,
          seenAt: row.seen_at,
          summary: JSON.parse(row.summary ?? "null") as Summary | null,
          progress: JSON.parse(row.progress ?? "null") as Progress | null,
        }));
      }),

    forgetFuture: (at) =>
      database.write(async (sql) => {
        await sql.run("UPDATE crawled SET run_at = 0 WHERE last_crawled_at > ?", [at]);
        await sql.run("UPDATE listing SET read_at = 1 WHERE read_at > ?", [at]);
        await sql.run("UPDATE checked SET read_at = 1 WHERE read_at > ?", [at]);
        await sql.run("UPDATE robots SET read_at = 0 WHERE read_at > ?", [at]);
        await sql.run("UPDATE origin SET work_at = 0 WHERE work_at > 0");
      }),
  };
}
