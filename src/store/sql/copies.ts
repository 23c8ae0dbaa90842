import type { CopyStore, CopyVerdict, Relative, Suspect } from "../copies.js";
import { IS_OF_PAGE } from "./aside/notices.js";
import { urlKey } from "./commit/urls.js";
import { byId, type Database, one, reads, singles, type Sql, upsert, writes } from "./database.js";
import { SEED_ID } from "./rows.js";

/** Selects a `Relative` from `url u` and `JOINS`. */
const RELATIVE = `u.id, u.url, v.title, coalesce(c.version, 0) AS version, c.redirect_to AS "redirectTo",
  CASE WHEN c.presence = 'live' AND u.role = 'page' THEN 1 END AS "isLive", CASE WHEN c.own_role = 'tool' THEN 1 END AS "isTool",
  CASE WHEN c.url_id IS NULL AND u.skip IS NULL AND u.role = 'page' THEN 1 END AS "isQueued", ${SEED_ID} AS "isRoot",
  (SELECT url FROM url WHERE id = p.original_id) AS original, p.original_version AS "isCopy"`;
const JOINS = `LEFT JOIN crawled c ON c.url_id = u.id LEFT JOIN version v ON v.url_id = u.id AND v.number = c.version
  LEFT JOIN page_copy p ON p.url_id = u.id`;

/** Only the first version with these bytes is looked at, since there may be thousands. */
const FIRST_TWIN = "(SELECT min(id) FROM version WHERE body_id = v.body_id)";
const SUSPECT = `${RELATIVE}, v.canonical, u.family, p.original_version AS "originalVersion", (SELECT tu.url FROM version t JOIN url tu ON tu.id = t.url_id
  WHERE t.id = ${FIRST_TWIN} AND tu.origin_id = u.origin_id AND tu.id <> u.id) AS twin`;

const SUSPECTS = `SELECT ${SUSPECT} FROM version v JOIN url u ON u.id = v.url_id
  JOIN crawled c ON c.url_id = v.url_id AND c.version = v.number LEFT JOIN page_copy p ON p.url_id = u.id
  WHERE v.id > ? AND v.id <= ? AND (v.canonical <> u.url OR p.url_id IS NOT NULL OR u.family IS NOT NULL
    OR u.url LIKE ? OR u.url LIKE '%/index.%' OR u.url LIKE '%/default.%' OR ${FIRST_TWIN} < v.id) ORDER BY v.id`;

const OUTDATED = `SELECT ${SUSPECT} FROM page_copy k JOIN url u ON u.id = k.url_id ${JOINS}
  JOIN url ou ON ou.id = k.original_id LEFT JOIN crawled o ON o.url_id = k.original_id
  WHERE k.url_id > ? AND CASE
    WHEN k.original_version = 0 THEN o.url_id IS NOT NULL
    WHEN k.original_version < 0 THEN o.version <> -k.original_version
    WHEN o.presence = 'live' AND ou.role = 'page'
      THEN o.version <> k.original_version AND (c.run_id = o.run_id OR c.last_crawled_at >= o.last_changed_at)
    ELSE TRUE END
  ORDER BY k.url_id LIMIT ?`;

const OF_COPIES = `id > ? AND minor = 0 AND kind IN ('gone', 'moved', 'back') AND version > 0
  AND EXISTS (SELECT 1 FROM page_copy WHERE url_id = change.url_id AND original_version > 0)`;

const ANNOUNCE = `INSERT INTO change (url_id, kind, at, version, former_version, baseline)
  SELECT url_id, 'added', ?, version, 0, 0 FROM crawled c
  WHERE url_id = ? AND presence = 'live' AND coalesce(own_role, '') <> 'tool'
    AND NOT EXISTS (SELECT 1 FROM change x WHERE url_id = c.url_id AND id > ? AND minor = 0 AND ${IS_OF_PAGE})`;

function withFlags<Row extends Relative>(rows: Row[]): Row[] {
  for (const row of rows)
    for (const flag of ["isLive", "isQueued", "isTool", "isRoot", "isCopy"] as const) row[flag] = Number(row[flag]) > 0;
  return rows;
}

export function copyStore(database: Database): CopyStore {
  return {
    suspects: reads(database, async (sql, after, last) =>
      withFlags(await sql.all<Suspect>(SUSPECTS, [after, last, "%?%"])),
    ),
    outdated: reads(database, async (sql, afterId, limit) =>
      withFlags(await sql.all<Suspect>(OUTDATED, [afterId, limit])),
    ),
    relatives: reads(database, async (sql, urls) => {
      const query = `SELECT ${RELATIVE} FROM url u ${JOINS} WHERE u.key = ?`;
      return withFlags(await sql.allEach<Relative>(query, singles(urls.map(urlKey))));
    }),
    settle: writes(database, settle),
    async quieten(changeId) {
      if (await database.read((sql) => one(sql, `SELECT 1 FROM change WHERE ${OF_COPIES} LIMIT 1`, [changeId])))
        await database.write((sql) => sql.run(`UPDATE change SET minor = 1 WHERE ${OF_COPIES}`, [changeId]));
    },
  };
}

async function settle(sql: Sql, verdicts: readonly CopyVerdict[], changeId: number, now: number): Promise<void> {
  const related = verdicts.flatMap(({ id, isEcho, original }) => (original ? { id, isEcho, original } : []));
  const copies = related.filter(({ original }) => original.version > 0);
  await sql.runEach("DELETE FROM page_copy WHERE url_id = ?", byId(verdicts));
  await sql.runEach(
    upsert("page_copy", "url_id", ["original_id", "original_version"]),
    related.map(({ id, original }) => [id, original.id, original.version]),
  );
  await sql.runEach(
    "UPDATE page_copy SET original_id = ?, original_version = ? WHERE original_id = ? AND original_version > 0",
    copies.map(({ id, original }) => [original.id, original.version, id]),
  );
  // A page that has turned into a copy has changed, for those who knew it.
  await sql.runEach(
    "UPDATE change SET minor = 1 WHERE url_id = ? AND id > ? AND version > 0 AND (? = 1 OR kind = 'added')",
    copies.map(({ id, isEcho }) => [id, changeId, Number(isEcho)]),
  );
  await sql.inOrder();
  const freed = verdicts.filter(({ wasCopy, original }) => wasCopy && (original?.version ?? 0) <= 0);
  await sql.runEach(
    ANNOUNCE,
    freed.map(({ id }) => [now, id, changeId]),
  );
}
