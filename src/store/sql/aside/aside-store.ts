import type { AsideStore, Holdings } from "../../aside.js";
import { byId, count, type Database, reads, writes } from "../database.js";
import { finishForgetting, forget } from "./forget.js";
import { IS_OF_PAGE } from "./notices.js";
import { restoreForgotten, restoreVariants } from "./restore.js";
import { merge, relink } from "./variants.js";

/** A sitemap or an asset has no other reason to be skipped than that it is forgotten. */
const IS_ASIDE = "role IN ('forgotten', 'variant') OR (role <> 'page' AND skip IS NOT NULL)";
const WHICH = { all: "TRUE", aside: IS_ASIDE, queries: `${IS_ASIDE} OR (role = 'page' AND url LIKE ?)` };

const HOLDINGS = `SELECT (SELECT count(*) FROM crawled WHERE url_id = u.id) AS pages,
    (SELECT count(*) FROM version WHERE url_id = u.id) AS versions, (SELECT count(*) FROM seed WHERE url_id = u.id) AS seeds
  FROM url u WHERE u.id = ?`;

export function asideStore(database: Database): AsideStore {
  return {
    lastUrlId: reads(database, (sql) => count(sql, "SELECT max(id) FROM url")),

    urls: reads(database, (sql, afterId, lastId, which) =>
      sql.all(`SELECT id, url, role, skip FROM url WHERE id > ? AND id <= ? AND (${WHICH[which]}) ORDER BY id`, [
        afterId,
        lastId,
        ...(which === "queries" ? ["%?%"] : []),
      ]),
    ),

    holdings: reads(database, async (sql, urls) => {
      const rows = await sql.allEach<Holdings>(HOLDINGS, byId(urls));
      const sum = (name: keyof Holdings): number => rows.reduce((total, row) => total + row[name], 0);
      return { pages: sum("pages"), versions: sum("versions"), seeds: sum("seeds") };
    }),

    forget: writes(database, forget),
    finishForgetting: writes(database, finishForgetting),
    merge: writes(database, merge),
    relink: writes(database, relink),

    restore: writes(database, async (sql, urls) => {
      await restoreVariants(
        sql,
        urls.filter(({ role }) => role === "variant"),
      );
      await restoreForgotten(
        sql,
        urls.filter(({ role }) => role !== "variant"),
      );
    }),

    hasRemovals: reads(
      database,
      async (sql, afterId) =>
        (await count(sql, `SELECT 1 FROM change x WHERE id > ? AND version = 0 AND ${IS_OF_PAGE} LIMIT 1`, [afterId])) >
        0,
    ),
  };
}
