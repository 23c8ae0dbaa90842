import type { RefusalStore, Refusals, RefusingOrigin } from "../../urls.js";
import { type Database, reads, singles } from "../database.js";
import { idRanges } from "./id-ranges.js";

const IS_REFUSAL =
  "(r.error_kind IN ('blocked', 'sign-in') OR (r.error_kind = 'http' AND r.status IN (403, 429, 503)))";
/** The kinds of check that the crawl still makes. */
const IS_WANTED = "kind IN ('external', 'asset', 'download', 'file')";
const ROOT = `coalesce((SELECT url_id FROM seed WHERE url_id = r.url_id), (SELECT url_id FROM seed_target WHERE url_id = r.url_id))`;

/** The URLs of one origin are read together, so that a site which refuses them all gives one row. */
const refusalsIn = (table: string, condition: string, since: string, root: string): string => `
  SELECT g."originId", g.kind, g.status, g.urls, g."inLastRun", g.since, u.url AS example, x.error,
    CASE WHEN g.root IS NULL THEN 0 ELSE 1 END AS "hasRoot"
  FROM (SELECT r.origin_id AS "originId", r.error_kind AS kind, r.status, count(*) AS urls,
      count(CASE WHEN r.run_id >= o.error_run THEN 1 END) AS "inLastRun",
      ${since} AS since, ${root} AS root, min(r.url_id) AS earliest
    FROM ${table} r JOIN origin o ON o.id = r.origin_id
    WHERE ${condition} AND ${IS_REFUSAL} AND r.url_id > ? AND r.url_id <= ? GROUP BY r.origin_id, r.error_kind, r.status) g
  JOIN url u ON u.id = coalesce(g.root, g.earliest) JOIN ${table} x ON x.url_id = u.id ORDER BY u.id`;

// The first condition is that of an index. A page without a rule is no longer crawled.
const OF_PAGES = refusalsIn(
  "crawled",
  "r.state IN ('missing', 'failed') AND r.rule IS NOT NULL",
  "min(r.failing_since)",
  `min(CASE WHEN r.error_kind = 'sign-in' THEN ${ROOT} END)`,
);
const OF_CHECKS = refusalsIn("checked", `r.${IS_WANTED}`, "CAST(NULL AS BIGINT)", "CAST(NULL AS BIGINT)");

const forbiddenIn = (roots: string): string => `(SELECT u.url FROM ${roots} s JOIN url u ON u.id = s.url_id
  WHERE s.origin_id = o.id AND u.skip = 'robots' ORDER BY s.url_id LIMIT 1)`;
/** The first condition is that of an index. */
const FORBIDDEN = "FROM url WHERE origin_id = o.id AND skip IN ('robots', 'private-address')";
const FORBIDDEN_ROOT = `CASE WHEN EXISTS (SELECT 1 ${FORBIDDEN})
  THEN coalesce(${forbiddenIn("seed")}, ${forbiddenIn("seed_target")}) END`;
const IS_LEFT = "o.error_kind IN ('blocked', 'sign-in', 'busy', 'robots')";

const SUSPECTS = `SELECT o.id FROM origin o WHERE ${IS_LEFT} OR (o.skipped > 0 AND ${FORBIDDEN_ROOT} IS NOT NULL)`;

const ORIGIN = `SELECT o.id, o.origin, o.seeds, o.queued, o.crawled, o.error, o.error_kind AS "errorKind",
    o.failing_since AS "failingSince", ${FORBIDDEN_ROOT} AS "forbiddenRoot", (SELECT count(*) ${FORBIDDEN}) AS forbidden,
    (SELECT count(*) FROM checked WHERE origin_id = o.id AND ${IS_WANTED} AND read_at > 0) AS checked,
    CASE WHEN ${IS_LEFT} THEN o.queued
      + (SELECT count(*) FROM crawled WHERE origin_id = o.id AND rule IS NOT NULL AND run_id < coalesce(o.error_run, run_id + 1))
      + (SELECT count(*) FROM checked WHERE origin_id = o.id AND ${IS_WANTED} AND run_id < coalesce(o.error_run, run_id + 1))
      ELSE 0 END AS unreached,
    CASE WHEN ${IS_LEFT} THEN (SELECT url FROM url WHERE id = coalesce(
      (SELECT url_id FROM queue WHERE origin_id = o.id ORDER BY place, url_id LIMIT 1),
      (SELECT url_id FROM crawled WHERE origin_id = o.id AND rule IS NOT NULL ORDER BY rule, run_at LIMIT 1),
      (SELECT url_id FROM checked WHERE origin_id = o.id AND ${IS_WANTED} ORDER BY kind, read_at LIMIT 1),
      (SELECT min(url_id) FROM seed WHERE origin_id = o.id))) END AS waiting
  FROM origin o WHERE o.id = ?`;

export function refusalStore(database: Database): RefusalStore {
  return {
    async *all() {
      for await (const range of idRanges(database)) {
        yield await database.read(async (sql) => {
          const of = async (query: string, isCheck: boolean): Promise<Refusals[]> =>
            (await sql.all<Refusals>(query, range)).map((row) => ({
              ...row,
              isCheck,
              hasRoot: Number(row.hasRoot) > 0,
            }));
          return [...(await of(OF_PAGES, false)), ...(await of(OF_CHECKS, true))];
        });
      }
    },
    suspects: reads(database, async (sql) => (await sql.all<{ id: number }>(SUSPECTS)).map(({ id }) => id)),
    origins: reads(database, (sql, ids) => sql.allEach<RefusingOrigin>(ORIGIN, singles(ids))),
  };
}
