import type { FrontierStore } from "../../frontier.js";
import { urlKey } from "../commit/urls.js";
import { type Database, reads, scalar, scalars, singles, type Sql } from "../database.js";
import { unpackIds } from "../link-codec.js";

const REDIRECT = "SELECT c.redirect_to FROM url u JOIN crawled c ON c.url_id = u.id WHERE u.key = ?";

/** Reads where pages lead: their redirects and their links. */
export function linkReads(database: Database): Pick<FrontierStore, "redirects" | "lowered"> {
  return {
    redirects: reads(database, (sql, urls) => scalars(sql, REDIRECT, singles(urls.map(urlKey)))),

    lowered: reads(database, async (sql, limit) => {
      const rows = await sql.all<{ id: number; depth: number; redirectTo: string | null }>(
        `SELECT u.id, u.depth, (SELECT redirect_to FROM crawled WHERE url_id = u.id) AS "redirectTo"
         FROM url u WHERE u.id IN (SELECT url_id FROM lowered ORDER BY url_id LIMIT ?)`,
        [limit],
      );
      const pages = [];
      for (const row of rows) pages.push({ ...row, links: await linksOf(sql, row.id) });
      return pages;
    }),
  };
}

export async function linksOf(sql: Sql, pageId: number): Promise<string[]> {
  const targets = await scalar<Uint8Array>(sql, "SELECT targets FROM link WHERE url_id = ?", [pageId]);
  const ids = targets ? unpackIds(targets) : [];
  return (await sql.allEach<{ url: string }>("SELECT url FROM url WHERE id = ?", singles(ids))).map(({ url }) => url);
}
