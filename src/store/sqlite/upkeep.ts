import { statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { checkRows } from "../sql/check.js";
import { repack } from "../sql/commit/repack.js";
import type { Upkeep } from "../store.js";
import { writeBackup } from "./backup.js";
import { explain } from "./connect.js";
import type { SqliteDatabase } from "./driver.js";

export function sqliteUpkeep(database: SqliteDatabase, realPath: string): Upkeep {
  const numberOf = (pragma: string): Promise<number> =>
    database.alone((db) => Number(db.pragma(pragma, { simple: true })));
  const size = async (): Promise<number> => (await numberOf("page_count")) * (await numberOf("page_size"));
  /** A few at a time, since each one that moves goes through the write-ahead log. Says whether it did any. */
  const giveBackPages = async (): Promise<boolean> => {
    const free = await numberOf("freelist_count");
    if (free > 0) await database.alone((db) => db.pragma("incremental_vacuum(1000)"));
    return (await numberOf("freelist_count")) < free;
  };
  return {
    indexPath: `${realPath}-search`,

    async freeBytes() {
      const disk = await statfs(dirname(realPath)).catch(() => null);
      return disk && disk.blocks > 0 ? disk.bavail * disk.bsize : null;
    },

    async check() {
      const rows = await database.read((sql) => sql.all<{ integrity_check: string }>("PRAGMA integrity_check(20)"));
      const problems = rows.flatMap((row) => row.integrity_check.split("\n")).filter((line) => line !== "ok");
      return problems.length > 0 ? problems : database.read(checkRows);
    },

    async tidy() {
      if (!(await repack(database, false))) return false;
      await giveBackPages();
      return true;
    },

    async shrink() {
      const before = await size();
      while (await repack(database, true)) await giveBackPages();
      while (await giveBackPages()) await setImmediate();
      // The file itself gets shorter only at a checkpoint. Beside a reader, that is left to a later one.
      await database.alone((db) => db.pragma("wal_checkpoint(TRUNCATE)"));
      return Math.max(0, before - (await size()));
    },

    // Unlike the backup API, which starts again at each write, this ends beside a running crawl.
    backup: (path) =>
      writeBackup(path, (partial) =>
        database.alone((db) => {
          try {
            db.prepare("VACUUM INTO ?").run(partial);
          } catch (error) {
            throw explain(error, path);
          }
        }),
      ),
  };
}
