import { groupBy } from "../../../model/group-by.js";
import { CLEARS_NOTHING } from "../../../model/link-marks.js";
import type { Presence, SkipReason } from "../../../model/page.js";
import type { Variant } from "../../aside.js";
import { addExternalChecks } from "../commit/checks.js";
import { internUrls, urlKey, type UrlRow, wakeOrigins } from "../commit/urls.js";
import { byId, scalars, singles, type Sql, sure } from "../database.js";
import { applyPlacements, MARK_LOWERED, markUrls } from "../frontier/queue.js";
import { packIds, unpackIds } from "../link-codec.js";
import { logLinks } from "../link-log.js";
import { raiseScopeVersion } from "../meta.js";
import { ADD_CHANGE, holdersOf } from "./notices.js";

interface Facts extends Variant {
  depth: number;
  foundOn: number | null;
  hops: number;
  skip: SkipReason | null;
  marks: number;
  /** Null unless it is crawled. */
  version: number | null;
  presence: Presence | null;
  /** Null unless it is queued. */
  doubtful: number | null;
}

/** A plain URL, and those that give way to it. */
interface Merger {
  row: UrlRow;
  variants: Facts[];
  /** The variant with the shortest route from a seed. */
  nearest: Facts;
}

const FACTS = `SELECT u.depth, u.found_on AS "foundOn", u.hops, u.skip, u.marks, c.version, c.presence, q.doubtful
  FROM url u LEFT JOIN crawled c ON c.url_id = u.id LEFT JOIN queue q ON q.url_id = u.id WHERE u.id = ? AND u.role = 'page'`;

export async function merge(sql: Sql, given: readonly Variant[], at: number): Promise<void> {
  const stored = await sql.getEach<Omit<Facts, keyof Variant>>(FACTS, byId(given));
  const variants = given.flatMap((variant, index) => (stored[index] ? { ...variant, ...stored[index] } : []));
  const groups = [...groupBy(variants, ({ plain }) => plain).values()];
  const nearest = groups.map((group) => group.reduce((best, other) => (other.depth < best.depth ? other : best)));
  const rows = await internUrls(
    sql,
    nearest.map((variant) => ({ ...variant, url: variant.plain })),
    "page",
  );
  const mergers = groups.map((variants, n) => ({ variants, row: sure(rows[n]), nearest: sure(nearest[n]) }));
  await passOnRecords(sql, mergers, at);
  await passOnRoots(sql, mergers);
  await passOnPlaces(sql, mergers);
  const ids = byId(variants);
  await sql.runEach("DELETE FROM crawled WHERE url_id = ? AND version = 0", ids);
  await sql.runEach("DELETE FROM checked WHERE url_id = ? AND kind = 'external'", ids);
  for (const table of ["link", "lowered", "page_copy"]) await sql.runEach(`DELETE FROM ${table} WHERE url_id = ?`, ids);
  await logLinks(
    sql,
    [...variants, ...rows].map(({ id }) => id),
  );
  await applyPlacements(
    sql,
    variants.map(({ id }) => ({ id, skip: "excluded", rule: null })),
  );
  await sql.runEach("UPDATE url SET role = 'variant' WHERE id = ?", ids);
}

/** Each variant that is live moves. One hands its record to a plain URL that has no content, and the others keep theirs. */
async function passOnRecords(sql: Sql, mergers: readonly Merger[], at: number): Promise<void> {
  const versions = await scalars<number>(
    sql,
    "SELECT version FROM crawled WHERE url_id = ?",
    byId(mergers.map(({ row }) => row)),
  );
  const moves = mergers.flatMap(({ row, variants }, n) => {
    const isVacant = !versions[n] && (row.role === "page" || row.role === "asset");
    const live = variants.filter(({ presence }) => presence === "live");
    return live.map((variant, index) => ({ ...variant, to: row.id, handsOver: isVacant && index === 0 }));
  });
  const handed = moves.filter(({ handsOver }) => handsOver);
  const holders = await holdersOf(sql, handed);
  const heirs = singles(handed.map(({ to }) => to));
  for (const table of ["crawled", "queue", "link"]) await sql.runEach(`DELETE FROM ${table} WHERE url_id = ?`, heirs);
  const pairs = handed.map(({ id, to }) => [to, id]);
  for (const table of ["crawled", "version", "first_response", "link"]) {
    await sql.runEach(`UPDATE ${table} SET url_id = ? WHERE url_id = ?`, pairs);
  }
  await sql.runEach("UPDATE change SET url_id = ? WHERE url_id = ? AND version > 0", pairs);
  // An ETag or a date of modification holds only for the URL that gave it.
  await sql.runEach("UPDATE crawled SET etag = NULL, last_modified = NULL WHERE url_id = ?", heirs);
  await sql.runEach("UPDATE crawled SET presence = 'moved' WHERE url_id = ?", byId(moves));
  await sql.runEach(ADD_CHANGE, [
    ...moves.map(({ id, plain, version, handsOver }) => {
      const number = handsOver ? 0 : version;
      return [id, "moved", at, number, number, plain];
    }),
    // The plain URL is new only to the cursors that had its history under the other name.
    ...handed.flatMap(({ to, version }, n) =>
      holders[n] === "," ? [] : [[to, "added", at, version, 0, sure(holders[n])]],
    ),
  ]);
}

