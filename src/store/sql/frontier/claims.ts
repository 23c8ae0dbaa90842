import { groupBy } from "../../../model/group-by.js";
import type { CheckClaim, Claims, PageClaim, Previous, SitemapClaim, Timetable } from "../../../model/work.js";
import { URGENT } from "../../../policy/schedule.js";
import type { ClaimRequest } from "../../frontier.js";
import { byId, count, NEVER, type Param, type Sql, sure } from "../database.js";
import { CRAWLED, SEED_ID } from "../rows.js";
import { dueBuckets, IS_DUE } from "./buckets.js";

/** Selects a `UrlRow` from `url u` and `FINDER`. */
const URL_ROW = `u.id, u.origin_id AS "originId", u.url, u.depth, u.hops, u.marks, ${SEED_ID} AS "seedId",
  f.url AS finder_url, f.role AS finder_role, f.family AS finder_family,
  CASE WHEN f.family IS NOT NULL THEN (SELECT own_role FROM crawled WHERE url_id = f.id) END AS finder_own_role`;
const FINDER = "LEFT JOIN url f ON f.id = u.found_on";
type UrlRow = Pick<PageClaim, "id" | "originId" | "url" | "depth" | "hops" | "marks" | "seedId"> &
  Record<"finder_url" | "finder_role" | "finder_family" | "finder_own_role", string | null>;

const QUEUED = `SELECT ${URL_ROW}, q.place, q.doubtful
  FROM queue q JOIN url u ON u.id = q.url_id ${FINDER}
  WHERE q.origin_id = ? AND q.place BETWEEN ? AND ? ORDER BY q.place, q.url_id LIMIT ?`;

const STALE_IDS = `SELECT c.url_id AS id, c.rule FROM crawled c
  WHERE ${IS_DUE} ORDER BY c.run_at, c.last_crawled_at, c.run_id, c.url_id LIMIT ?`;

const STALE = `SELECT ${URL_ROW}, ${CRAWLED}, c.laps, v.fingerprint, v.recipe AS extraction, v.digest,
    v.returned_fields, v.returned_for
  FROM crawled c JOIN url u ON u.id = c.url_id ${FINDER}
  LEFT JOIN version v ON v.url_id = c.url_id AND v.number = c.version
  WHERE c.url_id = ?`;
type StaleRow = UrlRow & Previous & { returned_fields: string | null; returned_for: number };

const SITEMAPS = `SELECT 'sitemap' AS role, u.id, u.url, l.origin_id AS "originId", l.source, l.owner, l.nesting, l.etag,
    l.last_modified AS "lastModified"
  FROM listing l JOIN url u ON u.id = l.url_id
  WHERE l.origin_id = ? AND l.source = ? AND l.read_at <= ? AND l.run_id <> ? ORDER BY l.read_at, l.url_id LIMIT ?`;

const CHECKS = `SELECT 'check' AS role, u.id, u.url, k.kind, k.read_at AS "askedAt", u.depth, u.hops
  FROM checked k JOIN url u ON u.id = k.url_id
  WHERE k.origin_id = ? AND k.kind = ? AND k.read_at <= ? AND k.run_id <> ? ORDER BY k.read_at, k.url_id LIMIT ?`;

export async function claim(sql: Sql, request: ClaimRequest): Promise<Claims> {
  const { originId, held, timetable } = request;
  const limit = request.limit + held.size;
  const free = ({ id }: { id: number }): boolean => !held.has(id);
  const firstFree = <Claim extends { id: number }>(claims: Claim[]): Claim[] =>
    claims.filter(free).slice(0, request.limit);
  if (!timetable)
    return { queued: firstFree(await claimQueued(sql, request, limit)), stale: [], sitemaps: [], checks: [] };

  const { now, exceptRun } = timetable;
  const dueOfEach = (intervals: ReadonlyMap<string, number>): Param[][] =>
    Array.from(intervals, ([kind, ms]) => [originId, kind, Math.max(0, Math.floor(now - ms)), exceptRun ?? -1, limit]);
  const [queued, stale, sitemaps, checks] = await Promise.all([
    claimQueued(sql, request, limit),
    claimStale(sql, request, timetable, limit),
    sql.allEach<SitemapClaim>(SITEMAPS, dueOfEach(timetable.sitemapMs)),
    sql.allEach<CheckClaim>(CHECKS, dueOfEach(timetable.checkMs)),
  ]);
  return {
    queued: firstFree(queued),
    stale,
    sitemaps: firstOfEach(sitemaps.filter(free), ({ source }) => source, request.limit),
    checks: firstOfEach(checks.filter(free), ({ kind }) => kind, request.limit),
  };
}

function firstOfEach<Row>(rows: readonly Row[], groupOf: (row: Row) => unknown, limit: number): Row[] {
  return [...groupBy(rows, groupOf).values()].flatMap((group) => group.slice(0, limit));
}

async function claimQueued(sql: Sql, { originId, order }: ClaimRequest, limit: number): Promise<PageClaim[]> {
  const between = (low: number, high: number, most: number) =>
    sql.all<UrlRow & { place: number; doubtful: number }>(QUEUED, [originId, low, high, most]);
  const rows = await between(-NEVER, order === "bfs" ? NEVER : 0, limit);
  // Deepest first, yet in the order found: the index cannot be read both ways at once, so take a depth at a time.
  for (let below = NEVER; order === "dfs" && rows.length < limit; ) {
    below = await count(sql, "SELECT max(place) FROM queue WHERE origin_id = ? AND place < ?", [originId, below]);
    if (below <= 0) break;
    rows.push(...(await between(below, below, limit - rows.length)));
  }
  return rows.map((row) => pageClaim(row, { leads: row.place < 0, doubtful: row.doubtful === 1, previous: null }));
}

/**
 * A fast crawl holds as many claims as it asks for. So the ids are read first, and whole rows only for the pages not
 * held.
 */
async function claimStale(sql: Sql, request: ClaimRequest, timetable: Timetable, limit: number): Promise<PageClaim[]> {
  const buckets = (await dueBuckets(sql, [request.originId], timetable)).map((params) => [...params, limit]);
  const due = await sql.allEach<{ id: number; rule: string }>(STALE_IDS, buckets);
  const free = due.filter(({ id }) => !request.held.has(id));
  const ids = byId(firstOfEach(free, ({ rule }) => rule, request.limit));
  return (await sql.getEach<StaleRow>(STALE, ids)).map(sure).map((row) => {
    const leads = row.seedId !== null || row.laps > 0 || row.rule === URGENT;
    return pageClaim(row, { leads, doubtful: false, previous: previousOf(row) });
  });
}

function previousOf(row: StaleRow): Previous {
  const { returned_fields: fields, returned_for: version } = row;
  return fields === null ? row : { ...row, returned: { fields, version } };
}

function pageClaim(row: UrlRow, rest: Pick<PageClaim, "leads" | "doubtful" | "previous">): PageClaim {
  const { id, originId, url, depth, hops, marks, seedId, finder_url, finder_family: family } = row;
  const kind = row.finder_role === "listing" ? "sitemap" : row.finder_own_role === "tool" ? "tool" : "other";
  const finder = finder_url === null ? null : ({ url: finder_url, kind, family } as const);
  return { role: "page", id, originId, url, depth, hops, marks, seedId, finder, ...rest };
}
