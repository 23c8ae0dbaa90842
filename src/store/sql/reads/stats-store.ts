import type { StatsStore, UrlStage } from "../../stats.js";
import { type Database, likeAnywhere, reads } from "../database.js";

/** A prime, and a step that spreads consecutive ids evenly below it. */
const SLOTS = 1_000_003;
const STEP = 618_037;

const SAMPLED = `SELECT u.url, c.state, c.first_crawled_at AS "firstCrawledAt", c.last_crawled_at AS "lastCrawledAt"`;
/** SQLite reads the left table of a CROSS JOIN first. */
const SAMPLE_OF_ALL = `${SAMPLED} FROM crawled c CROSS JOIN url u WHERE u.id = c.url_id AND (c.url_id * ${STEP}) % ${SLOTS} < ?`;
const SAMPLE_UNDER = `${SAMPLED} FROM url u CROSS JOIN crawled c
  WHERE c.url_id = u.id AND (u.id * ${STEP}) % ${SLOTS} < ? AND u.url >= ? AND u.url < ?`;

const TROUBLED = "state IN ('missing', 'failed')";

const EDIT = "x.kind = 'changed' AND x.version > 0 AND x.minor <= ?";
/**
 * Adding 0 keeps SQLite to the range of ids, where it would read all of `change_url` for its order. The extra visit in the
 * score puts a long record before a short one.
 */
const MOST_CHANGED = `SELECT u.id, u.url, top.visits, (SELECT count(*) FROM change x WHERE x.url_id = u.id AND ${EDIT}) AS changes
  FROM (
    SELECT c.url_id, c.visits, edited.edits * 1.0 / (c.visits + 1) AS score
    FROM (
      SELECT x.url_id + 0 AS url_id, count(*) AS edits FROM change x WHERE x.id > ? AND ${EDIT}
      GROUP BY x.url_id + 0 HAVING count(*) > 1
    ) edited CROSS JOIN crawled c WHERE c.url_id = edited.url_id AND c.presence = 'live'
    ORDER BY score DESC, c.url_id LIMIT ?
  ) top CROSS JOIN url u WHERE u.id = top.url_id ORDER BY top.score DESC, u.id`;

const crawledWhere = (test: string): [from: string, id: string] => [
  `crawled c CROSS JOIN url u WHERE u.id = c.url_id AND ${test}`,
  "c.url_id",
];

/** For each stage, the rows to read and the id that they come in the order of. Some tests are there for their index. */
const STAGES: Record<UrlStage, [from: string, id: string]> = {
  crawled: crawledWhere("TRUE"),
  ok: crawledWhere("c.state = 'ok'"),
  redirect: crawledWhere("c.redirect_to IS NOT NULL AND c.state = 'redirect'"),
  missing: crawledWhere(`c.${TROUBLED} AND c.state = 'missing'`),
  failed: crawledWhere(`c.${TROUBLED} AND c.state = 'failed'`),
  queued: ["queue q CROSS JOIN url u LEFT JOIN crawled c ON c.url_id = u.id WHERE u.id = q.url_id", "q.url_id"],
  skipped: ["url u LEFT JOIN crawled c ON c.url_id = u.id WHERE u.skip IS NOT NULL", "u.id"],
};

export function statsStore(database: Database): StatsStore {
  return {
    sample: reads(database, (sql, share, prefix) => {
      const slots = Math.ceil(share * SLOTS);
      if (prefix === "") return sql.all(SAMPLE_OF_ALL, [slots]);
      // A stored URL is all ASCII.
      return sql.all(SAMPLE_UNDER, [slots, prefix, `${prefix}\u00ff`]);
    }),

    troubles: reads(database, (sql) =>
      sql.all(`SELECT status, count(*) AS pages FROM (
          SELECT status FROM crawled WHERE ${TROUBLED}
          UNION ALL SELECT status FROM crawled WHERE redirect_to IS NOT NULL AND state = 'redirect'
        ) troubles GROUP BY status`),
    ),

    mostChanged: reads(database, (sql, { afterId, minor, limit }) =>
      sql.all(MOST_CHANGED, [Number(minor), afterId, Number(minor), limit]),
    ),

    urls: reads(database, (sql, { stage, part, afterId, limit }) => {
      const [from, id] = STAGES[stage];
      return sql.all(
        `SELECT u.id, u.url, u.depth, u.skip, c.state, c.status, c.last_crawled_at AS "lastCrawledAt",
           (SELECT title FROM version WHERE url_id = u.id AND number = c.version) AS title
         FROM ${from} AND ${id} > ? AND lower(u.url) LIKE ? ESCAPE '^' ORDER BY ${id} LIMIT ?`,
        [afterId, likeAnywhere(part), limit],
      );
    }),
  };
}