/** A seed stays a seed, with its settings, and so does the target of its redirect. */
async function passOnRoots(sql: Sql, mergers: readonly Merger[]): Promise<void> {
  const roots = mergers.flatMap(({ row, variants }) =>
    variants.filter(({ depth }) => depth === 0).map(({ id, plain }) => ({ id, plain, to: row.id })),
  );
  if (roots.length === 0) return;
  await sql.runEach(
    `INSERT INTO seed (url_id, url, origin_id, priority, every_ms, source, edition, added_at, name)
     SELECT ?, ?, origin_id, priority, every_ms, source, edition, added_at, name FROM seed WHERE url_id = ?
     ON CONFLICT (url_id) DO UPDATE SET priority = coalesce(seed.priority, excluded.priority),
       every_ms = coalesce(seed.every_ms, excluded.every_ms), name = coalesce(seed.name, excluded.name)`,
    roots.map(({ id, plain, to }) => [to, plain, id]),
  );
  const pairs = roots.map(({ id, to }) => [to, id]);
  await sql.runEach("UPDATE seed_target SET seed_id = ? WHERE seed_id = ?", pairs);
  await sql.runEach(
    `INSERT INTO seed_target (url_id, origin_id, seed_id) SELECT ?, origin_id, seed_id FROM seed_target WHERE url_id = ?
     ON CONFLICT DO NOTHING`,
    pairs,
  );
  for (const table of ["seed", "seed_target"]) await sql.runEach(`DELETE FROM ${table} WHERE url_id = ?`, byId(roots));
  await raiseScopeVersion(sql);
}

/** Gives the plain URL the least depth of its variants, and lets it in if one of them was. A sweep may still skip it. */
async function passOnPlaces(sql: Sql, mergers: readonly Merger[]): Promise<void> {
  const pages = mergers.filter(({ row }) => row.role === "page" || row.role === "asset");
  const rows = pages.map(({ row }) => row);
  await sql.runEach("UPDATE url SET role = 'page' WHERE id = ? AND role = 'asset'", byId(rows));
  await sql.runEach(
    "UPDATE url SET marks = ? WHERE id = ?",
    pages.map(({ row, variants }) => [
      variants.reduce((shared, { marks }) => shared & marks, row.role === "asset" ? CLEARS_NOTHING : row.marks),
      row.id,
    ]),
  );
  const nearer = pages.filter(({ row, nearest }) => nearest.depth < row.depth);
  await sql.runEach(
    "UPDATE url SET depth = ?, found_on = ? WHERE id = ?",
    nearer.map(({ row, nearest }) => [nearest.depth, nearest.foundOn, row.id]),
  );
  await sql.runEach(
    "UPDATE queue SET place = ? WHERE url_id = ? AND place > ?",
    nearer.map(({ row, nearest }) => [nearest.depth, row.id, nearest.depth]),
  );
  await sql.runEach(MARK_LOWERED, byId(nearer.map(({ row }) => row)));
  await applyPlacements(
    sql,
    pages.map(({ row, variants, nearest }) => {
      const isWelcome = variants.some(({ skip }) => skip === null);
      const skip = row.role === "asset" ? nearest.skip : row.skip;
      return { id: row.id, skip: isWelcome && (row.isNew || skip === "trap") ? null : skip, rule: null };
    }),
  );
  const doubted = pages.filter(({ row, variants }) => row.isNew && variants.every(({ doubtful }) => doubtful === 1));
  await sql.runEach("UPDATE queue SET doubtful = 1 WHERE url_id = ?", byId(doubted.map(({ row }) => row)));
  const wasChecked = "EXISTS (SELECT 1 FROM checked WHERE url_id = ? AND kind = 'external')";
  const checks = await sql.allEach<{ origin_id: number }>(
    `${addExternalChecks(`id = ? AND skip = 'out-of-scope' AND ${wasChecked}`)} RETURNING origin_id`,
    pages.map(({ row, nearest }) => [row.id, nearest.id]),
  );
  await wakeOrigins(sql, new Set(checks.map((check) => check.origin_id)));
  await markUrls(sql, rows);
}

/** A page that does not change is not read again, and its links would lead to the variants for ever. */
export async function relink(
  sql: Sql,
  afterId: number,
  limit: number,
  plainOf: (url: string) => string,
): Promise<number | null> {
  const rows = await sql.all<{ id: number; targets: Uint8Array }>(
    "SELECT url_id AS id, targets FROM link WHERE url_id > ? ORDER BY url_id LIMIT ?",
    [afterId, limit],
  );
  const pages = rows.map(({ id, targets }) => ({ id, targets: unpackIds(targets) }));
  const variants = await sql.allEach<{ id: number; url: string }>(
    "SELECT id, url FROM url WHERE id = ? AND role = 'variant'",
    singles(new Set(pages.flatMap(({ targets }) => targets))),
  );
  const keys = singles(variants.map(({ url }) => urlKey(plainOf(url))));
  const plainIds = await scalars<number>(sql, "SELECT id FROM url WHERE key = ?", keys);
  const plainIdOf = new Map(variants.map(({ id }, index) => [id, plainIds[index]]));
  const changed = pages.filter(({ targets }) => targets.some((id) => plainIdOf.has(id)));
  await logLinks(
    sql,
    changed.map(({ id }) => id),
  );
  await sql.runEach(
    "UPDATE link SET targets = ? WHERE url_id = ?",
    changed.map(({ id, targets }) => [
      packIds([...new Set(targets.map((target) => plainIdOf.get(target) ?? target))]),
      id,
    ]),
  );
  return rows.at(-1)?.id ?? null;
}
