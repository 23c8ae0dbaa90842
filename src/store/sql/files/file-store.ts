import type { FileState, StoredFile } from "../../../model/file.js";
import { LIMITS } from "../../../model/limits.js";
import { isHtml } from "../../../parse/http/media-type.js";
import { isMessageType } from "../../../policy/outcome.js";
import type { FileStore } from "../../files.js";
import { urlKey } from "../commit/urls.js";
import { type Database, NEVER, one, type Param, reads, type Sql } from "../database.js";
import { readChunks } from "./chunks.js";
import { fileUse } from "./use.js";
import { saveFiles } from "./versions.js";

const VERSION = `SELECT u.id, u.url, v.at, v.status, v.redirect_to AS "redirectTo", v.hash, v.size,
    v.content_type AS "contentType", v.headers
  FROM file f JOIN url u ON u.id = f.url_id JOIN file_version v ON v.url_id = f.url_id`;
const AT = `${VERSION} AND v.number = coalesce(
    (SELECT max(number) FROM file_version WHERE url_id = f.url_id AND run_at <= ?),
    (SELECT min(number) FROM file_version WHERE url_id = f.url_id))`;
const AT_URL = `${AT} WHERE u.key = ?`;
const NEWEST_FIRST = `${VERSION} WHERE f.url_id = ? AND v.run_at <= ? ORDER BY v.number DESC`;
const LATEST = (test: string): string => `${VERSION} WHERE f.url_id = ? AND ${test} ORDER BY v.number DESC LIMIT 1`;

const STATE = `SELECT etag, last_modified AS "lastModified", identity, error, unused_at FROM file WHERE url_id = ?`;

const DISTINCT = `SELECT v.id, u.url, v.hash, v.size FROM file_version v JOIN url u ON u.id = v.url_id
  WHERE v.id > ? AND v.id = (SELECT min(id) FROM file_version WHERE hash = v.hash) ORDER BY v.id LIMIT ?`;

type Row = Omit<StoredFile, "bytes"> & { hash: string | null; size: number };

function fileOf({ hash, size, ...row }: Row): StoredFile {
  return { ...row, bytes: hash === null ? null : { hash, size } };
}

async function filesWhere(sql: Sql, query: string, ...params: Param[]): Promise<StoredFile[]> {
  return (await sql.all<Row>(query, params)).map(fileOf);
}

/** What a version is, or what its redirects end at. A web page or a text may be a notice in the place of the file. */
async function endOf(sql: Sql, start: StoredFile, at: number): Promise<"file" | "text" | "nothing"> {
  let file: StoredFile | undefined = start;
  for (let hops = 0; file?.redirectTo && hops < LIMITS.redirectHops; hops++)
    [file] = await filesWhere(sql, AT_URL, at, urlKey(file.redirectTo));
  if (!file?.bytes) return "nothing";
  return isHtml(file.contentType) || isMessageType(file.contentType) ? "text" : "file";
}

/** A redirect that ends at no file, as one to a sign-in page does, gives way to the last version that does. */
async function usable(sql: Sql, file: StoredFile, at: number): Promise<StoredFile> {
  const end = file.bytes ? "file" : await endOf(sql, file, at);
  if (end === "file") return file;
  for (const earlier of await filesWhere(sql, NEWEST_FIRST, file.id, at))
    if (![end, "nothing"].includes(await endOf(sql, earlier, at))) return earlier;
  return file;
}

async function stateOf(sql: Sql, id: number): Promise<FileState | null> {
  type StateRow = Omit<FileState, "isUnused" | "latest" | "lastWithBytes"> & { unused_at: number | null };
  const row = await one<StateRow>(sql, STATE, [id]);
  if (!row) return null;
  const [latest = null] = await filesWhere(sql, LATEST("TRUE"), id);
  const [lastWithBytes = null] = latest?.redirectTo
    ? await filesWhere(sql, LATEST("v.hash IS NOT NULL"), id)
    : [latest];
  const { unused_at, ...rest } = row;
  return { ...rest, isUnused: unused_at !== null, latest, lastWithBytes };
}

export function fileStore(database: Database): FileStore {
  return {
    ...fileUse(database),
    find: reads(database, async (sql, urls, at = NEVER) => {
      const files = [];
      const keys = urls.map((url) => [at, urlKey(url)]);
      for (const row of await sql.getEach<Row>(AT_URL, keys))
        files.push(row ? await usable(sql, fileOf(row), at) : null);
      return files;
    }),
    list: reads(database, async (sql, afterId, limit, at = NEVER) => {
      const files = [];
      for (const file of await filesWhere(
        sql,
        `${AT} WHERE f.url_id > ? ORDER BY f.url_id LIMIT ?`,
        at,
        afterId,
        limit,
      ))
        files.push(await usable(sql, file, at));
      return files;
    }),
    versionsOf: reads(database, async (sql, id) => (await filesWhere(sql, NEWEST_FIRST, id, NEVER)).reverse()),
    distinct: reads(database, (sql, afterId, limit) => sql.all(DISTINCT, [afterId, limit])),
    state: reads(database, stateOf),
    read: (bytes) => readChunks(database, bytes),
    save: (files, keepVersions) => saveFiles(database, files, keepVersions),
  };
}
