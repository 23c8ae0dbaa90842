import type { Crawled } from "../../../model/page.js";
import type { Batch, Committed, Visit } from "../../batch.js";
import { byId, type Sql, sure, upsert } from "../database.js";
import { packIds } from "../link-codec.js";
import { CRAWLED_COLUMNS } from "../rows.js";
import { saveReturnedFields } from "./returned-fields.js";
import { saveVersions } from "./versions.js";

const FIELDS = Object.keys(CRAWLED_COLUMNS) as (keyof Crawled)[];
const SAVE_CRAWLED = upsert("crawled", "url_id", ["origin_id", "run_id", "laps", ...Object.values(CRAWLED_COLUMNS)]);

/** Stores each visit with its links, and takes its page out of the queue. Gives those that were not stored before. */
export async function recordVisits(
  sql: Sql,
  batch: Batch,
  result: Committed,
  assetIds: ReadonlyMap<string, number>,
): Promise<Visit[]> {
  const stored = await sql.getEach<{ depth: number; role: string; skip: string | null; visits: number | null }>(
    "SELECT u.depth, u.role, u.skip, c.visits FROM url u LEFT JOIN crawled c ON c.url_id = u.id WHERE u.id = ?",
    byId(batch.visits),
  );
  const visits = batch.visits.filter(({ crawled }, index) => {
    const { role, visits } = sure(stored[index]);
    // It may have been set aside while it was being fetched, and its record is then not to be written again.
    return crawled.visits > (visits ?? 0) && role !== "variant" && role !== "forgotten";
  });
  // A page may have left the crawl while it was being fetched.
  const skipped = new Set(batch.visits.filter((_, index) => sure(stored[index]).skip !== null).map(({ id }) => id));
  // A shorter route may have turned up while the page was being fetched.
  const lowered = batch.visits.filter((visit, index) => sure(stored[index]).depth < visit.depth);
  await sql.runEach("INSERT INTO lowered (url_id) VALUES (?) ON CONFLICT DO NOTHING", byId(lowered));
  result.lowered ||= lowered.length > 0;

  await sql.runEach("DELETE FROM queue WHERE url_id = ?", byId(visits.filter(({ crawled }) => crawled.visits === 1)));
  await sql.runEach(
    SAVE_CRAWLED,
    visits.map(({ id, originId, crawled }) => {
      const row = skipped.has(id) ? { ...crawled, rule: null } : crawled;
      return [id, originId, batch.runId, 0, ...FIELDS.map((field) => row[field])];
    }),
  );
  const pageIds = new Map<string, number>();
  if (visits.some(({ links }) => links !== null))
    batch.found.forEach(({ url }, index) => void pageIds.set(url, sure(result.found[index]).id));
  const packed = (urls: readonly (number | string)[], ids: typeof assetIds): Uint8Array =>
    packIds(urls.map((url) => (typeof url === "number" ? url : sure(ids.get(url)))));
  await sql.runEach(
    upsert("link", "url_id", ["targets", "assets"]),
    visits.flatMap(({ id, links, assets }) =>
      links ? [[id, packed(links, pageIds), assets.length > 0 ? packed(assets, assetIds) : null]] : [],
    ),
  );
  return visits;
}

/** Stores the content and the change of each visit. It comes last in a commit, since other writers wait for it. */
export async function recordHistory(sql: Sql, visits: readonly Visit[], keepVersions: number): Promise<void> {
  if (visits.every(({ content, change, returned }) => content === null && change === null && !returned)) return;
  await sql.inOrder();
  await saveVersions(sql, visits, keepVersions);
  await saveReturnedFields(sql, visits);
  await sql.runEach(
    `INSERT INTO change (url_id, kind, at, version, former_version, moved_to, minor, baseline)
     VALUES (?, ?, ?, ?, ?, ?, ?, ? * (SELECT baseline FROM origin WHERE id = ?))`,
    visits.flatMap(
      ({ id, originId, change, isMinor, crawled: { lastCrawledAt, version, redirectTo }, formerVersion }) => {
        if (change === null) return [];
        const movedTo = change === "moved" ? redirectTo : null;
        const flags = [Number(isMinor), Number(change === "added")];
        return [[id, change, lastCrawledAt, version, formerVersion, movedTo, ...flags, originId]];
      },
    ),
  );
}
