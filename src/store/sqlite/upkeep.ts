import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { UsageError } from "../../errors.js";
import { checkRows } from "../sql/check.js";
import type { Upkeep } from "../store.js";
import { explain } from "./connect.js";
import type { SqliteDatabase } from "./driver.js";

export function sqliteUpkeep(database: SqliteDatabase, realPath: string): Upkeep {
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

    async backup(path) {
      if (existsSync(path)) {
        const what = statSync(path).isDirectory() ? "is a folder" : "already exists";
        throw new UsageError(`${path} ${what}. Give the backup the name of a new file.`);
      }
      const partial = `${path}.${process.pid}.partial`;
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(partial, "", { mode: 0o600 });
        // Unlike the backup API, which starts again at each write, this ends beside a running crawl.
        await database.alone((db) => {
          try {
            db.prepare("VACUUM INTO ?").run(partial);
          } catch (error) {
            throw explain(error, path);
          }
        });
        const file = await open(partial, "r+");
        await file.sync().finally(() => file.close());
        renameSync(partial, path);
      } catch (error) {
        if (existsSync(partial)) rmSync(partial);
        throw explain(error, path);
      }
    },
  };
}
