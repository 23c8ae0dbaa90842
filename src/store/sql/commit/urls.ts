import type { SkipReason } from "../../../model/page.js";
import { domainOf } from "../../../parse/domain.js";
import { shortHash } from "../../../parse/hash.js";
import { splitUrl } from "../../../parse/url.js";
import type { NewUrl } from "../../batch.js";
import type { UrlRecord } from "../../urls.js";
import { singles, type Sql, sure } from "../database.js";

type Role = UrlRecord["role"];

/** A row of `url`, as it was before the caller changed anything. */
export interface UrlRow {
  id: number;
  origin_id: number;
  role: Role;
  depth: number;
  skip: SkipReason | null;
  isNew?: true;
}

export const urlKey = shortHash;

/** Gives the row of each URL, adding those that are new. The URLs must be distinct. */
export async function internUrls(sql: Sql, urls: readonly NewUrl[], role: Role): Promise<UrlRow[]> {
  const keys = urls.map(({ url }) => urlKey(url));
  const rows = await sql.getEach<UrlRow>(
    "SELECT id, origin_id, role, depth, skip FROM url WHERE key = ?",
    singles(keys),
  );
  const absent = urls.flatMap((url, index) => (rows[index] ? [] : { url, index, origin: splitUrl(url.url).origin }));
  const originIds = await internOrigins(sql, [...new Set(absent.map(({ origin }) => origin))]);
  const ids = await sql.insertEach(
    "INSERT INTO url (key, url, origin_id, role, depth, found_on, hops, skip) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    absent.map(({ url, index, origin }) => [
      sure(keys[index]),
      url.url,
      sure(originIds.get(origin)),
      role,
      url.depth,
      url.foundOn,
      url.hops,
      url.skip,
    ]),
  );
  absent.forEach(({ url: { depth, skip }, index, origin }, n) => {
    rows[index] = { id: sure(ids[n]), origin_id: sure(originIds.get(origin)), role, depth, skip, isNew: true };
  });
  return rows.map(sure);
}

async function internOrigins(sql: Sql, origins: readonly string[]): Promise<Map<string, number>> {
  const rows = await sql.getEach<{ id: number }>("SELECT id FROM origin WHERE origin = ?", singles(origins));
  const absent = origins.flatMap((origin, index) =>
    rows[index] ? [] : { origin, index, host: splitUrl(`${origin}/`).host },
  );
  await sql.runEach(
    "INSERT INTO host (name, domain) VALUES (?, ?) ON CONFLICT DO NOTHING",
    absent.map(({ host }) => [host, domainOf(host)]),
  );
  const ids = await sql.insertEach(
    "INSERT INTO origin (origin, host_id) VALUES (?, (SELECT id FROM host WHERE name = ?))",
    absent.map(({ origin, host }) => [origin, host]),
  );
  absent.forEach(({ index }, n) => {
    rows[index] = { id: sure(ids[n]) };
  });
  return new Map(origins.map((origin, index) => [origin, sure(rows[index]).id]));
}

/** Notes that origins have work now. One that was set aside as unreachable stays so. */
export async function wakeOrigins(sql: Sql, originIds: Iterable<number>): Promise<void> {
  await sql.runEach(
    `UPDATE origin SET work_at = 0, rest_run = CASE WHEN rest_until IS NULL THEN NULL ELSE rest_run END
     WHERE id = ? AND (work_at IS NULL OR work_at > 0 OR rest_run IS NOT NULL)`,
    singles(new Set(originIds)),
  );
}
