import type { FailureKind } from "../../model/failure.js";
import { LIMITS } from "../../model/limits.js";
import type { Hop, Outage, PageStanding } from "../../model/outage.js";
import type { FailingSeed, OutageEdit, OutageStore, SeedKey } from "../outages.js";
import { urlKey } from "./commit/urls.js";
import { count, type Database, NEVER, one, reads, singles, type Sql, upsert } from "./database.js";
import { pagesWhere } from "./reads/pages.js";
import { SEED_ID } from "./rows.js";

const SEED_KEY = 'url_id AS "seedId", origin_id AS "originId"';
const BEHIND = `SELECT ${SEED_ID} AS "seedId", u.found_on AS "foundOn" FROM url u WHERE u.id = ? AND u.depth = 0`;
const INTO = `SELECT s.url_id AS "seedId", s.origin_id AS "originId" FROM seed_target t JOIN seed s ON s.url_id = t.seed_id
  WHERE t.origin_id = ? AND s.origin_id <> t.origin_id`;
const COUNTERS =
  'o.id AS "originId", o.seeds AS "originSeeds", o.failed AS "originFailed", o.crawled AS "originCrawled"';

/** An origin whose seeds redirect to another has no good page of its own, and is judged by that one. */
const IN_DOUBT = `SELECT DISTINCT h.domain FROM origin o JOIN host h ON h.id = o.host_id
  WHERE (o.seeds > 0 OR EXISTS (SELECT 1 FROM seed_target WHERE origin_id = o.id))
    AND NOT EXISTS (SELECT 1 FROM outage WHERE witnessed_domain = h.domain)
    AND (o.error IS NOT NULL OR (o.crawled > 0
      AND NOT EXISTS (SELECT 1 FROM seed s JOIN seed_target t ON t.seed_id = s.url_id WHERE s.origin_id = o.id AND t.origin_id <> o.id)
      AND NOT EXISTS (SELECT 1 FROM crawled WHERE origin_id = o.id AND state = 'ok')))
  LIMIT ?`;

const HOP = `SELECT u.id, u.url, CASE WHEN u.skip IS NULL AND u.role IN ('page', 'listing') THEN 1 END AS "isWanted",
    (SELECT 1 FROM seed WHERE url_id = u.id) AS "isSeed", c.state, c.status, c.redirect_to AS "redirectTo", c.error,
    c.error_kind AS "errorKind", c.failing_since AS "failingSince", c.presence, c.last_crawled_at AS "lastCrawledAt", c.notes,
    l.read_at AS "readAt", l.error AS "readError", o.error AS "originError", o.error_kind AS "originErrorKind",
    o.failing_since AS "originSince", ${COUNTERS}
  FROM url u JOIN origin o ON o.id = u.origin_id LEFT JOIN crawled c ON c.url_id = u.id LEFT JOIN listing l ON l.url_id = u.id`;

const SEEDS = `SELECT s.url_id AS id FROM seed s JOIN url u ON u.id = s.url_id
  WHERE s.origin_id = ? AND s.url_id > ? AND u.skip IS NULL
    AND (? = 0 OR NOT EXISTS (SELECT 1 FROM outage WHERE url_id = s.url_id)) ORDER BY s.url_id LIMIT ?`;

const IS_FAILING = "c.state = 'failed' AND c.presence = 'live'";
const STANDING = `SELECT standing, count(*) AS pages, max(last_crawled_at) AS at FROM (
    SELECT c.last_crawled_at, CASE
      WHEN ${IS_FAILING} THEN 'failing'
      WHEN c.state = 'missing' AND c.presence = 'gone' AND c.last_changed_at >= ? THEN 'lost'
      WHEN c.state <> 'ok' THEN 'other'
      WHEN c.last_changed_at >= ?
        AND (SELECT count(*) FROM change x WHERE x.url_id = c.url_id AND x.kind = 'changed' AND x.at >= ?) = 1 THEN 'lost'
      ELSE 'good' END AS standing
    FROM crawled c WHERE c.origin_id = ? AND c.rule IS NOT NULL
  ) p GROUP BY standing`;
const FAILED_AT = `SELECT c.error, c.error_kind AS "errorKind", c.notes FROM crawled c
  WHERE c.origin_id = ? AND c.last_crawled_at = ? AND ${IS_FAILING} LIMIT 1`;

const ORIGIN_FAILURE = `o.error, o.error_kind AS "errorKind", o.failing_since AS "originSince", o.crawled - o.failed AS others`;
/** The outage of a seed that has been removed stays until the next run. */
const FAILING_SEEDS = `SELECT *, count(*) OVER () AS total FROM (
    SELECT s.url, t.state, 1 - t.whole AS place, ${ORIGIN_FAILURE},
      coalesce(o.failing_since, (SELECT failing_since FROM crawled WHERE url_id = t.url_id), 0) AS began
    FROM outage t JOIN seed s ON s.url_id = t.url_id JOIN origin o ON o.id = t.origin_id
    UNION ALL
    SELECT (SELECT url FROM seed WHERE origin_id = o.id ORDER BY url_id LIMIT 1), NULL, 2, ${ORIGIN_FAILURE},
      coalesce(o.failing_since, 0)
    FROM origin o WHERE o.error IS NOT NULL AND o.seeds > 0
      AND NOT EXISTS (SELECT 1 FROM outage t JOIN seed s ON s.url_id = t.url_id WHERE t.origin_id = o.id AND t.whole = 1)
  ) failing ORDER BY place, began DESC, url LIMIT ?`;

interface FailingRow extends Pick<FailingSeed, "url" | "originSince"> {
  state: string | null;
  error: string | null;
  errorKind: FailureKind | null;
  /** Its origin's pages that have not failed. */
  others: number;
  total: number;
}

