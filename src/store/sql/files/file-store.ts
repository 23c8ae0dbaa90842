import type { StoredFile } from "../../../model/file.js";
import type { FileStore } from "../../files.js";
import { urlKey } from "../commit/urls.js";
import { type Database, NEVER, reads } from "../database.js";
import { readChunks } from "./chunks.js";

const VERSION = `SELECT u.id, u.url, v.at, v.status, v.redirect_to AS "redirectTo", v.hash, v.size,
    v.content_type AS "contentType", v.headers
  FROM file f JOIN url u ON u.id = f.url_id JOIN file_version v ON v.url_id = f.url_id`;
const AT = `${VERSION} AND v.number = coalesce(
    (SELECT max(number) FROM file_version WHERE url_id = f.url_id AND run_at <= ?),
    (SELECT min(number) FROM file_version WHERE url_id = f.url_id))`;

type Row = Omit<StoredFile, "bytes"> & { hash: string | null; size: number };

function fileOf({ hash, size, ...row }: Row): StoredFile {
  return { ...row, bytes: hash === null ? null : { hash, size } };
}

export function fileStore(database: Database): FileStore {
  return {
    find: reads(database, async (sql, urls, at = NEVER) => {
      const keys = urls.map((url) => [at, urlKey(url)]);
      return (await sql.getEach<Row>(`${AT} WHERE u.key = ?`, keys)).map((row) => (row ? fileOf(row) : null));
    }),
    list: reads(database, async (sql, afterId, limit, at = NEVER) =>
      (await sql.all<Row>(`${AT} WHERE f.url_id > ? ORDER BY f.url_id LIMIT ?`, [at, afterId, limit])).map(fileOf),
    ),
    versionsOf: reads(database, async (sql, id) =>
      (await sql.all<Row>(`${VERSION} WHERE f.url_id = ? ORDER BY v.number`, [id])).map(fileOf),
    ),
    read: (bytes) => readChunks(database, bytes),
  };
}
