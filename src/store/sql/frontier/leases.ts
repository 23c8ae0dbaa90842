import type { Timetable } from "../../../model/work.js";
import type { FrontierStore, Release } from "../../frontier.js";
import type { Coordinator } from "../coordinator.js";
import { type Database, NEVER, one, type Param, reads, scalar, type Sql, writes } from "../database.js";
import { errorColumns } from "../rows.js";
import { bucketsOf } from "./buckets.js";
import { claim } from "./claims.js";

const NEXT_WORK = `SELECT min(CASE WHEN rest_run = ? AND rest_until > work_at THEN rest_until ELSE work_at END)
  FROM origin WHERE work_at IS NOT NULL`;
const OLDEST_SITEMAP = "SELECT read_at FROM listing WHERE origin_id = ? AND source = ? ORDER BY read_at LIMIT 1";
const OLDEST_CHECK = "SELECT read_at FROM checked WHERE origin_id = ? AND kind = ? ORDER BY read_at LIMIT 1";
const BLOCKING_ROBOTS = `SELECT read_at FROM robots WHERE origin_id = ?
  AND EXISTS (SELECT 1 FROM url WHERE origin_id = robots.origin_id AND skip IN ('robots', 'private-address'))`;

type Leases = Pick<FrontierStore, "lease" | "release" | "clusterState" | "holdsLeases" | "endRests" | "nextWorkAt">;

export function leases(database: Database, coordinator: Coordinator): Leases {
  return {
    clusterState: (runId, now) => coordinator.clusterState(runId, now),
    holdsLeases: () => coordinator.holdsLeases(),
    lease: (runId, now, limit, abovePriority) => coordinator.take({ runId, now, limit, abovePriority }),

    async release(runId, releases, timetable) {
      const originIds = releases.map(({ originId }) => originId);
      await database.write(
        async (sql) => {
          await coordinator.checkLeases(sql);
          await recordReleases(sql, runId, await coordinator.giveBack(sql, releases, timetable.now), timetable);
        },
        () => ({ originIds }),
      );
      coordinator.forget(originIds);
    },

    endRests: writes(database, async (sql, runId) => {
      await sql.run("UPDATE origin SET rest_run = NULL WHERE rest_run = ?", [runId]);
      await coordinator.endRests(sql);
    }),

    nextWorkAt: reads(database, (sql, runId) => scalar(sql, NEXT_WORK, [runId])),
  };
}

async function recordReleases(
  sql: Sql,
  runId: number,
  releases: readonly Release[],
  timetable: Timetable,
): Promise<void> {
  const rowOf = async ({ originId, rest, keepsPlace }: Release): Promise<Param[]> => {
    const workAt = await nextWorkOf(sql, originId, timetable);
    const isDue = workAt === timetable.now;
    // Another worker may have woken it while it was held.
    const rests = rest !== null && !(rest === "until-woken" && isDue && (await hasClaims(sql, originId, timetable)));
    const until = typeof rest === "number" ? Math.min(rest, NEVER) : null;
    return [Number(keepsPlace === true && isDue), workAt, rests ? runId : null, until, originId];
  };
  await sql.runEach(
    "UPDATE origin SET work_at = CASE WHEN ? = 1 THEN work_at ELSE ? END, rest_run = ?, rest_until = ? WHERE id = ?",
    await Promise.all(releases.map(rowOf)),
  );
  await sql.runEach(
    "UPDATE origin SET answered_run = ? WHERE id = ?",
    releases.flatMap(({ originId, answered }) => (answered ? [[runId, originId]] : [])),
  );
  await sql.runEach(
    `UPDATE origin SET error = ?, error_kind = ?, error_run = ?,
       failing_since = CASE WHEN ? = 1 THEN coalesce(failing_since, ?) END WHERE id = ?`,
    releases.flatMap(({ originId, failure }) =>
      failure === undefined
        ? []
        : [[...errorColumns(failure), runId, Number(failure !== null), timetable.now, originId]],
    ),
  );
}

async function hasClaims(sql: Sql, originId: number, timetable: Timetable): Promise<boolean> {
  const claims = await claim(sql, { originId, limit: 1, order: "bfs", held: new Set(), timetable });
  return Object.values(claims).flat().length > 0;
}

/** When an origin next has anything to do; null for never. Work that waits already is dated now, the back of the line. */
async function nextWorkOf(sql: Sql, originId: number, timetable: Timetable): Promise<number | null> {
  if (await one(sql, "SELECT 1 FROM queue WHERE origin_id = ? LIMIT 1", [originId])) return timetable.now;
  const instants = (await bucketsOf(sql, [originId])).map((b) =>
    timetable.dueAt(b.rule, b.run_at, b.last_crawled_at, b.priority),
  );
  const readAt = async (query: string, ...params: Param[]): Promise<number> =>
    (await scalar<number>(sql, query, [originId, ...params])) ?? Number.POSITIVE_INFINITY;
  for (const [source, ms] of timetable.sitemapMs) instants.push((await readAt(OLDEST_SITEMAP, source)) + ms);
  for (const [kind, ms] of timetable.checkMs) {
    const at = await readAt(OLDEST_CHECK, kind);
    // One that has never been made is due, even if it is made only once.
    instants.push(at === 0 ? 0 : at + ms);
  }
  instants.push((await readAt(BLOCKING_ROBOTS)) + timetable.robotsMs);
  const earliest = Math.min(...instants);
  return Number.isFinite(earliest) ? Math.max(Math.ceil(earliest), timetable.now) : null;
}
