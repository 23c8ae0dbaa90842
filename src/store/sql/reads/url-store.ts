import type { Presence } from "../../../model/page.js";
import type { PageOutline, UrlKind, UrlStore, UrlRecord } from "../../urls.js";
import { urlKey } from "../commit/urls.js";
import { type Database, type Param, reads, scalar, singles, type Sql } from "../database.js";
import { COPY_OF } from "../rows.js";
import { firstRows } from "./id-ranges.js";
import { linkGraph } from "./link-graph.js";
import { refusalStore } from "./refusals.js";

/**
 * An origin's error counts as its outage only if another answered in the same run. Otherwise our network may have been
 * down.
 */
const OUTAGES =
  "SELECT o.id FROM origin o JOIN run r ON r.id = o.error_run WHERE o.error IS NOT NULL AND r.answered = 1";

const RECORD = `SELECT u.id, u.url, u.origin_id AS "originId", u.role, u.depth, u.found_on AS "foundOn", u.skip, o.priority,
    u.marks, u.family, c.own_role AS "ownRole", ${COPY_OF} AS "copyOf", coalesce(c.failing_since, o.failing_since) AS "failingSince",
    (SELECT 1 FROM seed WHERE url_id = u.id) AS "isSeed", (SELECT url FROM url WHERE id = u.found_on) AS "foundOnUrl",
    (SELECT o.error FROM run r WHERE r.id = o.error_run AND r.answered = 1) AS outage, o.error_kind AS "outageKind",
    CASE WHEN c.presence = 'live' THEN 1 END AS "isLive",
    (SELECT body_id FROM version WHERE url_id = u.id AND number = c.version) AS "hasBody",
    c.state, c.version AS "hadContent", c.rule, c.run_at AS "runAt", k.url_id AS "isChecked",
    coalesce(nullif(k.read_at, 0), c.last_crawled_at, nullif(l.read_at, 0)) AS "askedAt",
    CASE WHEN k.read_at > 0 THEN k.status ELSE c.status END AS status,
    CASE WHEN k.read_at > 0 THEN k.error ELSE coalesce(c.error, l.error) END AS error,
    CASE WHEN k.read_at > 0 THEN k.error_kind ELSE c.error_kind END AS "errorKind",
    CASE WHEN k.read_at > 0 THEN k.redirect_to ELSE c.redirect_to END AS "redirectTo"
  FROM url u JOIN origin o ON o.id = u.origin_id LEFT JOIN crawled c ON c.url_id = u.id
  LEFT JOIN checked k ON k.url_id = u.id LEFT JOIN listing l ON l.url_id = u.id`;

/** Each is one or more queries for ids, given a range of them and a limit. */
const IDS: Partial<Record<UrlKind, readonly string[]>> = {
  troubled: [
    "SELECT url_id AS id FROM crawled WHERE state IN ('missing', 'failed') AND url_id > ? AND url_id <= ? ORDER BY url_id LIMIT ?",
    "SELECT url_id AS id FROM checked WHERE (status >= 400 OR error IS NOT NULL) AND url_id > ? AND url_id <= ? ORDER BY url_id LIMIT ?",
    `SELECT id FROM url WHERE origin_id IN (${OUTAGES}) AND role <> 'listing'
       AND (skip IS NULL OR EXISTS (SELECT 1 FROM checked WHERE url_id = url.id)) AND id > ? AND id <= ? ORDER BY id LIMIT ?`,
  ],
  redirect: [
    "SELECT url_id AS id FROM crawled WHERE redirect_to IS NOT NULL AND url_id > ? AND url_id <= ? ORDER BY url_id LIMIT ?",
    "SELECT url_id AS id FROM checked WHERE redirect_to IS NOT NULL AND url_id > ? AND url_id <= ? ORDER BY url_id LIMIT ?",
  ],
  skipped: ["SELECT id FROM url WHERE skip IS NOT NULL AND id > ? AND id <= ? ORDER BY id LIMIT ?"],
};
const SKIPPED_FOR = "SELECT id FROM url WHERE skip = ? AND id > ? AND id <= ? ORDER BY id LIMIT ?";

