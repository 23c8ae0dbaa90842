// Makes salvaged rows agree with each other. What is lost is rebuilt from other rows, or left for the next crawl to find.
import { LOST } from "../../../model/page.js";
import { dropUnusedBodies, updatePackUse } from "../../sql/commit/bodies.js";
import { dropVersions } from "../../sql/commit/versions.js";
import { downloadAgain, dropBodies, READ_AGAIN, replaceFirstResponses } from "../../sql/damage.js";
import { one, type Sql } from "../../sql/database.js";
import { enqueueKnown } from "../../sql/frontier/queue.js";
import { mendLinks } from "./mend-links.js";
import { mendRoots } from "./mend-roots.js";

/** The tables whose rows mean nothing without their URL. */
const OF_URL =
  "queue crawled page_copy version first_response link lowered listing checked file file_version shared_edit change outage seed_target";

/**
 * The run of a page whose record is rebuilt. Not 0: a claim that is to leave out no run passes 0, and would miss these
 * pages.
 */
const NO_RUN = -1;
const PAGE_CHANGES = "change x WHERE x.url_id = u.id AND x.version > 0";
const TYPE = `(SELECT lower(headers ->> 'content-type') || ';' FROM version WHERE url_id = u.id ORDER BY number DESC)`;

/** To visit such a page as a new one would overwrite its history, and report it as added. */
const REBUILD_CRAWLED = `INSERT INTO crawled (url_id, origin_id, state, status, content_type, presence, version, visits,
    first_crawled_at, last_crawled_at, last_changed_at, run_id, run_at)
  SELECT u.id, u.origin_id, 'ok', 200, rtrim(substr(${TYPE}, 1, instr(${TYPE}, ';') - 1)),
    coalesce((SELECT CASE WHEN kind IN ('gone', 'moved') THEN kind END FROM ${PAGE_CHANGES} ORDER BY id DESC), 'live'),
    max(h.number), 1, min(h.at), max(h.at), max(h.at), ${NO_RUN}, max(h.at)
  FROM (SELECT url_id, number, at FROM version UNION ALL SELECT url_id, version, at FROM change WHERE version > 0) h
    JOIN url u ON u.id = h.url_id
  WHERE u.role = 'page' AND u.id NOT IN (SELECT url_id FROM crawled) GROUP BY u.id`;

const LACKS_VERSION =
  "version > 0 AND NOT EXISTS (SELECT 1 FROM version WHERE url_id = crawled.url_id AND number = crawled.version)";

/** Pages are told from those of the current run by its id, so none may be given out again. */
const LAST_RUN = `INSERT INTO run (id, started_at, seen_at)
  SELECT run_id, max(at), max(at) FROM (
    SELECT run_id, run_at AS at FROM crawled UNION ALL SELECT run_id, read_at FROM listing UNION ALL SELECT run_id, read_at FROM checked)
  WHERE run_id > (SELECT coalesce(max(id), 0) FROM run) GROUP BY run_id`;

/** A page can look right and yet be an old or a misplaced one. Then only other tables show that rows are lost. */
const SIGNS_OF_LOSS = {
  seed: "origin o WHERE seeds > (SELECT count(*) FROM seed WHERE origin_id = o.id)",
  seed_target: `origin o WHERE seeds = 0 AND queued + crawled > 0 AND id NOT IN (SELECT origin_id FROM seed_target)`,
  url: `(SELECT url_id FROM crawled UNION ALL SELECT url_id FROM queue UNION ALL SELECT url_id FROM listing)
    WHERE url_id NOT IN (SELECT id FROM url)`,
  listing: "url WHERE role = 'listing' AND id NOT IN (SELECT url_id FROM listing)",
  file_version:
    "file WHERE coalesce(etag, last_modified) IS NOT NULL AND url_id NOT IN (SELECT url_id FROM file_version)",
};

