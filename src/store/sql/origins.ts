import type { Family, StoredRobots } from "../../model.js";
import type { Lease, Timetable, WorkStore } from "../store.js";
import { bucketsOf } from "./buckets.js";
import { nextCheckAt } from "./checks.js";
import { type Database, NEVER, one, type Sql } from "./database.js";
import { PACE, type PaceRow, paceOf } from "./rows.js";

type LeaseRow = Omit<Lease, "answered" | "pace"> & PaceRow & { answered_run: number | null };

const CANDIDATES = `SELECT o.id AS "originId", o.origin, o.host_id AS "hostId", h.name AS host, o.priority, o.level,
    o.queued, o.crawled, o.answered_run, ${PACE}
  FROM origin o JOIN host h ON h.id = o.host_id
  WHERE o.work_at IS NOT NULL AND o.priority > ? AND o.work_at <= ?
    AND (o.rest_run IS NULL OR o.rest_run <> ? OR o.rest_until <= ?)
  ORDER BY o.priority DESC, o.level, o.work_at LIMIT ?`;

type OriginWork = Pick<
  WorkStore,
  "lease" | "release" | "endRests" | "nextWorkAt" | "state" | "saveRobots" | "closeBaselines"
>;

export function originWork(database: Database): OriginWork {
  // One process holds the lock, so a lease is only memory.
  let leased = { runId: 0, ids: new Set<number>() };
  return {
    async lease(runId, now, limit, abovePriority) {
      if (leased.runId !== runId) leased = { runId, ids: new Set() };
      const { ids } = leased;
      const rows = await database.read((sql) =>
        sql.all<LeaseRow>(CANDIDATES, [abovePriority ?? -NEVER, now, runId, now, limit + ids.size]),
      );
      const free = rows.filter((row) => !ids.has(row.originId)).slice(0, limit);
      for (const row of free) ids.add(row.originId);
      return free.map((row) => ({ ...row, answered: row.answered_run === runId, pace: paceOf(row) }));
    },

    async release(runId, releases, timetable) {
      await database.write(async (sql) => {
        for (const { originId, answered, error, rest, keepsPlace } of releases) {
          const workAt = await nextWorkOf(sql, originId, timetable);
          await sql.run(
            "UPDATE origin SET work_at = CASE WHEN ? = 1 THEN work_at ELSE ? END, rest_run = ?, rest_until = ? WHERE id = ?",
            [
              Number(keepsPlace === true && workAt === timetable.now),
              workAt,
              rest === null ? null : runId,
              typeof rest === "number" ? Math.min(rest, NEVER) : null,
              originId,
            ],
          );
          if (answered) await sql.run("UPDATE origin SET answered_run = ? WHERE id = ?", [runId, originId]);
          if (error === undefined) continue;
          await sql.run("UPDATE origin SET error = ?, error_run = ? WHERE id = ?", [error, runId, originId]);
        }
      });
      for (const { originId } of releases) leased.ids.delete(originId);
    },

    endRests: (runId) =>
      database.write(async (sql) => {
        await sql.run("UPDATE origin SET rest_run = NULL WHERE rest_run = ?", [runId]);
      }),

    nextWorkAt: (runId) =>
      database.read(async (sql) => {
        const row = await one<{ at: number | null }>(
          sql,
          `SELECT min(CASE WHEN rest_run = ? AND rest_until > work_at THEN rest_until ELSE work_at END) AS at
           FROM origin WHERE work_at IS NOT NULL`,
          [runId],
        );
        return row?.at ?? null;
      }),

    state: (originId, domain) =>
      database.read(async (sql) => {
        const jar = await one<{ cookies: string }>(sql, "SELECT cookies FROM cookie_jar WHERE domain = ?", [domain]);
        const families = await sql.all<Omit<Family, "marks"> & { marks: string }>(
          `SELECT shape, dry, numbered, from_depth AS "fromDepth", marks FROM family
           WHERE origin_id = ? ORDER BY dry + numbered DESC LIMIT 200`,
          [originId],
        );
        const site = await one<{ notes: string }>(sql, "SELECT notes FROM site_note WHERE origin_id = ?", [originId]);
        return {
          notes: site?.notes ?? null,
          robots: await robotsOf(sql, originId),
          cookies: jar?.cookies ?? null,
          families: families.map((row) => ({ ...row, marks: JSON.parse(row.marks) as number[] })),
        };
      }),

    saveRobots: (originId, { readAt, state, body }) =>
      database.write(async (sql) => {
        await sql.run(
          `INSERT INTO robots (origin_id, read_at, state, body) VALUES (?, ?, ?, ?)
           ON CONFLICT (origin_id) DO UPDATE SET read_at = excluded.read_at, state = excluded.state, body = excluded.body`,
          [originId, readAt, state, body],
        );
      }),

    closeBaselines: () =>
      database.write(async (sql) => {
        await sql.run(
          `UPDATE origin SET baseline = 0
           WHERE baseline = 1 AND answered_run IS NOT NULL AND queued = 0 AND crawled > failed
             AND NOT EXISTS (SELECT 1 FROM listing WHERE origin_id = origin.id AND read_at = 0 AND source = 'sitemap')`,
        );
      }),
  };
}

export async function robotsOf(sql: Sql, originId: number): Promise<StoredRobots | null> {
  const statement = 'SELECT read_at AS "readAt", state, body FROM robots WHERE origin_id = ?';
  return (await one<StoredRobots>(sql, statement, [originId])) ?? null;
}

/** When an origin next has anything to do; null for never. Work that waits already is dated now, the back of the line. */
async function nextWorkOf(sql: Sql, originId: number, timetable: Timetable): Promise<number | null> {
  if (await one(sql, "SELECT 1 FROM queue WHERE origin_id = ? LIMIT 1", [originId])) return timetable.now;
  const instants = (await bucketsOf(sql, [originId])).map((b) =>
    timetable.dueAt(b.rule, b.run_at, b.last_crawled_at, b.priority),
  );
  for (const [source, ms] of timetable.listingMs) {
    const oldest = await one<{ read_at: number }>(
      sql,
      "SELECT read_at FROM listing WHERE origin_id = ? AND source = ? ORDER BY read_at LIMIT 1",
      [originId, source],
    );
    if (oldest) instants.push(oldest.read_at + ms);
  }
  const blocking = await one<{ read_at: number }>(
    sql,
    `SELECT read_at FROM robots WHERE origin_id = ?
     AND EXISTS (SELECT 1 FROM url WHERE origin_id = robots.origin_id AND skip IN ('robots', 'private-address'))`,
    [originId],
  );
  if (blocking) instants.push(blocking.read_at + timetable.robotsMs);
  const earliest = Math.min(...instants, await nextCheckAt(sql, originId, timetable));
  return Number.isFinite(earliest) ? Math.max(Math.ceil(earliest), timetable.now) : null;
}
