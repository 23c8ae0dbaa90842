import type { Batch, Committed } from "../../batch.js";
import { byId, singles, type Sql, sure, upsert } from "../database.js";
import { revisitForFiles, want } from "../files/wanted.js";
import { packIds } from "../link-codec.js";
import { errorColumns } from "../rows.js";
import { noteWork } from "./found.js";
import { internUrls } from "./urls.js";

export const addExternalChecks = (condition: string): string =>
  `INSERT INTO checked (url_id, origin_id, kind) SELECT id, origin_id, 'external' FROM url WHERE ${condition} ON CONFLICT DO NOTHING`;

/** Notes the URLs that are to be asked for their status, and the answers of those that were. Gives the ids of the assets. */
export async function recordChecks(sql: Sql, batch: Batch, result: Committed): Promise<Map<string, number>> {
  await sql.runEach(
    "UPDATE checked SET read_at = ?, run_id = ?, status = ?, redirect_to = ?, error = ?, error_kind = ? WHERE url_id = ?",
    batch.checks.map((k) => [k.at, batch.runId, k.status, k.redirectTo, ...errorColumns(k.failure), k.id]),
  );
  const assets = [...new Map(batch.assets.toReversed().map((asset) => [asset.url, asset])).values()];
  const rows = await internUrls(sql, assets, "asset");
  const outside = batch.checksExternal
    ? result.found.filter((_, index) => batch.found[index]?.skip === "out-of-scope")
    : [];
  const added = await sql.allEach<{ origin_id: number }>(
    `${addExternalChecks("id = ? AND skip = 'out-of-scope'")} RETURNING origin_id`,
    byId(outside),
  );
  for (const row of added) noteWork(result, row.origin_id, false);
  const ids = new Map(assets.map(({ url }, index) => [url, sure(rows[index]).id]));
  // The pages of a site mostly load the same.
  const wanted = new Map(
    batch.assets.map(({ url, kind, isFile }) => [`${kind} ${isFile} ${url}`, { id: sure(ids.get(url)), kind, isFile }]),
  );
  for (const [originId, isFile] of await want(sql, [...wanted.values()], batch.hints.now))
    noteWork(result, originId, isFile);
  return ids;
}

/**
 * Records the requests for files. This must follow `recordVisits`: a style sheet may also be a page, and storing that
 * page would erase the sheet's links.
 */
export async function recordFiles(
  sql: Sql,
  batch: Batch,
  result: Committed,
  assetIds: ReadonlyMap<string, number>,
): Promise<void> {
  if (batch.fileKind === null && batch.files.length === 0) return;
  await sql.runEach(
    upsert("file", "url_id", ["asked_at", "error", "error_kind"]),
    batch.files.map(({ id, at, failure }) => [id, at, ...errorColumns(failure)]),
  );
  const packed = (urls: readonly string[]): Uint8Array => packIds(urls.map((url) => sure(assetIds.get(url))));
  await sql.runEach(
    "INSERT INTO link (url_id, targets, assets) VALUES (?, ?, ?) ON CONFLICT (url_id) DO UPDATE SET assets = excluded.assets",
    batch.files.flatMap(({ id, loads }) => (loads?.length ? [[id, packed([]), packed(loads)]] : [])),
  );
  await sql.runEach(
    "UPDATE link SET assets = NULL WHERE url_id = ?",
    byId(batch.files.filter(({ loads }) => loads?.length === 0)),
  );
  const { fileKind } = batch;
  if (fileKind === null) return;
  // A file that is left out as a page, being taken for a tool or a trap, is still wanted.
  const skipped = await sql.allEach<{ id: number }>(
    "SELECT url_id AS id FROM file WHERE url_id = ? AND unused_at IS NULL",
    singles([...batch.cuts, ...batch.placements.map(({ id }) => id)]),
  );
  const files = skipped.map(({ id }) => ({ id, kind: fileKind, isFile: true }));
  for (const [originId] of await want(sql, files, batch.hints.now)) noteWork(result, originId, true);
  const urls = [...batch.visits, ...Array.from(assetIds.values(), (id) => ({ id }))];
  for (const originId of await revisitForFiles(sql, urls)) noteWork(result, originId, false);
}
