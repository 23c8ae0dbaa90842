import type { Counts, PageStore, StoredOrigin } from "../../pages.js";
import { withBodies } from "../commit/bodies.js";
import { urlKey } from "../commit/urls.js";
import { count, type Database, likeAnywhere, one, singles, sure } from "../database.js";
import { COUNTED } from "../derived.js";
import { dueOn } from "../frontier/buckets.js";
import { POLITENESS, politenessOf, type PolitenessRow } from "../rows.js";
import { linksOf } from "./links.js";
import { pagesWhere } from "./pages.js";

const TOTALS = COUNTED.map((name) => `CAST(coalesce(sum(${name}), 0) AS BIGINT) AS ${name}`).join(", ");

export function pageStore(database: Database): PageStore {
  return {
    counts: () => database.read(async (sql) => sure(await one<Counts>(sql, `SELECT ${TOTALS} FROM origin`))),

    queued: () =>
      database.read((sql) => count(sql, "SELECT CAST(sum(queued) AS BIGINT) AS n FROM origin WHERE queued > 0")),

    due: (timetable, everywhere = true) =>
      database.read(async (sql) => {
        const origins = await sql.all<{ id: number }>(
          "SELECT id FROM origin WHERE crawled > 0 AND (? = 1 OR work_at <= ?)",
          [Number(everywhere), timetable.now],
        );
        return dueOn(
          sql,
          origins.map(({ id }) => id),
          timetable,
        );
      }),

    dueOn: (originIds, timetable) => database.read((sql) => dueOn(sql, originIds, timetable)),

    ages: () =>
      database.read((sql) =>
        sql.all(`SELECT g.rule, o.priority, g.run_at AS "runAt", CAST(sum(g.pages) AS BIGINT) AS pages
          FROM (SELECT origin_id, rule, run_at, count(*) AS pages FROM crawled WHERE rule IS NOT NULL GROUP BY origin_id, rule, run_at) g
          JOIN origin o ON o.id = g.origin_id GROUP BY g.rule, o.priority, g.run_at`),
      ),

    origins: (limit, { part = "", offset = 0, troubled = false } = {}) =>
      database.read(async (sql) => {
        const rows = await sql.all<Omit<StoredOrigin, "politeness"> & PolitenessRow>(
          `SELECT o.id, o.origin, o.priority, o.queued, o.crawled, o.failed, o.skipped, o.error, ${POLITENESS},
             (SELECT state FROM robots WHERE origin_id = o.id) AS robots
           FROM origin o JOIN host h ON h.id = o.host_id WHERE o.seeds + o.queued + o.crawled > 0
             AND o.origin LIKE ? ESCAPE '^' AND (? = 0 OR o.failed > 0 OR o.error IS NOT NULL)
           ORDER BY o.priority DESC, o.queued DESC, o.crawled DESC, o.id LIMIT ? OFFSET ?`,
          [likeAnywhere(part), Number(troubled), limit, offset],
        );
        return rows.map((row) => ({ ...row, politeness: politenessOf(row) }));
      }),

    pages: ({ afterId, limit, changedSince, bodies }) =>
      database.read((sql) =>
        pagesWhere(sql, {
          condition: "c.url_id > ? AND coalesce(c.last_changed_at, -1) >= ? ORDER BY c.url_id LIMIT ?",
          rows: [[afterId, changedSince === undefined ? -1 : Math.max(0, Math.ceil(changedSince)), limit]],
          bodies,
        }),
      ),

    page: (url) =>
      database.read(
        async (sql) =>
          (await pagesWhere(sql, { condition: "u.key = ?", rows: [[urlKey(url)]], bodies: true }))[0] ?? null,
      ),

    pagesById: (ids, bodies) =>
      database.read((sql) => pagesWhere(sql, { condition: "c.url_id = ?", rows: singles(ids), bodies })),

    foundOn: (ids) =>
      database.read(async (sql) => {
        const rows = await sql.getEach<{ url: string }>(
          "SELECT url FROM url WHERE id = (SELECT found_on FROM url WHERE id = ?)",
          singles(ids),
        );
        return rows.map((row) => row?.url ?? null);
      }),

    links: (pageId) => database.read((sql) => linksOf(sql, pageId)),

    bodies: (afterId, limit) =>
      database.read(async (sql) => {
        const rows = await sql.all<{ body_id: number }>(
          "SELECT id AS body_id FROM body WHERE id > ? AND pack_id IN (SELECT id FROM pack) ORDER BY id LIMIT ?",
          [afterId, limit],
        );
        return (await withBodies(sql, rows)).flatMap(({ body_id, body }) => (body ? { ...body, id: body_id } : []));
      }),
  };
}
