import { LRUCache } from "lru-cache";
import type { Pack } from "../../../model/page.js";
import type { Counts, Outside, PageStore, StoredOrigin } from "../../pages.js";
import { withBodies } from "../commit/bodies.js";
import { urlKey } from "../commit/urls.js";
import { count, type Database, one, type Param, reads, scalars, singles, type Sql, sure } from "../database.js";
import { COUNTED } from "../derived.js";
import { dueOn } from "../frontier/buckets.js";
import { POLITENESS, politenessOf, type PolitenessRow } from "../rows.js";
import { linksOf } from "./links.js";
import { originHolds } from "./matching.js";
import { latestOf, pagesWhere } from "./pages.js";

const TOTALS = COUNTED.map((name) => `CAST(coalesce(sum(${name}), 0) AS BIGINT) AS ${name}`).join(", ");
const AGES = `SELECT g.rule, o.priority, g.run_at AS "runAt", CAST(sum(g.pages) AS BIGINT) AS pages
  FROM (SELECT origin_id, rule, run_at, count(*) AS pages FROM crawled WHERE rule IS NOT NULL GROUP BY origin_id, rule, run_at) g
  JOIN origin o ON o.id = g.origin_id GROUP BY g.rule, o.priority, g.run_at`;
const LIVE = `SELECT u.url FROM url u WHERE u.origin_id = ? AND u.id <> ? AND u.skip IS NULL
  AND EXISTS (SELECT 1 FROM crawled WHERE url_id = u.id AND presence = 'live') ORDER BY u.id LIMIT ?`;
/** A URL's key is a hash. Only an origin's first pages are looked at, so that a large one costs no more. */
const SAMPLE = `SELECT id, digest FROM (
  SELECT u.id, u.key, v.digest FROM url u
    CROSS JOIN crawled c CROSS JOIN version v
  WHERE u.origin_id = (SELECT id FROM origin WHERE origin = ?) AND c.url_id = u.id AND v.url_id = u.id AND v.number = c.version
    AND c.presence = 'live' AND c.content_type LIKE '%html%' AND coalesce(c.own_role, '') <> 'tool' AND v.body_id IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM page_copy WHERE url_id = u.id AND original_version > 0)
  ORDER BY u.id LIMIT 2000) pages ORDER BY key LIMIT ?`;
const CACHED_BYTES = 8 * 1024 * 1024;
const FOUND_ON = "SELECT url FROM url WHERE id = (SELECT found_on FROM url WHERE id = ?)";
const ORIGINS = `SELECT o.id, o.origin, o.priority, o.seeds, o.queued, o.crawled, o.failed, o.skipped,
    o.error, o.error_kind AS "errorKind", ${POLITENESS},
    coalesce(o.failing_since, CASE WHEN o.failed > 0 AND o.failed = o.crawled
      THEN (SELECT max(failing_since) FROM crawled WHERE origin_id = o.id) END) AS "failingSince",
    (SELECT state FROM robots WHERE origin_id = o.id) AS robots
  FROM origin o JOIN host h ON h.id = o.host_id WHERE o.seeds + o.queued + o.crawled > 0`;
// report/status/current-origins.ts sorts by these two orders again, once it has corrected the rows.
const BY_WORK = "o.priority DESC, o.queued DESC, o.crawled DESC, o.id";
/** A broad crawl has thousands of dead links, which must not hide a site that is down. */
const BY_TROUBLE = `CASE WHEN o.error IS NOT NULL OR (h.asked = 1 AND h.paced_at + h.wait_ms > ?)
    THEN CASE WHEN o.seeds + o.crawled > 0 THEN 0 ELSE 2 END
  WHEN o.failed = 0 THEN 4 WHEN o.failed = o.crawled THEN 1 ELSE 3 END`;
/** With several workers, an origin that does not answer has its error and no rest. */
const IS_LEFT = "coalesce((o.rest_run = ? AND o.rest_until > ?) OR (o.error_run = ? AND o.error IS NOT NULL), FALSE)";
const LEFT = `SELECT o.id, o.queued FROM origin o WHERE o.work_at <= ? AND ${IS_LEFT}`;
const LARGEST = `SELECT id, (SELECT name FROM host WHERE id = host_id) AS host, priority, queued FROM (
  SELECT o.id, o.host_id, o.priority, o.queued FROM origin o WHERE o.work_at <= ? AND NOT ${IS_LEFT}
  ORDER BY o.queued + o.crawled DESC, o.id LIMIT 1000) largest`;

