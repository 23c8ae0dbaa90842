import type { CheckClaim, Timetable } from "../../../model/work.js";
import type { Batch, Committed } from "../../batch.js";
import { one, singles, type Sql, sure } from "../database.js";
import { noteWork } from "./found.js";
import { internUrls } from "./urls.js";

export const addChecks = (kind: string, condition: string): string =>
  `INSERT INTO checked (url_id, origin_id, kind) SELECT id, origin_id, '${kind}' FROM url WHERE ${condition} ON CONFLICT DO NOTHING`;

/** Notes the URLs that are to be asked for their status, and the answers of those that were. Gives the ids of the assets. */
export async function recordChecks(sql: Sql, batch: Batch, result: Committed): Promise<Map<string, number>> {
  await sql.runEach(
    "UPDATE checked SET read_at = ?, run_id = ?, status = ?, redirect_to = ?, error = ?, error_kind = ? WHERE url_id = ?",
    batch.checks.map(({ id, at, status, redirectTo, failure }) => [
      at,
      batch.runId,
      status,
      redirectTo,
      failure?.message ?? null,
      failure?.kind ?? null,
      id,
    ]),
  );
  const assets = [...new Map(batch.assets.toReversed().map((asset) => [asset.url, asset])).values()];
  const rows = await internUrls(
    sql,
    assets.map((asset) => ({ ...asset, skip: null })),
    "asset",
  );
  const outside = batch.checksExternal
    ? result.found.filter((_, index) => batch.found[index]?.skip === "out-of-scope")
    : [];
  const add = (statement: string, urls: readonly { id: number }[]) =>
    sql.allEach<{ origin_id: number }>(`${statement} RETURNING origin_id`, singles(urls.map(({ id }) => id)));
  const added = [
    ...(await add(addChecks("external", "id = ? AND skip = 'out-of-scope'"), outside)),
    ...(await add(addChecks("asset", "id = ? AND (role = 'asset' OR skip IS NOT NULL)"), rows)),
  ];
  for (const row of added) noteWork(result, row.origin_id, false);
  return new Map(assets.map(({ url }, index) => [url, sure(rows[index]).id]));
}

export function dueChecks(
  sql: Sql,
  originId: number,
  { checkMs, now, exceptRun }: Timetable,
  limit: number,
): Promise<CheckClaim[]> {
  return sql.allEach(
    `SELECT 'check' AS role, u.id, u.url, k.kind, u.depth, u.hops FROM checked k JOIN url u ON u.id = k.url_id
     WHERE k.origin_id = ? AND k.kind = ? AND k.read_at <= ? AND k.run_id <> ? ORDER BY k.read_at, k.url_id LIMIT ?`,
    Array.from(checkMs, ([kind, ms]) => [originId, kind, Math.max(0, Math.floor(now - ms)), exceptRun ?? -1, limit]),
  );
}

export async function nextCheckAt(sql: Sql, originId: number, { checkMs }: Timetable): Promise<number> {
  let at = Number.POSITIVE_INFINITY;
  for (const [kind, ms] of checkMs) {
    const query = "SELECT read_at FROM checked WHERE origin_id = ? AND kind = ? ORDER BY read_at LIMIT 1";
    const oldest = await one<{ read_at: number }>(sql, query, [originId, kind]);
    if (oldest) at = Math.min(at, oldest.read_at === 0 ? 0 : oldest.read_at + ms);
  }
  return at;
}
