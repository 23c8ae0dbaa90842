import { ALL_KINDS, type AnyChangeKind, CHANGE_KINDS, type ChangeDetail } from "../../../model/page.js";
import type { ChangeQuery, HistoryStore, StoredChange } from "../../history.js";
import { IS_FOR_ANY, IS_OF_PAGE, isFor } from "../aside/notices.js";
import { tellSharedEdits } from "../commit/shared-edits.js";
import { dropVersions } from "../commit/versions.js";
import { count, type Database, NEVER, one, type Param, reads, scalar, type Sql, upsert, writes } from "../database.js";
import { urlHolds } from "./matching.js";
import { outlinesAt } from "./outlines-at.js";
import { pagesAt } from "./pages.js";

async function changesWhere<Kind extends AnyChangeKind>(
  sql: Sql,
  condition: string,
  params: readonly Param[],
): Promise<StoredChange<Kind>[]> {
  const rows = await sql.all<
    Omit<StoredChange<Kind>, "baseline" | "detail"> & { baseline: number; detail: string | null }
  >(
    `SELECT x.id, x.url_id AS "pageId", u.url, x.kind, x.at, x.baseline, x.version, x.former_version AS "formerVersion",
       CASE WHEN x.kind = 'moved' THEN x.moved_to END AS "movedTo", x.detail
     FROM change x JOIN url u ON u.id = x.url_id WHERE ${condition}`,
    params,
  );
  return rows.map((row) => ({
    ...row,
    baseline: row.baseline === 1,
    detail: JSON.parse(row.detail ?? "{}") as ChangeDetail,
  }));
}

/** Adding 0 keeps to the order of the ids. By way of the origin, all of a large site's changes would be sorted. */
const IS_ON_ORIGIN = "u.origin_id + 0 = (SELECT id FROM origin WHERE origin = ?)";

const TALLY = `SELECT (SELECT origin FROM origin WHERE id = u.origin_id) AS origin, x.kind, count(*) AS changes, max(x.id) AS "lastId"
  FROM change x CROSS JOIN url u
  WHERE u.id = x.url_id AND x.id > ? AND x.id < ? AND x.at >= ? AND x.baseline = 0 AND x.minor <= ? AND ${IS_FOR_ANY}
  GROUP BY u.origin_id, x.kind`;

function changesBy(sql: Sql, query: ChangeQuery): Promise<StoredChange[]> {
  const { afterId, beforeId, limit, newestFirst, cursor, pageId, origin } = query;
  const { since = 0, kinds = CHANGE_KINDS, baseline = true, minor = true, urlPart = "" } = query;
  const wanted = ALL_KINDS.map((kind) => (kinds.some((each) => each === kind) ? `'${kind}'` : "NULL"));
  const reader = cursor === undefined ? [] : [cursor];
  const page = pageId === undefined ? [] : [pageId];
  const part = urlHolds("u.url", urlPart, query.dropParams);
  const site = origin === undefined ? [] : [origin];
  return changesWhere(
    sql,
    `x.id > ? AND x.id < ? AND x.at >= ? AND x.baseline <= ? AND x.minor <= ${Number(minor)} AND ${part.test}
     AND x.kind IN (${wanted.join()}) AND ${cursor === undefined ? IS_FOR_ANY : isFor("CAST(? AS TEXT)")}
     ${page.length > 0 ? "AND x.url_id = ?" : ""} ${site.length > 0 ? `AND ${IS_ON_ORIGIN}` : ""}
     ORDER BY x.id ${newestFirst ? "DESC" : "ASC"} LIMIT ?`,
    [
      afterId,
      Math.min(beforeId, NEVER),
      Math.ceil(since),
      Number(baseline),
      ...part.params,
      ...reader,
      ...page,
      ...site,
      limit,
    ],
  );
}

const ADVANCE = `${upsert("change_cursor", "name", ["change_id"])} WHERE change_cursor.change_id < excluded.change_id`;

export function historyStore(database: Database): HistoryStore {
  return {
    changes: reads(database, changesBy),
    tally: reads(database, (sql, { afterId, beforeId, since, minor }) =>
      sql.all(TALLY, [afterId, beforeId, Math.ceil(since), Number(minor)]),
    ),
    changesOf: reads(database, (sql, pageId) =>
      changesWhere(sql, `x.url_id = ? AND ${IS_FOR_ANY} AND ${IS_OF_PAGE} ORDER BY x.id`, [pageId]),
    ),
    lastChangeId: reads(database, (sql) => count(sql, "SELECT max(id) FROM change")),
    cursor: reads(database, (sql, name) => scalar(sql, "SELECT change_id FROM change_cursor WHERE name = ?", [name])),
    advance: writes(database, (sql, name, changeId) => sql.run(ADVANCE, [name, changeId])),

    versionsOf: reads(database, (sql, pageId) =>
      sql.all("SELECT number, at, title FROM version WHERE url_id = ? ORDER BY number", [pageId]),
    ),

    versionsAfter: reads(database, (sql, afterId, limit) =>
      sql.all('SELECT id, url_id AS "pageId" FROM version WHERE id > ? ORDER BY id LIMIT ?', [afterId, limit]),
    ),

    lastVersionId: reads(database, (sql) => count(sql, "SELECT max(id) FROM version")),

    pagesAt: reads(database, pagesAt),
    outlinesAt: reads(database, outlinesAt),

    async tellSharedEdits(at) {
      if (await database.read((sql) => one(sql, "SELECT 1 FROM shared_edit LIMIT 1")))
        await database.write((sql) => tellSharedEdits(sql, at));
    },

    prune: writes(database, async (sql, afterId, limit, { keep, before }) => {
      const rows = await sql.all<{ id: number; at: number; behind: number; url_id: number; number: number }>(
        `SELECT v.id, v.at, c.version - v.number AS behind, v.url_id, v.number
         FROM version v JOIN crawled c ON c.url_id = v.url_id WHERE v.id > ? ORDER BY v.id LIMIT ?`,
        [afterId, limit],
      );
      const old = rows.filter(({ at, behind }) => behind > 0 && (behind >= keep || at < before));
      await dropVersions(
        sql,
        "url_id = ? AND number = ?",
        old.map((row) => [row.url_id, row.number]),
      );
      return { lastId: rows.at(-1)?.id ?? null, dropped: old.length };
    }),
  };
}
