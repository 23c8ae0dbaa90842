import type { StatsStore } from "../../stats.js";
import { type Database, reads, singles } from "../database.js";
import { COPY_OF } from "../rows.js";
import { idRanges } from "./id-ranges.js";
import { listUrls, REDIRECTED, TROUBLED } from "./url-list.js";

/** A prime, and a step that spreads consecutive ids evenly below it. */
const SLOTS = 1_000_003;
const STEP = 618_037;

const SAMPLED = `SELECT u.url, c.state, c.first_crawled_at AS "firstCrawledAt", c.last_crawled_at AS "lastCrawledAt"`;
/** SQLite reads the left table of a CROSS JOIN first. */
const SAMPLE_OF_ALL = `${SAMPLED} FROM crawled c CROSS JOIN url u WHERE u.id = c.url_id AND (c.url_id * ${STEP}) % ${SLOTS} < ?`;
const SAMPLE_UNDER = `${SAMPLED} FROM url u CROSS JOIN crawled c
  WHERE c.url_id = u.id AND (u.id * ${STEP}) % ${SLOTS} < ? AND u.url >= ? AND u.url < ?`;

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

const CONTENT = `crawled c CROSS JOIN url u CROSS JOIN version v
  WHERE u.id = c.url_id AND v.url_id = c.url_id AND v.number = c.version AND c.presence = 'live' AND c.redirect_to IS NULL
    AND u.role = 'page' AND u.skip IS NULL AND coalesce(c.own_role, 'content') = 'content' AND ${COPY_OF} IS NULL`;

const CONTENT_PAGE = `SELECT u.id, u.origin_id AS "originId", u.url, v.title,
  (SELECT url FROM url WHERE id = u.found_on) AS "foundOn" FROM ${CONTENT} AND c.url_id = ?`;

const TITLES = `SELECT u.id, u.origin_id AS "originId", v.title FROM ${CONTENT}
  AND c.content_type LIKE '%html%' AND c.url_id > ? AND c.url_id <= ? ORDER BY c.url_id`;

/** With its limit, the sort holds no more than that many rows. */
const SLOWEST = `SELECT u.id, u.url, c.response_ms AS "responseMs", c.status, c.content_type AS "contentType",
    c.last_crawled_at AS "lastCrawledAt"
  FROM crawled c CROSS JOIN url u WHERE u.id = c.url_id AND u.role = 'page' AND u.skip IS NULL AND c.response_ms > ?
    AND (c.response_ms < ? OR (c.response_ms = ? AND c.url_id > ?)) ORDER BY c.response_ms DESC, c.url_id LIMIT ?`;

const LIVE_PAGES = "SELECT url_id AS id FROM crawled WHERE presence = 'live' AND url_id > ? ORDER BY url_id LIMIT ?";
const LIVE_PAGES_ON = `SELECT u.id FROM url u CROSS JOIN crawled c
  WHERE c.url_id = u.id AND c.presence = 'live' AND u.origin_id = ? AND u.id > ? ORDER BY u.id LIMIT ?`;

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
          UNION ALL SELECT status FROM crawled WHERE ${REDIRECTED}
        ) troubles GROUP BY status`),
    ),

    mostChanged: reads(database, (sql, { afterId, minor, limit }) =>
      sql.all(MOST_CHANGED, [Number(minor), afterId, Number(minor), limit]),
    ),

    livePages: reads(database, (sql, { originId, afterId, limit }) =>
      originId === undefined
        ? sql.all(LIVE_PAGES, [afterId, limit])
        : sql.all(LIVE_PAGES_ON, [originId, afterId, limit]),
    ),
    contentPages: reads(database, (sql, ids) => sql.allEach(CONTENT_PAGE, singles(ids))),
    async *titles() {
      for await (const range of idRanges(database)) yield await database.read((sql) => sql.all(TITLES, range));
    },
    slowest: reads(database, (sql, { overMs, after, limit }) =>
      sql.all(SLOWEST, [overMs, after.responseMs, after.responseMs, after.id, limit]),
    ),

    urls: reads(database, listUrls),
  };
}
