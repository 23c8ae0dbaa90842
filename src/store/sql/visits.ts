import type { Batch, Committed, Visit } from "../batch.js";
import { dropUnusedBodies, saveBodies } from "./bodies.js";
import { type Sql, singles, sure } from "./database.js";
import { packIds } from "./link-codec.js";

const CRAWLED_COLUMNS = [
  "state",
  "status",
  "content_type",
  "redirect_to",
  "error",
  "etag",
  "last_modified",
  "presence",
  "version",
  "capture",
  "visits",
  "first_crawled_at",
  "last_crawled_at",
  "last_changed_at",
  "run_id",
  "run_at",
  "rule",
];

const SAVE_CRAWLED = `
  INSERT INTO crawled (url_id, origin_id, ${CRAWLED_COLUMNS.join(", ")})
  VALUES (?, ?, ${CRAWLED_COLUMNS.map(() => "?").join(", ")})
  ON CONFLICT (url_id) DO UPDATE SET laps = 0, ${CRAWLED_COLUMNS.map((name) => `${name} = excluded.${name}`).join(", ")}`;

const SAVE_VERSION = `
  INSERT INTO version
    (url_id, number, at, title, description, language, canonical, fields, fingerprint, recipe, digest, headers, body_id)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM body WHERE hash = ?))
  ON CONFLICT (url_id, number) DO UPDATE SET title = excluded.title, description = excluded.description,
    language = excluded.language, canonical = excluded.canonical, fields = excluded.fields, fingerprint = excluded.fingerprint,
    recipe = excluded.recipe, digest = excluded.digest, headers = excluded.headers, body_id = excluded.body_id`;

/** Stores each visit with its content, links and change, and takes its page out of the queue. */
export async function recordVisits(sql: Sql, batch: Batch, result: Committed): Promise<void> {
  const stored = await sql.getEach<{ depth: number; visits: number | null }>(
    "SELECT u.depth, c.visits FROM url u LEFT JOIN crawled c ON c.url_id = u.id WHERE u.id = ?",
    singles(batch.visits.map(({ id }) => id)),
  );
  const visits = batch.visits.filter((visit, index) => visit.crawled.visits > (stored[index]?.visits ?? 0));
  // A shorter route may have turned up while the page was being fetched.
  const lowered = batch.visits.filter((visit, index) => sure(stored[index]).depth < visit.depth);
  await sql.runEach(
    "INSERT INTO lowered (url_id) VALUES (?) ON CONFLICT DO NOTHING",
    singles(lowered.map(({ id }) => id)),
  );
  result.lowered ||= lowered.length > 0;

  await sql.runEach(
    "DELETE FROM queue WHERE url_id = ?",
    singles(visits.filter(({ crawled }) => crawled.visits === 1).map(({ id }) => id)),
  );
  await sql.runEach(
    SAVE_CRAWLED,
    visits.map(({ id, originId, crawled: c }) => [
      id,
      originId,
      c.state,
      c.status,
      c.contentType,
      c.redirectTo,
      c.error,
      c.etag,
      c.lastModified,
      c.presence,
      c.version,
      c.capture,
      c.visits,
      c.firstCrawledAt,
      c.lastCrawledAt,
      c.lastChangedAt,
      batch.runId,
      c.runAt,
      c.rule,
    ]),
  );
  await saveVersions(sql, visits);
  await saveLinks(sql, visits, new Map(batch.found.map(({ url }, index) => [url, sure(result.found[index]).id])));
  await sql.runEach(
    `INSERT INTO change (url_id, kind, at, version, moved_to, baseline)
     VALUES (?, ?, ?, ?, ?, ? * (SELECT baseline FROM origin WHERE id = ?))`,
    visits
      .filter(({ change }) => change !== null)
      .map(({ id, originId, change, crawled }) => [
        id,
        change,
        crawled.lastCrawledAt,
        crawled.version,
        change === "moved" ? crawled.redirectTo : null,
        Number(change === "added"),
        originId,
      ]),
  );
}

async function saveVersions(sql: Sql, visits: readonly Visit[]): Promise<void> {
  const read = visits.flatMap(({ id, crawled, content }) => (content ? { id, crawled, content } : []));
  const replaced = await sql.allEach<{ body_id: number }>(
    "SELECT body_id FROM version WHERE url_id = ? AND number = ? AND body_id IS NOT NULL",
    read.filter(({ crawled }) => crawled.visits > 1).map(({ id, crawled }) => [id, crawled.version]),
  );
  await saveBodies(
    sql,
    read.flatMap(({ content }) => content.body ?? []),
  );
  await sql.runEach(
    SAVE_VERSION,
    read.map(({ id, crawled, content: c }) => [
      id,
      crawled.version,
      crawled.lastCrawledAt,
      c.title,
      c.description,
      c.language,
      c.canonical,
      c.fields,
      c.fingerprint,
      c.recipe,
      c.digest,
      c.headers,
      c.body?.hash ?? null,
    ]),
  );
  await dropUnusedBodies(sql, replaced);
}

async function saveLinks(sql: Sql, visits: readonly Visit[], ids: ReadonlyMap<string, number>): Promise<void> {
  await sql.runEach(
    "INSERT INTO link (url_id, targets) VALUES (?, ?) ON CONFLICT (url_id) DO UPDATE SET targets = excluded.targets",
    visits.flatMap(({ id, links }) =>
      links ? [[id, packIds(links.map((link) => (typeof link === "number" ? link : sure(ids.get(link)))))]] : [],
    ),
  );
}
