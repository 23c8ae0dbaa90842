import { setImmediate } from "node:timers/promises";
import { count, type Database, type Sql } from "../database.js";

const IDS_PER_READ = 25_000;

/** The ids above the first number, up to the second. */
type IdRange = [afterId: number, lastId: number];

/**
 * Divides the ids of URLs past `afterId` among short reads. No index serves a search for rare rows, and one statement that
 * passed over a whole table would stop the process.
 */
export async function* idRanges(database: Database, afterId = 0): AsyncGenerator<IdRange> {
  const highest = await database.read((sql) => count(sql, "SELECT max(id) FROM url"));
  for (let from = afterId; from < highest; from += IDS_PER_READ) {
    if (from > afterId) await setImmediate();
    yield [from, from + IDS_PER_READ];
  }
}

/** The first `limit` rows past an id. `within` gives the first few of one range, in order. */
export async function firstRows<Row>(
  database: Database,
  afterId: number,
  limit: number,
  within: (sql: Sql, range: IdRange, limit: number) => Promise<Row[]>,
): Promise<Row[]> {
  let rows: Row[] = [];
  for await (const range of idRanges(database, afterId)) {
    rows = rows.concat(await database.read((sql) => within(sql, range, limit - rows.length)));
    if (rows.length >= limit) break;
  }
  return rows;
}
