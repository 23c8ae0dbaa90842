import { isDeepStrictEqual } from "node:util";
import type { Placement, UrlFacts } from "../../../model/work.js";
import { URGENT } from "../../../policy/schedule.js";
import { URGENT_AT } from "../../frontier.js";
import type { SweepStore } from "../../sweep.js";
import { addExternalChecks } from "../commit/checks.js";
import { byId, type Database, type Param, reads, type Sql, writes } from "../database.js";
import { raiseScopeVersion, scopeVersion } from "../meta.js";
import { SEED_ID } from "../rows.js";
import { applyPlacements, isByScope, markUrls, REDIRECT_PLACE } from "./queue.js";

const MARKS = {
  ranks: "UPDATE origin SET ranked = 0 WHERE ranked = 1",
  places: "UPDATE origin SET sweep_after = 0, sweep_marks = sweep_marks + 1 WHERE queued + crawled + skipped > 0",
  worth: `UPDATE origin SET work_at = 0, rest_run = CASE WHEN rest_until IS NULL THEN NULL ELSE rest_run END
    WHERE crawled > 0`,
  times: `UPDATE origin SET work_at = 0, rest_run = NULL
    WHERE work_at IS NOT NULL OR crawled > 0 OR id IN (SELECT origin_id FROM listing UNION SELECT origin_id FROM checked)`,
  checks: addExternalChecks("skip = 'out-of-scope'"),
};

const UNRANKED = `SELECT o.id AS "originId", h.name AS host FROM origin o JOIN host h ON h.id = o.host_id
  WHERE o.ranked = 0 AND o.work_at IS NOT NULL ORDER BY o.id LIMIT ?`;
const UNRANKED_IDLE = `SELECT o.id, h.name AS host FROM origin o JOIN host h ON h.id = o.host_id
  WHERE o.ranked = 0 AND o.seeds + o.queued + o.crawled > 0 AND o.id > ? ORDER BY o.id LIMIT ?`;

/** An origin's mark as a step found it, and how far that step got: null if to its last URL. */
interface Mark {
  id: number;
  sweep_after: number;
  sweep_marks: number;
  reached: number | null;
}

type FactsRow = Omit<UrlFacts, "isRoot" | "lastVisit"> &
  NonNullable<UrlFacts["lastVisit"]> & { seed_id: number | null };

const FACTS = `SELECT u.id, u.origin_id AS "originId", u.url, u.depth, u.skip, u.marks, ${SEED_ID} AS seed_id, c.rule,
    c.capture, c.content_type AS "contentType", c.identity, c.own_role AS "ownRole", c.error_kind AS "errorKind",
    c.spells AS "changeHistory", c.run_at AS "runAt", c.last_crawled_at AS "crawledAt"
  FROM url u LEFT JOIN crawled c ON c.url_id = u.id WHERE u.role = 'page'`;
const IS_BLOCKED = "u.origin_id = ? AND u.skip IN ('robots', 'private-address')";
const HAS_FAILED = "c.state = 'failed' AND u.skip IS NULL";
const IS_CRAWLED_OR_CUT = "((c.visits > 0 AND u.skip IS NULL) OR u.skip = 'trap')";

function factsOf({ capture, contentType, identity, ownRole, errorKind, ...row }: FactsRow): UrlFacts {
  const lastVisit = row.crawledAt === null ? null : { capture, contentType, identity, ownRole, errorKind };
  return Object.assign(row, { isRoot: row.seed_id !== null, lastVisit });
}

/** `params` end in the id to start after, and a limit. */
async function factsWhere(sql: Sql, condition: string, ...params: Param[]): Promise<UrlFacts[]> {
  return (await sql.all<FactsRow>(`${FACTS} AND ${condition} AND u.id > ? ORDER BY u.id LIMIT ?`, params)).map(factsOf);
}

async function factsNow(sql: Sql, urls: readonly { id: number }[]): Promise<Map<number, UrlFacts>> {
  const rows = await sql.allEach<FactsRow>(`${FACTS} AND u.id = ?`, byId(urls));
  return new Map(rows.map((row) => [row.id, factsOf(row)]));
}

