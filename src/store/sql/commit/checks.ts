import type { Batch, Committed } from "../../batch.js";
import { byId, type Sql, sure } from "../database.js";
import { errorColumns } from "../rows.js";
import { noteWork } from "./found.js";
import { internUrls } from "./urls.js";

export const addChecks = (kind: string, condition: string): string =>
  `INSERT INTO checked (url_id, origin_id, kind) SELECT id, origin_id, '${kind}' FROM url WHERE ${condition} ON CONFLICT DO NOTHING`;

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
  const add = (statement: string, urls: readonly { id: number }[]) =>
    sql.allEach<{ origin_id: number }>(`${statement} RETURNING origin_id`, byId(urls));
  const added = [
    ...(await add(addChecks("external", "id = ? AND skip = 'out-of-scope'"), outside)),
    ...(await add(addChecks("asset", "id = ? AND (role = 'asset' OR skip IS NOT NULL)"), rows)),
  ];
  for (const row of added) noteWork(result, row.origin_id, false);
  return new Map(assets.map(({ url }, index) => [url, sure(rows[index]).id]));
}