/** `damaged` names the tables that may have lost rows, and gains more. Gives the number of crawled pages whose URL is lost. */
export async function mend(sql: Sql, damaged: Set<string>): Promise<number> {
  for (const [table, rows] of Object.entries(SIGNS_OF_LOSS))
    if (await one(sql, `SELECT 1 FROM ${rows} LIMIT 1`)) damaged.add(table);
  await mendRoots(sql, damaged);
  const nameless = await sql.all<{ origin_id: number }>(
    "SELECT origin_id FROM crawled WHERE url_id NOT IN (SELECT id FROM url)",
  );
  // Their origins get a new first pass, so that the pages are not reported as added when they are found again.
  await sql.runEach(
    "UPDATE origin SET baseline = 1, answered_run = NULL WHERE id = ?",
    [...new Set(nameless.map((row) => row.origin_id))].map((id) => [id]),
  );
  for (const table of OF_URL.split(" ")) await sql.run(`DELETE FROM ${table} WHERE url_id NOT IN (SELECT id FROM url)`);
  await sql.run("DELETE FROM page_copy WHERE original_id NOT IN (SELECT id FROM url)");
  await sql.run(LAST_RUN);
  await mendHistory(sql);
  await mendBodies(sql);
  await sql.run(`INSERT INTO file (url_id) SELECT url_id FROM file_version
    UNION SELECT url_id FROM checked WHERE kind IN ('file', 'download') ON CONFLICT DO NOTHING`);
  if (damaged.has("file_version")) await downloadAgain(sql, await sql.all("SELECT url_id AS id FROM file"));
  await mendLinks(sql, damaged);
  await mendQueue(sql);
  return nameless.length;
}

async function mendHistory(sql: Sql): Promise<void> {
  await sql.run("UPDATE crawled SET error_kind = NULL WHERE error IS NULL AND error_kind IS NOT NULL");
  await sql.run(REBUILD_CRAWLED);
  await sql.run(`${READ_AGAIN} WHERE run_id = ${NO_RUN} OR ${LACKS_VERSION}`);
  await sql.run(`INSERT INTO version (url_id, number, at, fingerprint, recipe, digest, headers)
    SELECT url_id, version, coalesce(last_changed_at, first_crawled_at), '', '${LOST}', '', '{}' FROM crawled WHERE ${LACKS_VERSION}`);
  await sql.run(`UPDATE version SET latest_at = at
    WHERE latest_at IS NULL AND (url_id, number) IN (SELECT url_id, number FROM first_response)`);
  await replaceFirstResponses(
    sql,
    await sql.all(`SELECT url_id, number FROM version v WHERE latest_at IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM first_response WHERE url_id = v.url_id AND number = v.number)`),
  );
  const strays = await sql.all<{ url_id: number; number: number }>(
    `SELECT url_id, number FROM version v WHERE number > coalesce((SELECT version FROM crawled WHERE url_id = v.url_id), 0)
     UNION SELECT url_id, number FROM first_response WHERE (url_id, number) NOT IN (SELECT url_id, number FROM version)`,
  );
  await dropVersions(
    sql,
    "url_id = ? AND number = ?",
    strays.map((row) => [row.url_id, row.number]),
  );
}

async function mendBodies(sql: Sql): Promise<void> {
  const ids = async (query: string): Promise<number[]> => (await sql.all<{ id: number }>(query)).map(({ id }) => id);
  await sql.run("DELETE FROM body WHERE pack_id NOT IN (SELECT id FROM pack)");
  await dropBodies(
    sql,
    await ids(`SELECT body_id AS id FROM version WHERE body_id IS NOT NULL
      UNION SELECT body_id FROM first_response WHERE body_id IS NOT NULL EXCEPT SELECT id FROM body`),
  );
  await dropUnusedBodies(
    sql,
    await sql.all(
      "SELECT id AS body_id FROM body EXCEPT SELECT body_id FROM version EXCEPT SELECT body_id FROM first_response",
    ),
  );
  await sql.run("DELETE FROM loose_pack");
  await updatePackUse(sql, await ids("SELECT id FROM pack"));
}

async function mendQueue(sql: Sql): Promise<void> {
  await sql.run(`DELETE FROM queue WHERE url_id IN (SELECT url_id FROM crawled)
    OR (SELECT skip FROM url WHERE id = url_id) IS NOT NULL`);
  await enqueueKnown(
    sql,
    await sql.all(`SELECT id FROM url WHERE role = 'page' AND skip IS NULL
      AND id NOT IN (SELECT url_id FROM queue) AND id NOT IN (SELECT url_id FROM crawled)`),
  );
  await sql.run(`${READ_AGAIN} WHERE rule IS NULL AND (SELECT skip FROM url WHERE id = url_id) IS NULL`);
  await sql.run(`UPDATE origin SET work_at = 0, rest_run = NULL, ranked = 0,
    seeds = (SELECT count(*) FROM seed WHERE origin_id = origin.id),
    queued = (SELECT count(*) FROM queue WHERE origin_id = origin.id),
    crawled = (SELECT count(*) FROM crawled WHERE origin_id = origin.id),
    failed = (SELECT count(*) FROM crawled WHERE origin_id = origin.id AND state = 'failed'),
    skipped = (SELECT count(*) FROM url WHERE origin_id = origin.id AND skip IS NOT NULL)`);
}
