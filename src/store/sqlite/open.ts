import { existsSync, realpathSync, statSync } from "node:fs";
import { StoreError } from "../../model/errors.js";
import { noCrawlAt } from "../sql/formats.js";
import { sqlStore } from "../sql/sql-store.js";
import type { Store } from "../store.js";
import { connect, type Connection, createFile, explain } from "./connect.js";
import { SqliteDatabase } from "./driver.js";
import { CrawlLock } from "./lock.js";
import { migrate, versionOf } from "./migrate.js";
import { MIGRATIONS } from "./schema.js";
import { soloCoordinator } from "./solo.js";
import { sqliteUpkeep } from "./upkeep.js";

export async function openSqliteStore(path: string, create: boolean, name = path): Promise<Store> {
  const db = openFile(path, create, name);
  const database = new SqliteDatabase(db, name);
  const realPath = realpathSync(path);
  const lock = new CrawlLock(realPath, name);
  return sqlStore(database, {
    name,
    coordinator: soloCoordinator(database, lock),
    bulkWrite: (work) => database.write(work),
    upkeep: sqliteUpkeep(database, realPath),
    close: () => database.alone(() => void db.close()).finally(() => lock.release()),
  });
}

function openFile(path: string, create: boolean, name: string): Connection {
  let db: Connection | undefined;
  try {
    if (!existsSync(path)) {
      if (!create) throw noCrawlAt(name);
      createFile(path);
    }
    if (!statSync(path).isFile()) throw new StoreError(`${name} is not a file. Name a database file with --db.`);
    db = connect(realpathSync(path), { fileMustExist: true, timeout: 10_000 });
    const version = versionOf(db, name);
    if (version === 0) {
      // SQLite takes a file of one byte for an empty database.
      if (statSync(path).size === 1) throw Object.assign(new Error("not a database"), { code: "SQLITE_NOTADB" });
      if (!create) throw noCrawlAt(name);
      // These two are ignored once the file is in WAL mode.
      db.pragma("page_size = 4096");
      db.pragma("auto_vacuum = INCREMENTAL");
    }
    if (create) db.pragma("journal_mode = WAL");
    if (version < MIGRATIONS.length) migrate(db, name);
    db.exec(`
      PRAGMA synchronous = NORMAL;
      PRAGMA cache_size = -32768;
      PRAGMA temp_store = MEMORY;
      PRAGMA wal_autocheckpoint = 4000;
      PRAGMA journal_size_limit = 33554432;
      PRAGMA busy_timeout = 0;
    `);
    return db;
  } catch (error) {
    db?.close();
    throw explain(error, name);
  }
}
