import { statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { StoreError } from "../../model/errors.js";
import { checkRows } from "../sql/check.js";
import { repack } from "../sql/commit/repack.js";
import type { Upkeep } from "../store.js";
import { writeBackup } from "./backup.js";
import type { SqliteDatabase } from "./driver.js";
import { explain, isDamage } from "./explain.js";
import { finishCopy } from "./file-guard.js";
import type { Reserve } from "./reserve.js";

/** How many pages to move at a time on a full disk. That needs much less room than the reserve frees. */
const PAGES_WHEN_FULL = 40;
const READER_PAUSE_MS = 50;
const READER_TRIES = 10_000 / READER_PAUSE_MS;

export function sqliteUpkeep(database: SqliteDatabase, realPath: string, reserve: Reserve): Upkeep {
  const numberOf = (pragma: string): Promise<number> =>
    database.alone((db) => Number(db.pragma(pragma, { simple: true })));
  const emptyLog = (): Promise<number> => numberOf("wal_checkpoint(TRUNCATE)");
  const makeRoom = async (): Promise<void> => {
    reserve.lend();
    await emptyLog();
    while (await giveBackPages(PAGES_WHEN_FULL)) await emptyLog();
  };
  /** A few at a time, since each one that moves goes through the write-ahead log. Says whether it did any. */
  const giveBackPages = async (most = 1000): Promise<boolean> => {
    const free = await numberOf("freelist_count");
    if (free > 0) await database.alone((db) => db.pragma(`incremental_vacuum(${most})`));
    return (await numberOf("freelist_count")) < free;
  };
  return {
    indexPath: `${realPath}-search`,
    mirrorIndexPath: `${realPath}-mirror`,
    linkIndexPath: `${realPath}-links`,

    bytes: async () => (await numberOf("page_count")) * (await numberOf("page_size")),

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

    makeRoom,

    async shrink() {
      while (await giveBackPages()) await setImmediate();
      while (await repack(database, true)) await giveBackPages();
      while (await giveBackPages()) await setImmediate();
      // The file itself gets shorter only at a checkpoint. Beside a reader, that is left to a later one.
      await emptyLog();
    },

    async erase() {
      while (await repack(database, true));
      // Free pages are not all: a page in use keeps what was once deleted from it or moved out of it.
      await database.alone((db) => {
        try {
          db.exec("PRAGMA temp_store = FILE; VACUUM");
        } finally {
          db.pragma("temp_store = MEMORY");
        }
      });
      // It gives 1 while a reader still needs the old pages.
      for (let tries = 1; (await emptyLog()) === 1; tries++) {
        if (tries === READER_TRIES) {
          throw new StoreError(
            `another program is reading ${realPath}, so what was deleted is still in its files. Close that one, and run this again.`,
          );
        }
        await sleep(READER_PAUSE_MS);
      }
    },

    // Unlike the backup API, which starts again at each write, this ends beside a running crawl.
    backup: (path) =>
      writeBackup(path, (partial) =>
        database.alone((db) => {
          try {
            db.prepare("VACUUM INTO ?").run(partial);
            finishCopy(partial);
          } catch (error) {
            // Only the crawl is read, so any damage is in that. Other errors concern the backup.
            throw isDamage(error) ? error : explain(error, path);
          }
        }),
      ),
  };
}
