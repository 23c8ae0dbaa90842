import type { Crawled } from "../../../model/page.js";
import type { Batch, Committed, Visit } from "../../batch.js";
import { byId, scalars, type Sql, sure, upsert } from "../database.js";
import { packIds, unpackIds } from "../link-codec.js";
import { logLinks } from "../link-log.js";
import { CRAWLED_COLUMNS } from "../rows.js";
import { saveReturnedFields } from "./returned-fields.js";
import { saveVersions } from "./versions.js";

const FIELDS = Object.keys(CRAWLED_COLUMNS) as (keyof Crawled)[];
const SAVE_CRAWLED = upsert("crawled", "url_id", ["origin_id", "run_id", "laps", ...Object.values(CRAWLED_COLUMNS)]);
/** A row that would stay the same is left alone, so that an index of links has nothing to catch up with. */
const SAVE_LINKS = `${upsert("link", "url_id", ["targets", "assets"])}
  WHERE link.targets <> excluded.targets OR link.assets IS DISTINCT FROM excluded.assets`;

export interface StoredVisits {
  /** Those that were not stored before. */
  visits: Visit[];
  /** The pages whose links are no longer the same. */
  relinked: number[];
}

/** Stores each visit with its links, and takes its page out of the queue. */
export async function recordVisits(
  sql: Sql,
  batch: Batch,
  result: Committed,
  assetIds: ReadonlyMap<string, number>,
): Promise<StoredVisits> {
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
  if (visits.some(({ links, moreLinks }) => links !== null || moreLinks?.length))
    batch.found.forEach(({ url }, index) => void pageIds.set(url, sure(result.found[index]).id));
  const packed = (urls: readonly (number | string)[], ids: typeof assetIds): Uint8Array => packIds(idsOf(urls, ids));
  const read = visits.filter(({ links }) => links !== null);
  const saved = await sql.countEach(
    SAVE_LINKS,
    read.map(({ id, links, assets }) => [
      id,
      packed(links ?? [], pageIds),
      assets.length > 0 ? packed(assets, assetIds) : null,
    ]),
  );
  const added = visits.flatMap(({ id, moreLinks }) =>
    moreLinks?.length ? { id, targets: idsOf(moreLinks, pageIds) } : [],
  );
  await addLinks(sql, added);
  return { visits, relinked: [...read.filter((_, index) => saved[index] === 1), ...added].map(({ id }) => id) };
}

function idsOf(urls: readonly (number | string)[], ids: ReadonlyMap<string, number>): number[] {
  return urls.map((url) => (typeof url === "number" ? url : sure(ids.get(url))));
}

async function addLinks(sql: Sql, pages: readonly { id: number; targets: number[] }[]): Promise<void> {
  const stored = await scalars<Uint8Array>(sql, "SELECT targets FROM link WHERE url_id = ?", byId(pages));
  await sql.runEach(
    upsert("link", "url_id", ["targets"]),
    pages.map(({ id, targets }, index) => {
      const before = unpackIds(stored[index] ?? new Uint8Array());
      return [id, packIds([...new Set([...before, ...targets])])];
    }),
  );
}

/** Stores the content and the change of each visit. It comes last in a commit, since other writers wait for it. */
export async function recordHistory(sql: Sql, { visits, relinked }: StoredVisits, keepVersions: number): Promise<void> {
  const hasHistory = visits.some(({ content, change, returned }) => content !== null || change !== null || returned);
  if (!hasHistory && relinked.length === 0) return;
  await sql.inOrder();
  await logLinks(sql, relinked);
  if (!hasHistory) return;
  await saveVersions(sql, visits, keepVersions);
  await saveReturnedFields(sql, visits);
  await sql.runEach(
    `INSERT INTO change (url_id, kind, at, version, former_version, moved_to, detail, minor, baseline)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ? * (SELECT baseline FROM origin WHERE id = ?))`,
    visits.flatMap(
      ({ id, originId, change, detail, isMinor, crawled: { lastCrawledAt, version, redirectTo }, formerVersion }) => {
        if (change === null) return [];
        const movedTo = change === "moved" ? redirectTo : null;
        const flags = [Number(isMinor), Number(change === "added")];
        return [
          [
            id,
            change,
            lastCrawledAt,
            version,
            formerVersion,
            movedTo,
            detail ? JSON.stringify(detail) : null,
            ...flags,
            originId,
          ],
        ];
      },
    ),
  );
}
