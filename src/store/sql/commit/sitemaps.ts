import { LIMITS } from "../../../model/limits.js";
import type { Batch, Committed } from "../../batch.js";
import { byId, singles, type Sql, sure } from "../database.js";
import { applyPlacements } from "../frontier/queue.js";
import { noteWork } from "./found.js";
import { internUrls } from "./urls.js";

/** Adds the sitemaps and feeds that were announced, and records those that were read. */
export async function recordSitemaps(sql: Sql, batch: Batch, result: Committed): Promise<void> {
  const sitemaps = [...new Map(batch.sitemaps.map((sitemap) => [sitemap.url, sitemap])).values()];
  const rows = await internUrls(sql, sitemaps, "listing");
  // A URL that has proved to be a page stays one, whatever a site calls it.
  const added = await sql.countEach(
    `INSERT INTO listing (url_id, origin_id, source, owner, nesting)
     SELECT id, origin_id, CASE WHEN EXISTS (SELECT 1 FROM seed WHERE url_id = url.id) THEN 'seed' ELSE ? END, ?, ? FROM url
     WHERE id = ? AND NOT EXISTS (SELECT 1 FROM crawled WHERE url_id = url.id AND content_type LIKE '%html%')
       AND (? = 0 OR (SELECT count(*) FROM listing WHERE origin_id = url.origin_id AND source = 'feed') < ${LIMITS.feedsPerOrigin})
     ON CONFLICT DO NOTHING`,
    sitemaps.map((s, index) => [s.source, s.owner, s.nesting, sure(rows[index]).id, Number(s.source === "feed")]),
  );
  const joined = rows.filter((_, index) => added[index] === 1);
  for (const row of joined) noteWork(result, row.origin_id, true);
  const formerPages = byId(joined.filter((row) => row.role !== "listing"));
  await sql.runEach("DELETE FROM crawled WHERE url_id = ? AND version = 0", formerPages);
  await sql.runEach(
    "UPDATE url SET role = 'listing', skip = NULL WHERE id = ? AND NOT EXISTS (SELECT 1 FROM crawled WHERE url_id = url.id)",
    formerPages,
  );
  await sql.runEach("DELETE FROM queue WHERE url_id = ?", formerPages);

  await sql.runEach(
    `UPDATE listing SET read_at = ?, run_id = ?, etag = ?, last_modified = ?, entries = coalesce(?, entries), error = ?
     WHERE url_id = ?`,
    batch.sitemapReads.flatMap(({ id, at, etag, lastModified, status }) =>
      status ? [[at, batch.runId, etag, lastModified, status.entries, status.error, id]] : [],
    ),
  );
  await turnIntoPages(sql, batch, result);
}

async function turnIntoPages(sql: Sql, batch: Batch, result: Committed): Promise<void> {
  const ids = batch.sitemapReads.filter(({ status }) => status === null).map(({ id }) => id);
  await sql.runEach("DELETE FROM listing WHERE url_id = ?", singles(ids));
  await sql.runEach(
    `UPDATE url SET role = 'page', depth = CASE
       WHEN depth > 0 OR EXISTS (SELECT 1 FROM seed WHERE url_id = url.id) THEN depth
       ELSE 1 + coalesce((SELECT parent.depth FROM url parent WHERE parent.id = url.found_on), 0) END
     WHERE id = ?`,
    singles(ids),
  );
  const placements = ids.map((id) => ({ id, skip: null, rule: null }));
  for (const originId of await applyPlacements(sql, placements)) noteWork(result, originId, false);
}
