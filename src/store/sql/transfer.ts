import { UsageError } from "../../model/errors.js";
import type { Chunk, Sink, Transfer } from "../transfer.js";
import { type Database, one, type Param, type Sql } from "./database.js";

/**
 * Each table's key, and how many of its rows are read at a time. `origin` is last, so that it arrives with its counters
 * after the rows that its triggers would count again.
 */
export const COPIED: Record<string, [key: string, rows: number]> = {
  meta: ["key", 16],
  run: ["id", 1000],
  host: ["id", 2000],
  robots: ["origin_id", 64],
  site_note: ["origin_id", 500],
  cookie_jar: ["domain", 100],
  family: ["origin_id, shape", 500],
  url: ["id", 2000],
  seed: ["url_id", 2000],
  seed_target: ["url_id", 2000],
  queue: ["url_id", 2000],
  crawled: ["url_id", 2000],
  page_copy: ["url_id", 2000],
  version: ["id", 500],
  first_response: ["id", 500],
  body: ["id", 2000],
  pack: ["id", 16],
  loose_pack: ["pack_id", 2000],
  link: ["url_id", 1000],
  lowered: ["url_id", 2000],
  listing: ["url_id", 2000],
  checked: ["url_id", 2000],
  file: ["url_id", 2000],
  file_version: ["id", 500],
  file_chunk: ["hash, number", 16],
  shared_edit: ["id", 500],
  change: ["id", 2000],
  outage: ["url_id", 2000],
  change_cursor: ["name", 2000],
  origin: ["id", 2000],
};

/** Runs a write that may wait long for its rows, and leaves the tables ready for new ids. */
export type BulkWrite = (work: (sql: Sql) => Promise<void>) => Promise<void>;

export function transfer(database: Database, name: string, bulkWrite: BulkWrite): Transfer {
  return {
    async dump(sink) {
      // What goes wrong at the other end is not for this database to explain, or to try again.
      const last = await database.read(async (sql) => {
        let [write] = await Promise.allSettled([sink.clear()]);
        for await (const chunk of chunksOf(sql)) {
          if (write.status === "rejected") break;
          [write] = await Promise.allSettled([sink.add(chunk)]);
        }
        return write;
      });
      if (last.status === "rejected") throw last.reason;
    },

    load: (dump, onProgress) =>
      bulkWrite(async (sql) => {
        if (await one(sql, "SELECT 1 FROM url LIMIT 1")) {
          throw new UsageError(`${name} holds a crawl already, and was left alone. Name a new database.`);
        }
        await dump(sinkOf(sql, onProgress));
      }),
  };
}

async function* chunksOf(sql: Sql): AsyncGenerator<Chunk> {
  for (const [table, [key, limit]] of Object.entries(COPIED)) {
    for (let after: Param[] | null = null; ; ) {
      const past: string = after ? `WHERE (${key}) > (${marks(after)})` : "";
      const query = `SELECT * FROM ${table} ${past} ORDER BY ${key} LIMIT ${limit}`;
      const rows: Chunk["rows"] = await sql.all(query, after ?? []);
      const last = rows.at(-1);
      if (!last) break;
      yield { table, rows };
      after = key.split(", ").map((column) => last[column] ?? null);
    }
  }
}

function sinkOf(sql: Sql, onProgress: ((rows: number) => void) | undefined): Sink {
  let written = 0;
  return {
    async clear() {
      written = 0;
      for (const table of Object.keys(COPIED)) await sql.run(`DELETE FROM ${table}`);
      await sql.settle();
    },
    async add({ table, rows }) {
      const columns = Object.keys(rows[0] ?? {});
      const names = columns.map((column) => `"${column.replaceAll('"', '""')}"`).join(", ");
      // Unlike `runEach`, this waits for the rows to be written, so that they do not pile up in memory.
      await sql.countEach(
        `INSERT INTO ${table} (${names}) VALUES (${marks(columns)})`,
        rows.map((row) => Object.values(row)),
      );
      await sql.settle();
      written += rows.length;
      onProgress?.(written);
    },
  };
}

function marks(values: readonly unknown[]): string {
  return values.map(() => "?").join(", ");
}