async function originsWhere(sql: Sql, rest: string, ...params: Param[][]): Promise<StoredOrigin[]> {
  const rows = await sql.allEach<Omit<StoredOrigin, "politeness"> & PolitenessRow>(`${ORIGINS} ${rest}`, params);
  return rows.map((row) => ({ ...row, politeness: politenessOf(row) }));
}

export function pageStore(database: Database): PageStore {
  const packs = new LRUCache<number, Pack>({ maxSize: CACHED_BYTES, sizeCalculation: ({ size }) => size + 1 });
  return {
    latest: reads(database, (sql, version) => latestOf(sql, version, packs)),
    counts: reads(database, async (sql) => sure(await one<Counts>(sql, `SELECT ${TOTALS} FROM origin`))),
    queued: reads(database, (sql) => count(sql, "SELECT CAST(sum(queued) AS BIGINT) FROM origin WHERE queued > 0")),
    queuedOn: reads(database, async (sql, ids) =>
      (await scalars<number>(sql, "SELECT queued FROM origin WHERE id = ?", singles(ids))).map((pages) => pages ?? 0),
    ),
    outside: reads(database, async (sql, runId, now) => {
      const params = [now, runId, now, runId];
      return {
        left: await sql.all<Outside["left"][number]>(LEFT, params),
        largest: await sql.all<Outside["largest"][number]>(LARGEST, params),
      };
    }),
    originsById: reads(database, (sql, ids, part = "") => {
      const { test, params } = originHolds("o.origin", part);
      return originsWhere(sql, `AND o.id = ? AND ${test}`, ...ids.map((id) => [id, ...params]));
    }),
    dueOn: reads(database, dueOn),
    ages: reads(database, (sql) => sql.all(AGES)),
    foundOn: reads(database, (sql, ids) => scalars(sql, FOUND_ON, singles(ids))),
    links: reads(database, linksOf),
    sample: reads(database, (sql, ...params) => sql.all(SAMPLE, params)),
    livePages: reads(database, async (sql, ...params) =>
      (await sql.all<{ url: string }>(LIVE, params)).map(({ url }) => url),
    ),

    due: reads(database, async (sql, timetable, everywhere = true) => {
      const query = "SELECT id FROM origin WHERE crawled > 0 AND (? = 1 OR work_at <= ?)";
      const ids = (await sql.all<{ id: number }>(query, [Number(everywhere), timetable.now])).map(({ id }) => id);
      return dueOn(sql, ids, timetable);
    }),

    origins: reads(database, (sql, limit, { part = "", offset = 0, troubled = false } = {}) => {
      const { test, params } = originHolds("o.origin", part);
      const rest = `AND ${test} AND (? = 0 OR o.failed > 0 OR o.error IS NOT NULL) ORDER BY ${BY_WORK} LIMIT ? OFFSET ?`;
      return originsWhere(sql, rest, [...params, Number(troubled), limit, offset]);
    }),

    troubledFirst: reads(database, (sql, limit, now) =>
      originsWhere(sql, `ORDER BY ${BY_TROUBLE}, ${BY_WORK} LIMIT ?`, [now, limit]),
    ),

    pages: reads(database, (sql, { afterId, limit, changedSince, bodies }) =>
      pagesWhere(sql, {
        condition: `c.url_id > ? AND coalesce(c.last_changed_at, -1) >= ? AND u.role <> 'variant'
          ORDER BY c.url_id LIMIT ?`,
        rows: [[afterId, changedSince === undefined ? -1 : Math.max(0, Math.ceil(changedSince)), limit]],
        bodies,
      }),
    ),

    page: reads(database, async (sql, url) => {
      const [page = null] = await pagesWhere(sql, { condition: "u.key = ?", rows: [[urlKey(url)]], bodies: true });
      return page;
    }),

    pagesById: reads(database, (sql, ids, bodies) =>
      pagesWhere(sql, { condition: "c.url_id = ?", rows: singles(ids), bodies }),
    ),

    bodies: reads(database, async (sql, afterId, limit) => {
      const rows = await sql.all<{ body_id: number }>(
        "SELECT id AS body_id FROM body WHERE id > ? AND pack_id IN (SELECT id FROM pack) ORDER BY id LIMIT ?",
        [afterId, limit],
      );
      return (await withBodies(sql, rows)).flatMap(({ body_id, body }) => (body ? { ...body, id: body_id } : []));
    }),
  };
}
