import { ownMarks, UNMARKED } from "../../../model/link-marks.js";
import type { SkipReason } from "../../../model/page.js";
import { domainOf } from "../../../parse/domain.js";
import { shortHash } from "../../../parse/hash.js";
import { splitUrl } from "../../../parse/url.js";
import type { NewUrl } from "../../batch.js";
import type { UrlRecord } from "../../urls.js";
import { scalars, singles, type Sql, sure } from "../database.js";

type Role = UrlRecord["role"];

/** A row of `url`, as it was before the caller changed anything. */
export interface UrlRow {
  id: number;
  origin_id: number;
  role: Role;
  depth: number;
  skip: SkipReason | null;
  marks: number;
  isNew?: true;
}

export const urlKey = shortHash;

const FIND_URL = "SELECT id, origin_id, role, depth, skip, marks FROM url WHERE key = ?";

/** By default it is at depth 0, was found on no page and is not skipped. */
type GivenUrl = Pick<NewUrl, "url"> & Partial<NewUrl>;

/** Gives the row of each URL, adding those that are new. The URLs must be distinct. */
export async function internUrls(sql: Sql, urls: readonly GivenUrl[], role: Role): Promise<UrlRow[]> {
  const keys = urls.map(({ url }) => urlKey(url));
  const rows = await sql.getEach<UrlRow>(FIND_URL, singles(keys));
  const absent = urls.flatMap(({ url, depth = 0, foundOn = null, hops = 0, skip = null, marks = UNMARKED }, index) =>
    rows[index] ? [] : { index, url, depth, foundOn, hops, skip, marks: ownMarks(marks), origin: splitUrl(url).origin },
  );
  const idOf = await internOrigins(sql, [...new Set(absent.map(({ origin }) => origin))]);
  const ids = await sql.insertEach(
    "INSERT INTO url (key, url, origin_id, role, depth, found_on, hops, skip, marks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    absent.map((u) => [sure(keys[u.index]), u.url, idOf(u.origin), role, u.depth, u.foundOn, u.hops, u.skip, u.marks]),
  );
  absent.forEach(({ index, origin, depth, skip, marks }, n) => {
    rows[index] = { id: sure(ids[n]), origin_id: idOf(origin), role, depth, skip, marks, isNew: true };
  });
  return rows.map(sure);
}

/** Adds those of these origins that are new, and gives the way to the id of each. */
async function internOrigins(sql: Sql, origins: readonly string[]): Promise<(origin: string) => number> {
  const known = await scalars<number>(sql, "SELECT id FROM origin WHERE origin = ?", singles(origins));
  const absent = origins.flatMap((origin, index) => (known[index] ? [] : splitUrl(`${origin}/`)));
  await sql.runEach(
    "INSERT INTO host (name, domain) VALUES (?, ?) ON CONFLICT DO NOTHING",
    absent.map(({ host }) => [host, domainOf(host)]),
  );
  const added = await sql.insertEach(
    "INSERT INTO origin (origin, host_id) VALUES (?, (SELECT id FROM host WHERE name = ?))",
    absent.map(({ origin, host }) => [origin, host]),
  );
  const ids = new Map(origins.map((origin, index) => [origin, known[index]]));
  absent.forEach(({ origin }, index) => void ids.set(origin, sure(added[index])));
  return (origin) => sure(ids.get(origin) ?? undefined);
}

/** Notes that origins have work now. One that was set aside as unreachable stays so. */
export async function wakeOrigins(sql: Sql, originIds: Iterable<number>): Promise<void> {
  await sql.runEach(
    `UPDATE origin SET work_at = 0, rest_run = CASE WHEN rest_until IS NULL THEN NULL ELSE rest_run END
     WHERE id = ? AND (work_at IS NULL OR work_at > 0 OR rest_run IS NOT NULL)`,
    singles(originIds),
  );
}
