import type { LinkGraph, PageLinks, StoredRedirect } from "../../urls.js";
import { urlKey } from "../commit/urls.js";
import { type Database, reads, scalars, singles } from "../database.js";
import { unpackIds } from "../link-codec.js";
import { latestToken, loggedAfter } from "../link-log.js";
import { firstRows } from "./id-ranges.js";

interface LinkRow {
  id: number;
  targets: Uint8Array;
  assets: Uint8Array | null;
}

const LINKS = "l.url_id AS id, l.targets, l.assets";
/** Of a page that is live, or of a style sheet that a page uses. */
const IS_LIVE = `coalesce((SELECT 1 FROM crawled WHERE url_id = l.url_id AND presence = 'live'),
  (SELECT 1 FROM file WHERE url_id = l.url_id AND unused_at IS NULL)) = 1`;

const SHEETS = `SELECT f.url_id AS id, f.asked_at AS "askedAt", f.unused_at AS "unusedAt" FROM file f
  WHERE EXISTS (SELECT 1 FROM link WHERE url_id = f.url_id) ORDER BY f.url_id`;

const ROOTS = `SELECT u.id, u.url, u.role FROM url u
  WHERE u.id IN (SELECT url_id FROM seed UNION SELECT url_id FROM seed_target) ORDER BY u.id`;

const redirectsIn = (table: string, condition: string): string => `SELECT r.url_id AS id, u.url, r.redirect_to AS "to",
    (SELECT 1 FROM seed WHERE url_id = r.url_id) AS "isSeed",
    CASE WHEN r.error IS NOT NULL OR (SELECT error FROM origin WHERE id = r.origin_id) IS NOT NULL THEN 1 END AS "hasError"
  FROM ${table} r JOIN url u ON u.id = r.url_id
  WHERE r.redirect_to IS NOT NULL AND ${condition} AND r.url_id > ? AND r.url_id <= ?`;
/** Of a URL that has been both a page and a check, the check counts. */
const REDIRECTS = `${redirectsIn("crawled", "NOT EXISTS (SELECT 1 FROM checked WHERE url_id = r.url_id AND read_at > 0)")}
  UNION ALL ${redirectsIn("checked", "r.read_at > 0")} ORDER BY 1 LIMIT ?`;

function linksOf({ id, targets, assets }: LinkRow): PageLinks {
  return { id, targets: unpackIds(targets).concat(assets ? unpackIds(assets) : []) };
}

export function linkGraph(database: Database): LinkGraph {
  return {
    position: reads(database, async (sql) => ({
      token: await latestToken(sql),
      sheets: await sql.all(SHEETS),
    })),
    changedAfter: reads(database, loggedAfter),

    stored: reads(database, async (sql, afterId, limit) => {
      const query = `SELECT ${LINKS} FROM link l WHERE l.url_id > ? ORDER BY l.url_id LIMIT ?`;
      return (await sql.all<LinkRow>(query, [afterId, limit])).map(linksOf);
    }),

    storedOf: reads(database, async (sql, ids) =>
      (await sql.allEach<LinkRow>(`SELECT ${LINKS} FROM link l WHERE l.url_id = ?`, singles(ids))).map(linksOf),
    ),

    liveOf: reads(database, async (sql, ids) => {
      const query = `SELECT ${LINKS}, u.url FROM link l JOIN url u ON u.id = l.url_id WHERE l.url_id = ? AND ${IS_LIVE}`;
      const rows = await sql.allEach<LinkRow & { url: string }>(query, singles(ids));
      return rows.map((row) => ({ ...linksOf(row), url: row.url }));
    }),

    redirects: (afterId, limit) =>
      firstRows(database, afterId, limit, async (sql, range, most) => {
        const rows = await sql.all<StoredRedirect>(REDIRECTS, [...range, ...range, most]);
        for (const row of rows) for (const flag of ["isSeed", "hasError"] as const) row[flag] = Number(row[flag]) > 0;
        return rows;
      }),

    roots: reads(database, (sql) => sql.all(ROOTS)),

    idsOf: reads(database, (sql, urls) =>
      scalars<number>(sql, "SELECT id FROM url WHERE key = ? AND role <> 'variant'", singles(urls.map(urlKey))),
    ),
  };
}
