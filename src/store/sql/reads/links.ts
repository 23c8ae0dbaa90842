import type { FrontierStore } from "../../frontier.js";
import { urlKey } from "../commit/urls.js";
import { type Database, one, singles, type Sql } from "../database.js";
import { unpackIds } from "../link-codec.js";

/** Reads where pages lead: their redirects and their links. */
export function linkReads(database: Database): Pick<FrontierStore, "redirects" | "lowered"> {
  return {
    redirects: (urls) =>
      database.read(async (sql) => {
        const rows = await sql.getEach<{ redirect_to: string | null }>(
          "SELECT c.redirect_to FROM url u JOIN crawled c ON c.url_id = u.id WHERE u.key = ?",
          singles(urls.map(urlKey)),
        );
        return rows.map((row) => row?.redirect_to ?? null);
      }),

    lowered: (limit) =>
      database.read(async (sql) => {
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
  const row = await one<{ targets: Uint8Array }>(sql, "SELECT targets FROM link WHERE url_id = ?", [pageId]);
  const ids = row ? unpackIds(row.targets) : [];
  return (await sql.allEach<{ url: string }>("SELECT url FROM url WHERE id = ?", singles(ids))).map(({ url }) => url);
}
