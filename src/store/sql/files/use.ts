// What decides which files are still of use, and the removal of those that are not.
import type { FileUse, WantedFile } from "../../files.js";
import { wakeOrigins } from "../commit/urls.js";
import { byId, type Database, reads, writes } from "../database.js";
import { unpackIds } from "../link-codec.js";
import { dropStrayChunks } from "./chunks.js";
import { dropFiles, dropFileVersions, IS_OLD } from "./versions.js";
import { askAgain, revisitForFiles, setUnused, want } from "./wanted.js";

const WANTED = `SELECT u.id, u.url, f.unused_at AS "unusedAt", f.error_kind AS "errorKind", k.kind, u.found_on AS "foundOn",
    CASE WHEN u.role = 'page' AND u.skip IS NULL THEN 1 ELSE 0 END AS "isPage",
    (SELECT count(*) FROM url WHERE id = u.found_on AND role IN ('forgotten', 'asset') AND skip = 'excluded')
      AS "isFoundOnForgotten",
    (SELECT assets FROM link WHERE url_id = u.id) AS loads
  FROM file f JOIN url u ON u.id = f.url_id LEFT JOIN checked k ON k.url_id = u.id
  WHERE f.url_id > ? ORDER BY f.url_id LIMIT ?`;

const PAGES = `SELECT c.url_id AS id, l.targets, l.assets, c.own_role, c.redirect_to
  FROM crawled c LEFT JOIN link l ON l.url_id = c.url_id AND c.presence = 'live'
  WHERE c.url_id > ? AND (c.presence = 'live' OR c.redirect_to IS NOT NULL) ORDER BY c.url_id LIMIT ?`;

type Ids = Uint8Array | null;
type PageRow = { id: number; targets: Ids; assets: Ids; own_role: string | null; redirect_to: string | null };
const idsIn = (packed: Ids): number[] => (packed ? unpackIds(packed) : []);

export function fileUse(database: Database): FileUse {
  return {
    wanted: reads(database, async (sql, afterId, limit) =>
      (await sql.all<Omit<WantedFile, "loads"> & { loads: Ids }>(WANTED, [afterId, limit])).map((row) => ({
        ...row,
        isPage: Boolean(row.isPage),
        isFoundOnForgotten: Boolean(row.isFoundOnForgotten),
        loads: idsIn(row.loads),
      })),
    ),

    users: reads(database, async (sql, afterId, limit) => {
      const rows = await sql.all<PageRow>(PAGES, [afterId, limit]);
      return rows.map(({ id, targets, assets, own_role, redirect_to: redirectTo }) => {
        return { id, isTool: own_role === "tool", links: idsIn(targets), loads: idsIn(assets), redirectTo };
      });
    }),

    setUnused: writes(database, setUnused),

    setUsed: writes(database, async (sql, files, now) => {
      const wanted = files.map((file) => ({ ...file, isFile: true }));
      const woken = (await want(sql, wanted, now)).map(([originId]) => originId);
      await wakeOrigins(sql, new Set([...woken, ...(await revisitForFiles(sql, files))]));
    }),

    askAgain: writes(database, async (sql, files) => wakeOrigins(sql, new Set(await askAgain(sql, files)))),

    drop: writes(database, dropFiles),

    prune: writes(database, async (sql, files, { keep, before }) =>
      dropFileVersions(
        sql,
        `url_id = ? AND ${IS_OLD}
           AND (at < ? OR number <= (SELECT max(number) FROM file_version own WHERE own.url_id = file_version.url_id) - ?)`,
        byId(files).map((id) => [...id, before, Math.min(keep, 2 ** 31 - 1)]),
      ),
    ),

    dropStrayBytes: () => dropStrayChunks(database),
  };
}
