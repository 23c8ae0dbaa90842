import type { ChangeKind, Presence } from "../../../model/page.js";
import type { PageAt } from "../../history.js";
import { NEVER, type Sql } from "../database.js";
import { COPY_OF, SEED_ID } from "../rows.js";

/** The latest response of the version came after that time, so the one that brought it stands for it. */
const FIRST = "first_response f ON f.url_id = v.url_id AND f.number = v.number AND v.latest_at > t.at";
const response = (column: string): string => `CASE WHEN f.id IS NULL THEN v.${column} ELSE f.${column} END`;
/** The crawl knows only which pages are copies now. That held then if both pages said what they do now. */
const WAS_COPY = `v.number = c.version AND NOT EXISTS (SELECT 1 FROM page_copy k JOIN crawled o ON o.url_id = k.original_id
  WHERE k.url_id = c.url_id AND o.last_changed_at > t.at)`;

const OUTLINES_AT = `SELECT u.id, u.url, c.own_role AS "ownRole", CASE WHEN ${WAS_COPY} THEN ${COPY_OF} END AS "copyOf",
    c.content_type AS "contentType", c.presence, c.last_changed_at AS "lastChangedAt", ${SEED_ID} AS "seedId",
    x.kind, x.at AS "changedAt", x.version AS "changedTo", x.moved_to AS "movedTo", v.number, v.at, f.id AS "firstId",
    ${response("title")} AS title, ${response("headers")} AS headers, ${response("digest")} AS digest, b.hash, b.kind AS "bodyKind"
  FROM crawled c JOIN url u ON u.id = c.url_id CROSS JOIN (SELECT CAST(? AS BIGINT) AS at) t
  LEFT JOIN change x ON c.last_changed_at > t.at
    AND x.id = (SELECT max(id) FROM change WHERE url_id = c.url_id AND version > 0 AND at <= t.at)
  LEFT JOIN version v ON v.url_id = c.url_id
    AND v.number = (SELECT max(number) FROM version WHERE url_id = c.url_id AND at <= t.at)
  LEFT JOIN ${FIRST} LEFT JOIN body b ON b.id = ${response("body_id")}
  WHERE c.url_id > ? AND u.role <> 'variant' ORDER BY c.url_id LIMIT ?`;

type Nullable<Fields> = { [Name in keyof Fields]: Fields[Name] | null };
type Row = Omit<PageAt, "number"> &
  Nullable<Record<"seedId" | "changedAt" | "changedTo" | "number" | "at" | "firstId", number>> &
  Nullable<{ presence: Presence; kind: ChangeKind; digest: string; hash: string; bodyKind: string }>;

export async function outlinesAt(sql: Sql, afterId: number, limit: number, at = NEVER): Promise<PageAt[]> {
  const rows = await sql.all<Row>(OUTLINES_AT, [Math.floor(Math.min(at, NEVER)), afterId, limit]);
  return rows.map((row) => {
    const { id, url, ownRole, copyOf, contentType, title, headers, kind, hash, digest } = row;
    const number = row.number ?? 0;
    const hasChangedSince = (row.lastChangedAt ?? 0) > at;
    const wasLive = kind === null ? number > 0 : kind !== "gone" && kind !== "moved";
    const isLive = hasChangedSince ? wasLive : row.presence === "live";
    const isPruned = isLive && number < (row.changedTo ?? 1);
    return {
      id,
      url,
      ownRole,
      copyOf,
      contentType,
      title,
      headers,
      number,
      isLive,
      isPruned,
      isLatest: row.firstId === null,
      isHeld: isLive && !isPruned && row.bodyKind === "html",
      isRoot: row.seedId !== null,
      movedTo: kind === "moved" ? row.movedTo : null,
      lastChangedAt: hasChangedSince ? (row.changedAt ?? row.at) : row.lastChangedAt,
      version: `${hash} ${digest}`,
    };
  });
}
