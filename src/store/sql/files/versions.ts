import type { FileResponse } from "../../files.js";
import { byId, type Database, type ParamRows, type Sql, upsert } from "../database.js";
import { dropUnusedChunks, lacking, writeChunks } from "./chunks.js";

/** A row of `file_version` that is neither its file's latest, nor the latest with bytes: a redirect may prove to be an outage. */
export const IS_OLD = `EXISTS (SELECT 1 FROM file_version later WHERE later.url_id = file_version.url_id
  AND later.number > file_version.number AND (later.hash IS NOT NULL OR file_version.hash IS NULL))`;

const LATEST = "SELECT number, hash, redirect_to FROM file_version WHERE url_id = ? ORDER BY number DESC LIMIT 1";
type Latest = { number: number; hash: string | null; redirect_to: string | null };

/** The bytes go first, in as many transactions as they need, and one more makes them versions. */
export async function saveFiles(database: Database, files: readonly FileResponse[], keep: number): Promise<void> {
  const contents = files.flatMap(({ bytes, source }) => (bytes && source ? { ...bytes, source } : []));
  const scope = () => ({ urlIds: files.map(({ id }) => id) });
  // Until a version names them, another process may delete the chunks as strays. They are then written again.
  for (let absent = await database.read((sql) => lacking(sql, contents)); ; ) {
    await writeChunks(database, absent);
    absent = await database.write(async (sql) => {
      await sql.inOrder();
      const lost = await lacking(sql, contents);
      if (lost.length === 0) await saveVersions(sql, files, keep);
      return lost;
    }, scope);
    if (absent.length === 0) return;
  }
}

async function saveVersions(sql: Sql, all: readonly FileResponse[], keep: number): Promise<void> {
  const latest = await sql.getEach<Latest>(LATEST, byId(all));
  const files = all.map((file, index) => {
    const { number = 0, hash, redirect_to: redirectTo } = latest[index] ?? {};
    return {
      ...file,
      number: number + 1,
      isNew: hash !== (file.bytes?.hash ?? null) || redirectTo !== file.redirectTo,
    };
  });
  // One that came without its bytes was the same as a version that has been pruned since, and has to be asked for in full.
  const held = files.filter(({ isNew, bytes, source }) => !isNew || !bytes || source);
  await sql.runEach(
    upsert("file", "url_id", ["etag", "last_modified", "identity"]),
    held.map(({ id, etag, lastModified, identity }) => [id, etag, lastModified, identity]),
  );
  const added = held.filter(({ isNew }) => isNew);
  await sql.runEach(
    `INSERT INTO file_version (url_id, number, at, run_at, status, redirect_to, hash, size, content_type, headers)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    added.map(({ id, number, at, runAt, status, redirectTo, bytes, contentType, headers }) => {
      return [id, number, at, runAt, status, redirectTo, bytes?.hash ?? null, bytes?.size ?? 0, contentType, headers];
    }),
  );
  await dropFileVersions(
    sql,
    `url_id = ? AND number <= ? AND ${IS_OLD}`,
    added.flatMap(({ id, number }) => (number > keep ? [[id, number - keep]] : [])),
  );
}

/** Deletes versions, and the bytes that only they had. Gives their number. */
export async function dropFileVersions(sql: Sql, condition: string, rows: ParamRows): Promise<number> {
  const dropped = await sql.allEach<{ hash: string | null }>(
    `DELETE FROM file_version WHERE ${condition} RETURNING hash`,
    rows,
  );
  await dropUnusedChunks(sql, new Set(dropped.flatMap(({ hash }) => hash ?? [])));
  return dropped.length;
}

/** Leaves of these files only that they were once wanted. Gives the number of versions that they had. */
export async function dropFiles(sql: Sql, files: readonly { id: number }[]): Promise<number> {
  await sql.runEach(
    `UPDATE file SET asked_at = 0, etag = NULL, last_modified = NULL, identity = NULL, error = NULL, error_kind = NULL
     WHERE url_id = ?`,
    byId(files),
  );
  return dropFileVersions(sql, "url_id = ?", byId(files));
}
