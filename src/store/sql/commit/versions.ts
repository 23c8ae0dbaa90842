import type { Content } from "../../../model/page.js";
import type { Visit } from "../../batch.js";
import type { Sql } from "../database.js";
import { dropUnusedBodies, saveBodies } from "./bodies.js";

const SAVE_VERSION = `
  INSERT INTO version
    (url_id, number, at, title, description, language, canonical, fields, fingerprint, recipe, digest, headers, body_id)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM body WHERE hash = ?))
  ON CONFLICT (url_id, number) DO UPDATE SET title = excluded.title, description = excluded.description,
    language = excluded.language, canonical = excluded.canonical, fields = excluded.fields, fingerprint = excluded.fingerprint,
    recipe = excluded.recipe, digest = excluded.digest, headers = excluded.headers, body_id = excluded.body_id`;

interface Replaced {
  id: number;
  at: number;
  fingerprint: string;
  body_id: number | null;
}

/** Stores what these visits have read, as a new version or in place of one that said the same. */
export async function saveVersions(sql: Sql, visits: readonly Visit[], keep: number): Promise<void> {
  const read = visits.filter((visit): visit is Visit & { content: Content } => visit.content !== null);
  const again = read.filter(({ crawled, formerVersion }) => crawled.version === formerVersion);
  const olds = await sql.getEach<Replaced>(
    "SELECT id, at, fingerprint, body_id FROM version WHERE url_id = ? AND number = ?",
    again.map(({ id, crawled }) => [id, crawled.version]),
  );
  const replaced = new Map(again.map(({ id }, index) => [id, olds[index]]));
  // A row whose words have changed takes a new id, by which the search index learns of it.
  await sql.runEach(
    "DELETE FROM version WHERE id = ?",
    again.flatMap(({ id, content }) => {
      const old = replaced.get(id);
      return old && (old.fingerprint !== content.fingerprint || old.body_id === null) ? [[old.id]] : [];
    }),
  );
  await saveBodies(
    sql,
    read.flatMap(({ content }) => content.body ?? []),
  );
  await sql.runEach(
    SAVE_VERSION,
    read.map(({ id, crawled, content: c }) => {
      const at = replaced.get(id)?.at ?? crawled.lastCrawledAt;
      const metadata = [c.title, c.description, c.language, c.canonical, c.fields];
      const response = [c.fingerprint, c.extraction, c.digest, c.headers, c.body?.hash ?? null];
      return [id, crawled.version, at, ...metadata, ...response];
    }),
  );
  const dropped = await sql.allEach<{ body_id: number | null }>(
    "DELETE FROM version WHERE url_id = ? AND number <= ? RETURNING body_id",
    read.flatMap(({ id, crawled: { version }, formerVersion }) =>
      version > Math.max(keep, formerVersion) ? [[id, version - keep]] : [],
    ),
  );
  await dropUnusedBodies(sql, [...olds.flatMap((old) => old ?? []), ...dropped]);
}