const TELL = `INSERT INTO change (url_id, kind, at, version, former_version, baseline, minor, detail)
  VALUES (?, ?, ?, 0, 0, 0, 0, ?)`;

export function outageStore(database: Database): OutageStore {
  return {
    list: reads(database, (sql, afterId, limit) =>
      sql.all(`SELECT ${SEED_KEY} FROM outage WHERE url_id > ? ORDER BY url_id LIMIT ?`, [afterId, limit]),
    ),
    seedsBehind: reads(database, seedsBehind),
    seedsInto: reads(database, (sql, originIds) => sql.allEach(INTO, singles(originIds))),
    counters: reads(database, (sql, originIds) =>
      sql.allEach(`SELECT ${COUNTERS} FROM origin o WHERE o.id = ?`, singles(originIds)),
    ),
    domainsInDoubt: reads(database, async (sql, limit) =>
      (await sql.all<{ domain: string }>(IN_DOUBT, [limit])).map(({ domain }) => domain),
    ),
    failing: reads(database, failingSeeds),
    edit: (work) => database.write((sql) => work(editOn(sql))),
  };
}

async function failingSeeds(sql: Sql, limit: number): ReturnType<OutageStore["failing"]> {
  const found = await sql.all<FailingRow>(FAILING_SEEDS, [limit]);
  const rows = found.map(({ url, state, error, errorKind, originSince, others }) => ({
    url,
    outage: state === null ? null : (JSON.parse(state) as Outage),
    originFailure: error === null ? null : { kind: errorKind ?? "connect", message: error },
    originSince,
    hasOnlyFailures: others === 0,
  }));
  return { rows, total: found[0]?.total ?? 0 };
}

/** The target of a temporary redirect is no root, but has depth 0 and was found on the URL before it. */
async function seedsBehind(sql: Sql, urlIds: readonly number[]): Promise<SeedKey[]> {
  const seedIds = new Set<number>();
  for (let [ids, hops] = [urlIds, 0]; ids.length > 0 && hops <= LIMITS.redirectHops; hops++) {
    const rows = await sql.allEach<{ seedId: number | null; foundOn: number | null }>(BEHIND, singles(ids));
    for (const { seedId } of rows) if (seedId !== null) seedIds.add(seedId);
    ids = rows.flatMap(({ seedId, foundOn }) => (seedId === null && foundOn !== null ? foundOn : []));
  }
  return sql.allEach(`SELECT ${SEED_KEY} FROM seed WHERE url_id = ?`, singles(seedIds));
}

function editOn(sql: Sql): OutageEdit {
  const outages = async (condition: string, keys: readonly (string | number)[]): Promise<Outage[]> => {
    const rows = await sql.allEach<{ state: string }>(`SELECT state FROM outage WHERE ${condition}`, singles(keys));
    return rows.map(({ state }) => JSON.parse(state) as Outage);
  };
  return {
    async of(originId, seedIds) {
      const both = [outages("origin_id = ? AND whole = 1", [originId]), outages("url_id = ? AND whole = 0", seedIds)];
      return (await Promise.all(both)).flat();
    },
    ofWhole: (origins) => outages("origin_id = (SELECT id FROM origin WHERE origin = ?) AND whole = 1", origins),
    seeds: async (originId, { afterId, limit, isFree }) =>
      (await sql.all<{ id: number }>(SEEDS, [originId, afterId, Number(isFree), limit])).map(({ id }) => id),

    async hop(url) {
      const [column, key] = typeof url === "number" ? ["id", url] : ["key", urlKey(url)];
      const hop = await one<Hop>(sql, `${HOP} WHERE u.${column} = ?`, [key]);
      return hop ? { ...hop, isWanted: Boolean(hop.isWanted), isSeed: Boolean(hop.isSeed) } : null;
    },

    async standing(originId, outage) {
      const acceptedFrom = Math.floor(outage?.placeholder?.acceptedFrom ?? NEVER);
      const params = [Math.floor(outage?.since ?? NEVER), acceptedFrom, acceptedFrom, originId];
      const rows = await sql.all<{ standing: string; pages: number; at: number }>(STANDING, params);
      const [good, failing, lost] = ["good", "failing", "lost"].map((name) =>
        rows.find((row) => row.standing === name),
      );
      const latest = failing && (await one<PageStanding["latest"]>(sql, FAILED_AT, [originId, failing.at]));
      return {
        good: good?.pages ?? 0,
        goodAt: good?.at ?? null,
        failing: failing?.pages ?? 0,
        failedAt: failing?.at ?? null,
        lost: lost?.pages ?? 0,
        latest: latest ?? null,
      };
    },

    changesFrom: (pageId, at) =>
      count(sql, "SELECT count(*) FROM change WHERE url_id = ? AND kind IN ('added', 'changed') AND at >= ?", [
        pageId,
        Math.floor(at),
      ]),
    page: async (id) => (await pagesWhere(sql, { condition: "u.id = ?", rows: [[id]], bodies: true }))[0] ?? null,
    save: (kept) =>
      sql.runEach(
        upsert("outage", "url_id", ["origin_id", "whole", "witnessed_domain", "state"]),
        kept.map((o) => [o.seedId, o.originId, Number(o.isWhole), o.witnessedDomain, JSON.stringify(o)]),
      ),
    remove: (seedIds) => sql.runEach("DELETE FROM outage WHERE url_id = ?", singles(seedIds)),

    async tell(kind, seedId, outage, at) {
      await sql.inOrder();
      await sql.run(TELL, [seedId, kind, at, JSON.stringify({ outage })]);
    },
  };
}