const HELD_BY_NOFOLLOW = `SELECT urls, (SELECT url FROM url WHERE id = finder) AS "foundOn" FROM (
  SELECT count(*) AS urls, min(found_on) AS finder FROM url u WHERE id > ? AND skip = 'nofollow'
    AND NOT EXISTS (SELECT 1 FROM crawled WHERE url_id = u.found_on AND own_role = 'tool')) held`;

const TOOL_OR_COPY = `SELECT c.url_id AS id FROM crawled c WHERE c.url_id = ? AND (c.own_role = 'tool' OR ${COPY_OF} IS NOT NULL)`;

const OUTLINES = `SELECT u.id, u.url, c.own_role AS "ownRole", ${COPY_OF} AS "copyOf", c.last_changed_at AS "lastChangedAt",
    c.presence, b.hash, v.digest, v.at, v.title, v.description, v.language, v.fields, v.recipe,
    v.returned_fields
  FROM crawled c JOIN url u ON u.id = c.url_id LEFT JOIN version v ON v.url_id = c.url_id AND v.number = c.version
  LEFT JOIN body b ON b.id = v.body_id WHERE c.url_id > ? AND u.role <> 'variant' ORDER BY c.url_id LIMIT ?`;

type OutlineRow = Omit<PageOutline, "isHeld" | "version"> & { presence: Presence | null; hash: string | null };

function outlineOf({ id, url, ownRole, copyOf, lastChangedAt, presence, ...read }: OutlineRow): PageOutline {
  const isHeld = presence === "live" && read.hash !== null;
  return { id, url, ownRole, copyOf, lastChangedAt, isHeld, version: JSON.stringify(Object.values(read)) };
}

async function recordsWhere(sql: Sql, condition: string, rows: readonly Param[][]): Promise<UrlRecord[]> {
  const records = await sql.allEach<UrlRecord>(`${RECORD} WHERE ${condition}`, rows);
  for (const record of records) {
    for (const flag of ["isSeed", "hadContent", "isLive", "hasBody", "isChecked"] as const)
      record[flag] = Number(record[flag]) > 0;
  }
  return records;
}

export function urlStore(database: Database): UrlStore {
  return {
    url: reads(database, async (sql, url) => (await recordsWhere(sql, "u.key = ?", [[urlKey(url)]]))[0] ?? null),
    urls: reads(database, (sql, ids) => recordsWhere(sql, "u.id = ?", singles(ids))),
    outlines: reads(database, async (sql, ...params) => (await sql.all<OutlineRow>(OUTLINES, params)).map(outlineOf)),
    startOfRun: reads(database, (sql, runId) => scalar(sql, "SELECT started_at FROM run WHERE id = ?", [runId])),

    toolsAndCopies: reads(database, async (sql, ids) =>
      (await sql.allEach<{ id: number }>(TOOL_OR_COPY, singles(ids))).map(({ id }) => id),
    ),

    heldByNofollow: reads(database, async (sql, afterId) => {
      const [held] = await sql.all<{ urls: number; foundOn: string | null }>(HELD_BY_NOFOLLOW, [afterId]);
      return held?.foundOn ? { urls: held.urls, foundOn: held.foundOn } : null;
    }),

    list: (kind, afterId, limit) =>
      firstRows(database, afterId, limit, async (sql, range, most) => {
        const ids = new Set<number>();
        const params = [...(IDS[kind] ? [] : [kind]), ...range, most];
        for (const query of IDS[kind] ?? [SKIPPED_FOR])
          for (const { id } of await sql.all<{ id: number }>(query, params)) ids.add(id);
        return recordsWhere(sql, "u.id = ?", singles([...ids].sort((a, b) => a - b).slice(0, most)));
      }),

    graph: linkGraph(database),
    refusals: refusalStore(database),
  };
}