export function sweepStore(database: Database): SweepStore {
  return {
    mark: writes(database, async (sql, what) => {
      await sql.run(MARKS[what]);
      if (what === "places") await raiseScopeVersion(sql);
    }),

    scopeVersion: reads(database, scopeVersion),

    unranked: reads(database, (sql, limit) => sql.all(UNRANKED, [limit])),
    unrankedIdle: reads(database, (sql, afterId, limit) => sql.all(UNRANKED_IDLE, [afterId, limit])),

    rank(ranks) {
      const rows = ranks.map(({ originId, priority, level }) => [priority, level, originId]);
      return database.write(
        (sql) => sql.runEach("UPDATE origin SET priority = ?, level = ?, ranked = 1 WHERE id = ?", rows),
        () => ({ originIds: ranks.map(({ originId }) => originId) }),
      );
    },

    async step(limit, place) {
      const { urls, marks } = await database.read((sql) => nextMarked(sql, limit));
      const placements = marks.length > 0 ? await place(urls) : null;
      if (!placements) return false;
      await database.write((sql) => finishStep(sql, marks, urls, placements));
      return true;
    },

    all: reads(database, (sql, afterId, limit) => factsWhere(sql, "TRUE", afterId, limit)),

    blocked: reads(database, (sql, originId, afterId, limit) => factsWhere(sql, IS_BLOCKED, originId, afterId, limit)),

    requeueable: reads(database, (sql, afterId, limit, failedOnly) =>
      factsWhere(sql, failedOnly ? HAS_FAILED : IS_CRAWLED_OR_CUT, afterId, limit),
    ),

    place: (placements) =>
      database.write(
        (sql) => placeUnchecked(sql, placements),
        () => ({ urlIds: placements.map(({ id }) => id) }),
      ),
  };
}

/** The next URLs to sweep, and the marks of the origins that they come from. */
async function nextMarked(sql: Sql, limit: number): Promise<{ urls: UrlFacts[]; marks: Mark[] }> {
  const origins = await sql.all<Omit<Mark, "reached">>(
    "SELECT id, sweep_after, sweep_marks FROM origin WHERE sweep_after IS NOT NULL ORDER BY id LIMIT 200",
  );
  const urls: UrlFacts[] = [];
  const marks: Mark[] = [];
  for (const origin of origins) {
    const room = limit - urls.length;
    if (room === 0) break;
    const facts = await factsWhere(sql, "u.origin_id = ?", origin.id, origin.sweep_after, room);
    urls.push(...facts);
    marks.push({ ...origin, reached: facts.length === room ? (facts.at(-1)?.id ?? null) : null });
  }
  return { urls, marks };
}

/**
 * Stores the placements that still hold. None does on an origin that was marked anew or swept by another meanwhile.
 * A URL that has changed since it was read is left for a later step.
 */
async function finishStep(sql: Sql, marks: Mark[], urls: UrlFacts[], placements: Placement[]): Promise<void> {
  const moved = await sql.countEach(
    "UPDATE origin SET sweep_after = ? WHERE id = ? AND sweep_after = ? AND sweep_marks = ?",
    marks.map(({ reached, id, sweep_after, sweep_marks }) => [reached, id, sweep_after, sweep_marks]),
  );
  const originIds = new Set(marks.filter((_, index) => moved[index] === 1).map(({ id }) => id));
  const before = new Map(urls.filter(({ originId }) => originIds.has(originId)).map((facts) => [facts.id, facts]));
  const ours = placements.filter(({ id }) => before.has(id));
  const now = await factsNow(sql, ours);
  const changed = new Set(ours.filter(({ id }) => !isDeepStrictEqual(before.get(id), now.get(id))));
  const holding = ours.filter((placement) => !changed.has(placement));
  await applyPlacements(sql, holding);
  await markUrls(sql, [...changed]);
}

/**
 * Stores placements that may rest on outdated facts. A sweep then confirms each that moves a URL into or out of scope,
 * or gives a crawled page no bucket.
 */
async function placeUnchecked(sql: Sql, placements: readonly Placement[]): Promise<void> {
  const now = await factsNow(sql, placements);
  const unsure = placements.filter(({ id, skip, rule }) => {
    const facts = now.get(id);
    if (!facts) return false;
    return isByScope(skip) || isByScope(facts.skip) || (facts.crawledAt !== null && skip === null && rule === null);
  });
  await applyPlacements(sql, placements);
  await markUrls(sql, unsure);
  const urgent = byId(placements.filter(({ rule }) => rule === URGENT));
  // A URL that was cut off as a trap has no bucket, since it has yet to be visited.
  await sql.runEach(`UPDATE queue SET place = ${REDIRECT_PLACE} WHERE url_id = ? AND place > 0`, urgent);
  await sql.runEach(
    `UPDATE origin SET work_at = ${URGENT_AT} WHERE id = (SELECT origin_id FROM url WHERE id = ?) AND work_at >= 0`,
    urgent,
  );
}
