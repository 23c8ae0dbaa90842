// A file is asked for by its row in `checked` or, if its URL is a page of the crawl, by that page's visit.
import type { Asset } from "../../batch.js";
import { bucketOf } from "../../../policy/schedule.js";
import { byId, type Sql } from "../database.js";

type Kind = Asset["kind"];
type Woken = { origin_id: number };

/** A check takes on a later kind, and never an earlier one. One that is forgotten has none of these, and stays as it is. */
const KINDS = ["unused", "external", "asset", "download", "file"] as const;
const isStored = (kind: Kind): boolean => kind === "download" || kind === "file";

function addCheck(kind: Kind): string {
  const earlier = KINDS.slice(0, KINDS.indexOf(kind)).map((name) => `'${name}'`);
  // What was asked for its status only has to be asked again.
  const again = (column: string): string =>
    `${column} = CASE WHEN checked.kind = 'download' THEN checked.${column} ELSE 0 END`;
  const changes = [`kind = '${kind}'`, ...(isStored(kind) ? [again("read_at"), again("run_id")] : [])];
  const action =
    earlier.length > 0 ? `UPDATE SET ${changes.join()} WHERE checked.kind IN (${earlier.join()})` : "NOTHING";
  return `INSERT INTO checked (url_id, origin_id, kind) SELECT id, origin_id, '${kind}' FROM url
    WHERE id = ? AND (role = 'asset' OR skip IS NOT NULL) AND role <> 'listing'
    ON CONFLICT (url_id) DO ${action} RETURNING origin_id`;
}

/** Notes that these URLs are to be checked or stored. Gives the origins that have gained work, and whether that is a file. */
export async function want(
  sql: Sql,
  urls: readonly (Pick<Asset, "kind" | "isFile"> & { id: number })[],
  now: number,
): Promise<[originId: number, isFile: boolean][]> {
  const woken: [number, boolean][] = [];
  for (const kind of KINDS.filter((name) => name !== "external")) {
    const those = urls.filter((url) => url.kind === kind);
    if (those.length === 0) continue;
    const rows = await sql.allEach<Woken>(addCheck(kind), byId(those));
    if (kind !== "unused") for (const row of rows) woken.push([row.origin_id, isStored(kind)]);
    const files = those.filter(({ isFile }) => isFile);
    await sql.runEach(
      `INSERT INTO file (url_id, unused_at) VALUES (?, ?) ON CONFLICT (url_id)
       DO ${isStored(kind) ? "UPDATE SET unused_at = NULL WHERE file.unused_at IS NOT NULL" : "NOTHING"}`,
      files.map(({ id }) => [id, isStored(kind) ? null : now]),
    );
  }
  return woken;
}

/** Makes those of these pages due that were visited before it was known that their bytes are wanted. Gives their origins. */
export async function revisitForFiles(sql: Sql, urls: readonly { id: number }[]): Promise<number[]> {
  const rows = await sql.allEach<Woken>(
    `UPDATE crawled SET rule = '${bucketOf({ kind: "requeued", leads: false })}' WHERE url_id = ? AND rule IS NOT NULL
       AND EXISTS (SELECT 1 FROM file WHERE url_id = crawled.url_id AND asked_at = 0 AND unused_at IS NULL)
     RETURNING origin_id`,
    byId(urls),
  );
  return rows.map((row) => row.origin_id);
}

/** Has these files asked for at once. Gives their origins. */
export async function askAgain(sql: Sql, files: readonly { id: number }[]): Promise<number[]> {
  await sql.runEach("UPDATE file SET asked_at = 0 WHERE url_id = ?", byId(files));
  const checks = await sql.allEach<Woken>(
    "UPDATE checked SET read_at = 0, run_id = 0 WHERE url_id = ? AND kind IN ('file', 'download') RETURNING origin_id",
    byId(files),
  );
  return [...checks.map((row) => row.origin_id), ...(await revisitForFiles(sql, files))];
}

/** Has these files asked for no more. One that is also a link out of the site may still be checked as that. */
export async function setUnused(sql: Sql, files: readonly { id: number }[], now: number): Promise<void> {
  await sql.runEach(
    "UPDATE file SET unused_at = ? WHERE url_id = ? AND unused_at IS NULL",
    files.map(({ id }) => [now, id]),
  );
  await sql.runEach(
    `UPDATE checked SET kind = CASE WHEN (SELECT skip FROM url WHERE id = url_id) = 'out-of-scope' THEN 'external' ELSE 'unused' END
     WHERE url_id = ? AND kind IN ('file', 'download')`,
    byId(files),
  );
}
