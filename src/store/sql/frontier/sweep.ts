import type { UrlFacts } from "../../../model/work.js";
import type { SweepStore } from "../../sweep.js";
import { addChecks } from "../commit/checks.js";
import { type Database, one, type Param, type Sql } from "../database.js";
import { raiseScopeVersion, scopeVersion } from "../meta.js";
import { SEED_ID } from "../rows.js";
import { applyPlacements } from "./queue.js";

const MARKS = {
  ranks: "UPDATE origin SET ranked = 0 WHERE ranked = 1",
  places: "UPDATE origin SET sweep_after = 0 WHERE queued + crawled + skipped > 0",
  worth: `UPDATE origin SET work_at = 0, rest_run = CASE WHEN rest_until IS NULL THEN NULL ELSE rest_run END
    WHERE crawled > 0`,
  times: `UPDATE origin SET work_at = 0, rest_run = NULL
    WHERE work_at IS NOT NULL OR crawled > 0 OR id IN (SELECT origin_id FROM listing UNION SELECT origin_id FROM checked)`,
  checks: addChecks("external", "skip = 'out-of-scope'"),
};

async function factsWhere(sql: Sql, condition: string, params: readonly Param[]): Promise<UrlFacts[]> {
  const rows = await sql.all<Omit<UrlFacts, "isRoot" | "crawled"> & { seed_id: number | null; visits: number | null }>(
    `SELECT u.id, u.origin_id AS "originId", u.url, u.depth, u.skip, ${SEED_ID} AS seed_id, c.visits, c.rule, c.spells AS "changeHistory",
       c.run_at AS "runAt", c.last_crawled_at AS "crawledAt"
     FROM url u LEFT JOIN crawled c ON c.url_id = u.id
     WHERE u.role = 'page' AND ${condition} AND u.id > ? ORDER BY u.id LIMIT ?`,
    params,
  );
  return rows.map(({ id, originId, url, depth, skip, rule, changeHistory, runAt, crawledAt, seed_id, visits }) => {
    return {
      id,
      originId,
      url,
      depth,
      skip,
      rule,
      changeHistory,
      runAt,
      crawledAt,
      isRoot: seed_id !== null,
      crawled: visits !== null,
    };
  });
}

export function sweepStore(database: Database): SweepStore {
  return {
    mark: (what) =>
      database.write(async (sql) => {
        await sql.run(MARKS[what]);
        if (what === "places") await raiseScopeVersion(sql);
      }),

    scopeVersion: () => database.read(scopeVersion),

    unranked: (limit) =>
      database.read((sql) =>
        sql.all(
          `SELECT o.id AS "originId", h.name AS host FROM origin o JOIN host h ON h.id = o.host_id
           WHERE o.ranked = 0 AND o.work_at IS NOT NULL ORDER BY o.id LIMIT ?`,
          [limit],
        ),
      ),

    rank: (ranks) =>
      database.write(
        async (sql) => {
          await sql.runEach(
            "UPDATE origin SET priority = ?, level = ?, ranked = 1 WHERE id = ?",
            ranks.map(({ originId, priority, level }) => [priority, level, originId]),
          );
        },
        () => ({ originIds: ranks.map(({ originId }) => originId) }),
      ),

    async step(limit, place) {
      if (!(await database.read((sql) => one(sql, "SELECT 1 FROM origin WHERE sweep_after IS NOT NULL LIMIT 1"))))
        return false;
      const { urls, moves } = await database.write((sql) => nextMarked(sql, limit));
      const placements = await place(urls);
      if (!placements) return false;
      await database.write(async (sql) => {
        await applyPlacements(sql, placements);
        await sql.runEach("UPDATE origin SET sweep_after = ? WHERE id = ? AND sweep_after = ?", moves);
      });
      return true;
    },

    all: (afterId, limit) => database.read((sql) => factsWhere(sql, "TRUE", [afterId, limit])),

    blocked: (originId, afterId, limit) =>
      database.read((sql) =>
        factsWhere(sql, "u.origin_id = ? AND u.skip IN ('robots', 'private-address')", [originId, afterId, limit]),
      ),

    requeueable: (afterId, limit, failedOnly) =>
      database.read((sql) =>
        factsWhere(
          sql,
          failedOnly ? "c.state = 'failed' AND c.rule IS NOT NULL" : "(c.rule IS NOT NULL OR u.skip = 'trap')",
          [afterId, limit],
        ),
      ),

    place: (placements) =>
      database.write(
        async (sql) => {
          await applyPlacements(sql, placements);
        },
        () => ({ urlIds: placements.map(({ id }) => id) }),
      ),
  };
}

/** The next URLs to sweep, and for each origin that they come from: its new mark, its id and its old mark. */
async function nextMarked(sql: Sql, limit: number): Promise<{ urls: UrlFacts[]; moves: Param[][] }> {
  const origins = await sql.all<{ id: number; sweep_after: number }>(
    "SELECT id, sweep_after FROM origin WHERE sweep_after IS NOT NULL ORDER BY id LIMIT 200",
  );
  const urls: UrlFacts[] = [];
  const moves: Param[][] = [];
  for (const { id, sweep_after } of origins) {
    const room = limit - urls.length;
    if (room === 0) break;
    const facts = await factsWhere(sql, "u.origin_id = ?", [id, sweep_after, room]);
    urls.push(...facts);
    // A new mark is 0. Taking it up as -1 tells it from another that is made before this step ends.
    if (sweep_after === 0) await sql.run("UPDATE origin SET sweep_after = -1 WHERE id = ?", [id]);
    moves.push([facts.length === room ? (facts.at(-1)?.id ?? null) : null, id, sweep_after || -1]);
  }
  return { urls, moves };
}
