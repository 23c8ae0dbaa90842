import { bucketOf } from "../../../policy/schedule.js";
import { wakeOrigins } from "../commit/urls.js";
import { byId, type Sql } from "../database.js";
import { applyPlacements, markUrls } from "../frontier/queue.js";
import { PARKED } from "./forget.js";

/** A page stays skipped until the sweep has placed it. */
export async function restoreForgotten(sql: Sql, urls: readonly { id: number }[]): Promise<void> {
  const ids = byId(urls);
  await sql.runEach(`UPDATE listing SET source = replace(source, '${PARKED}', '') WHERE url_id = ?`, ids);
  await sql.runEach(`UPDATE checked SET kind = replace(kind, '${PARKED}', '') WHERE url_id = ?`, ids);
  await sql.runEach("UPDATE url SET skip = NULL WHERE id = ? AND role IN ('listing', 'asset')", ids);
  await sql.runEach("UPDATE url SET role = 'page' WHERE id = ? AND role = 'forgotten'", ids);
  await markUrls(sql, urls);
  const rows = await sql.allEach<{ origin_id: number }>("SELECT origin_id FROM url WHERE id = ?", ids);
  await wakeOrigins(sql, new Set(rows.map((row) => row.origin_id)));
}

/** Makes pages of variants again, due now, since their records say that they have moved. Gives their origins. */
export async function restoreVariants(sql: Sql, urls: readonly { id: number }[]): Promise<number[]> {
  await sql.runEach("UPDATE url SET role = 'page' WHERE id = ? AND role = 'variant'", byId(urls));
  await markUrls(sql, urls);
  const rule = bucketOf({ kind: "requeued", leads: false });
  return applyPlacements(
    sql,
    urls.map(({ id }) => ({ id, skip: null, rule })),
  );
}
