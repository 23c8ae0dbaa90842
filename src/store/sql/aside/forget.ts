import { dropVersions } from "../commit/versions.js";
import { byId, type Sql, sure } from "../database.js";
import { dropFiles } from "../files/versions.js";
import { ADD_CHANGE, holdersOf, isFor } from "./notices.js";

/** Put before a sitemap's source or a check's kind. No claim asks for that, and the row keeps a new one from being added. */
export const PARKED = "forgotten ";

export async function forget(sql: Sql, urls: readonly { id: number }[], at: number): Promise<void> {
  const ids = byId(urls);
  const told = await sql.getEach("SELECT 1 FROM change WHERE url_id = ? AND version > 0 LIMIT 1", ids);
  const pages = urls.filter((_, index) => told[index]);
  const holders = await holdersOf(sql, pages);
  // A `gone` is added even if no cursor had the page. A mirror removes its file by that, and it keeps the highest id of
  // a change in use, so that a copy of the crawl does not hand that id out again.
  await sql.runEach(
    ADD_CHANGE,
    pages.map(({ id }, index) => [id, "gone", at, 0, 0, sure(holders[index])]),
  );
  await sql.runEach("DELETE FROM change WHERE url_id = ? AND (version > 0 OR kind = 'sitewide')", ids);
  await dropVersions(sql, "url_id = ?", ids);
  await dropFiles(sql, urls);
  await sql.runEach(
    "UPDATE file SET unused_at = ? WHERE url_id = ?",
    urls.map(({ id }) => [at, id]),
  );
  for (const table of ["crawled", "queue", "link", "lowered", "page_copy", "shared_edit"]) {
    await sql.runEach(`DELETE FROM ${table} WHERE url_id = ?`, ids);
  }
  await sql.runEach(
    "UPDATE url SET skip = 'excluded', role = CASE WHEN role = 'page' THEN 'forgotten' ELSE role END WHERE id = ?",
    ids,
  );
  await sql.runEach(
    `UPDATE listing SET source = '${PARKED}' || source, read_at = 0, etag = NULL, last_modified = NULL, entries = NULL,
       error = NULL WHERE url_id = ? AND source NOT LIKE '${PARKED}%'`,
    ids,
  );
  await sql.runEach(
    `UPDATE checked SET kind = '${PARKED}' || kind, read_at = 0, status = NULL, redirect_to = NULL, error = NULL,
       error_kind = NULL WHERE url_id = ? AND kind NOT LIKE '${PARKED}%'`,
    ids,
  );
}

const EMPTIED = `SELECT o.id, h.domain FROM origin o JOIN host h ON h.id = o.host_id
  WHERE o.queued + o.crawled = 0 AND o.skipped > 0
    AND EXISTS (SELECT 1 FROM url WHERE origin_id = o.id AND role = 'forgotten')
    AND NOT EXISTS (SELECT 1 FROM url WHERE origin_id = o.id AND skip IN ('robots', 'private-address'))`;

export async function finishForgetting(sql: Sql): Promise<void> {
  const origins = await sql.all<{ id: number; domain: string }>(EMPTIED);
  for (const table of ["robots", "site_note", "family"]) {
    await sql.runEach(`DELETE FROM ${table} WHERE origin_id = ?`, byId(origins));
  }
  await sql.runEach(
    "UPDATE origin SET error = NULL, error_kind = NULL, failing_since = NULL WHERE id = ?",
    byId(origins),
  );
  await sql.runEach(
    `DELETE FROM cookie_jar WHERE domain = ? AND NOT EXISTS (
       SELECT 1 FROM host h JOIN origin o ON o.host_id = h.id WHERE h.domain = cookie_jar.domain AND o.queued + o.crawled > 0)`,
    origins.map(({ domain }) => [domain]),
  );
  // Moves each cursor past the changes that are not meant for it, or --on-change would be run with nothing to read.
  await sql.run(`UPDATE change_cursor SET change_id = (SELECT max(id) FROM change)
    WHERE change_id < (SELECT max(id) FROM change)
      AND NOT EXISTS (SELECT 1 FROM change x WHERE x.id > change_cursor.change_id AND ${isFor("change_cursor.name")})`);
}
