import type { Role } from "../../../model/page.js";
import { filterText } from "../../../parse/typed-text.js";
import type { ListedUrl, UrlQuery, UrlStage } from "../../stats.js";
import type { Param, Sql } from "../database.js";
import { COPY_OF } from "../rows.js";
import { allOf, ALWAYS, anyOf, type Condition } from "./conditions.js";
import { textHolds, urlHolds } from "./matching.js";

export const TROUBLED = "state IN ('missing', 'failed')";
export const REDIRECTED = "redirect_to IS NOT NULL AND state = 'redirect'";

const COLUMNS = `u.id, u.url, u.depth, u.skip, c.state, c.status, c.error, c.error_kind AS "errorKind", c.version,
  c.own_role AS "ownRole", ${COPY_OF} AS "copyOf", c.last_crawled_at AS "lastCrawledAt", v.title`;

const VERSION = "LEFT JOIN version v ON v.url_id = c.url_id AND v.number = c.version";
const IF_CRAWLED = `LEFT JOIN crawled c ON c.url_id = u.id ${VERSION}`;

/** The ways through the rows, each with the id that it is in the order of. SQLite reads the left table of a CROSS JOIN first. */
const SCANS = {
  urls: { id: "u.id", from: `url u ${IF_CRAWLED} WHERE TRUE` },
  crawledUrls: { id: "u.id", from: `url u CROSS JOIN crawled c ${VERSION} WHERE c.url_id = u.id` },
  crawled: { id: "c.url_id", from: `crawled c CROSS JOIN url u ${VERSION} WHERE u.id = c.url_id` },
  queue: { id: "q.url_id", from: `queue q CROSS JOIN url u ${IF_CRAWLED} WHERE u.id = q.url_id` },
  versions: {
    id: "v.url_id",
    from: "version v CROSS JOIN crawled c CROSS JOIN url u WHERE c.url_id = v.url_id AND c.version = v.number AND u.id = c.url_id",
  },
};
type Scan = keyof typeof SCANS;

/** What a stage asks beyond its scan. Some tests are there for their index. */
const STAGES: Record<UrlStage, string> = {
  crawled: "TRUE",
  ok: "c.state = 'ok'",
  redirect: REDIRECTED,
  missing: `${TROUBLED} AND c.state = 'missing'`,
  failed: `${TROUBLED} AND c.state = 'failed'`,
  due: "TRUE",
  queued: "TRUE",
  skipped: "u.skip IS NOT NULL",
  any: "(u.skip IS NOT NULL OR c.url_id IS NOT NULL OR EXISTS (SELECT 1 FROM queue WHERE url_id = u.id))",
};

const ROLES: Record<Role, string> = {
  content: `coalesce(c.own_role, 'content') = 'content' AND ${COPY_OF} IS NULL`,
  tool: `c.own_role = 'tool' AND ${COPY_OF} IS NULL`,
  copy: `c.url_id IN (SELECT url_id FROM page_copy) AND ${COPY_OF} IS NOT NULL`,
};

const where = (test: string, ...params: Param[]): Condition => ({ test, params });

export async function listUrls(sql: Sql, query: UrlQuery): Promise<ListedUrl[]> {
  const { stage, part = "", dropParams, afterId, limit } = query;
  const filters = [...filtersOf(query), stage === "due" ? await isDue(sql, query) : ALWAYS];
  const read = (scan: Scan, ...conditions: Condition[]): Promise<ListedUrl[]> => {
    const { id, from } = SCANS[scan];
    const { test, params } = allOf([where(`${id} > ?`, afterId), ...conditions, ...filters]);
    return sql.all(`SELECT ${COLUMNS} FROM ${from} AND ${test} ORDER BY ${id} LIMIT ?`, [...params, limit]);
  };
  const scan = scanFor(query);
  const byUrl = await read(scan, urlHolds("u.url", part, dropParams));
  if (scan === "queue" || /^$|^https?:\/\//i.test(filterText(part))) return byUrl;

  // A pass of its own reads each table straight through, where one for both would look up every page's version.
  const last = byUrl[limit - 1];
  const titleScan = scan === "crawled" || stage === "skipped" ? scan : "versions";
  const inReach = last ? where(`${SCANS[titleScan].id} < ?`, last.id) : ALWAYS;
  const byTitle = await read(titleScan, inReach, textHolds("v.title", part));
  const rows = new Map([...byUrl, ...byTitle].map((row) => [row.id, row]));
  return [...rows.values()].sort((a, b) => a.id - b.id).slice(0, limit);
}

/** Starts from the table whose test is likely to leave the fewest rows. */
function scanFor({ stage, status, errorKinds, role = "content", reason, part, under, folder }: UrlQuery): Scan {
  if (stage === "queued") return "queue";
  const isRare = ["redirect", "missing", "failed"].includes(stage) || role !== "content";
  if (isRare || status !== undefined || errorKinds) return "crawled";
  if (stage === "skipped" || stage === "any") return "urls";
  return part || under || folder || reason ? "crawledUrls" : "crawled";
}

function filtersOf({ stage, status, troubled, reason, errorKinds, role, under, folder }: UrlQuery): Condition[] {
  const filters = [where(STAGES[stage])];
  if (troubled) filters.push(where(`(${TROUBLED} OR ${REDIRECTED})`));
  if (status !== undefined)
    filters.push(status === null ? where("c.state IS NOT NULL AND c.status IS NULL") : where("c.status = ?", status));
  if (reason) filters.push(where("u.skip = ?", reason));
  if (errorKinds) {
    const kinds = errorKinds.map((kind) => where("coalesce(c.error_kind, 'http') = ?", kind));
    filters.push(where(STAGES.failed), anyOf(kinds));
  }
  if (role) filters.push(where(`c.version > 0 AND ${ROLES[role]}`));
  if (under) filters.push(startsWith(under));
  if (folder !== undefined) filters.push(startsWith(folder), hasNoFolderAfter(folder));
  return filters;
}

/** A stored URL is all ASCII. */
function startsWith(prefix: string): Condition {
  return where("u.url >= ? AND u.url < ?", prefix, `${prefix}\u00ff`);
}

const IN_A_NAME = Array.from({ length: 95 }, (_, n) => String.fromCharCode(126 - n))
  .join("")
  .replace(/[/?]/g, "");

/** A slash in the query makes no folder. The databases share no function that finds the first `?`, but both can trim up to it. */
function hasNoFolderAfter({ length }: string): Condition {
  const rest = `substr(u.url, ${length + 1})`;
  return where(`(${rest} NOT LIKE '%/%' OR (${rest} LIKE '%?%/%' AND ltrim(${rest}, ?) LIKE '?%'))`, IN_A_NAME);
}

/** `IS_DUE` for all buckets at once. A host's priority bears on that only within a run's budget. */
async function isDue(sql: Sql, { timetable }: UrlQuery): Promise<Condition> {
  const rules = await sql.all<{ rule: string }>("SELECT DISTINCT rule FROM crawled WHERE rule IS NOT NULL");
  const cutoffs = rules.flatMap(({ rule }) => {
    const cutoff = timetable.cutoff(rule, 0);
    return cutoff ? [[rule, cutoff.runAt, cutoff.crawledAt]] : [];
  });
  if (cutoffs.length === 0) return where("FALSE");
  const cases = "WHEN ? THEN c.run_at <= ? AND (c.last_crawled_at <= ? OR c.run_at = 0) ".repeat(cutoffs.length);
  return { test: `CASE c.rule ${cases} END`, params: cutoffs.flat() };
}
