import type { Batch } from "../../batch.js";
import { type Sql, upsert } from "../database.js";

/** Stores what a batch holds about whole sites: politeness, trap families, notes, robots.txt and cookies. */
export async function recordSiteState(sql: Sql, { politenessByHost, cookies, ...batch }: Batch): Promise<void> {
  // Of several rows for one family, the last holds.
  const families = [...new Map(batch.families.map((row) => [`${row.originId} ${row.family.shape}`, row])).values()];
  await sql.runEach(
    "UPDATE host SET paced_at = ?, wait_ms = ?, asked = ?, backoff_ms = ? WHERE id = ?",
    politenessByHost.map(({ hostId, politeness: p }) => [p.pacedAt, p.waitMs, Number(p.asked), p.backoffMs, hostId]),
  );
  await sql.runEach(
    "DELETE FROM family WHERE origin_id = ? AND shape = ?",
    families.map(({ originId, family }) => [originId, family.shape]),
  );
  await sql.runEach(
    "INSERT INTO family (origin_id, shape, dry, numbered, from_depth, marks) VALUES (?, ?, ?, ?, ?, ?)",
    families
      .filter(({ family }) => family.dry + family.numbered > 0)
      .map(({ originId, family: f }) => [originId, f.shape, f.dry, f.numbered, f.fromDepth, JSON.stringify(f.marks)]),
  );
  await sql.runEach(
    upsert("site_note", "origin_id", ["doubted_until", "notes"]),
    batch.notes.map(({ originId, doubtedUntil, notes }) => [originId, doubtedUntil, notes]),
  );
  await sql.runEach(
    upsert("robots", "origin_id", ["read_at", "state", "body"]),
    batch.robots.map(({ originId, robots: { readAt, state, body } }) => [originId, readAt, state, body]),
  );
  await sql.runEach(
    upsert("cookie_jar", "domain", ["cookies"]),
    // Workers share jars, and take them in one order so as not to deadlock.
    cookies
      .toSorted((a, b) => Number(a.domain > b.domain) - Number(a.domain < b.domain))
      .map((jar) => [jar.domain, jar.cookies]),
  );
}
