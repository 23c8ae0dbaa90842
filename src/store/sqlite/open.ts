import { existsSync, realpathSync, statSync } from "node:fs";
import { DiskFullError, StoreError } from "../../model/errors.js";
import { noCrawlAt } from "../sql/formats.js";
import { sqlStore } from "../sql/sql-store.js";
import type { Store } from "../store.js";
import { connect, type Connection, createFile } from "./connect.js";
import { SqliteDatabase } from "./driver.js";
import { explain } from "./explain.js";
import { FileGuard } from "./file-guard.js";
import { CrawlLock } from "./lock.js";
import { migrate, versionOf } from "./migrate.js";
import { isReadOnly, openReadOnly } from "./read-only.js";
import { Reserve } from "./reserve.js";
import { MIGRATIONS } from "./schema.js";
import { soloCoordinator } from "./solo.js";
import { emptyStaleLog } from "./stale-log.js";
import { sqliteUpkeep } from "./upkeep.js";

/** On macOS only `checkpoint_fullfsync` makes a disk keep the order of writes through a power cut. */
const TUNING = `
  PRAGMA synchronous = NORMAL;
  PRAGMA checkpoint_fullfsync = ON;
  PRAGMA cache_size = -8192;
  PRAGMA temp_store = MEMORY;
  PRAGMA wal_autocheckpoint = 4000;
  PRAGMA journal_size_limit = 33554432;`;

export async function openSqliteStore(path: string, create: boolean, name = path): Promise<Store> {
  const realPath = findFile(path, create, name);
  const reserve = new Reserve(realPath);
  const db = openWithRoom(() => openFile(realPath, create, name), reserve);
  const guard = new FileGuard(db, realPath, name);
  const database = new SqliteDatabase(db, name, guard);
  const lock = new CrawlLock(realPath, name);
  return sqlStore(database, {
    name,
    coordinator: soloCoordinator(database, { lock, guard, reserve }),
    bulkWrite: (work) => database.write(work),
    upkeep: sqliteUpkeep(database, realPath, reserve),
    async close() {
      await database.close().finally(() => lock.release());
      reserve.close();
    },
  });
}

/** Gives its path without links. */
function findFile(path: string, create: boolean, name: string): string {
  try {
    if (!existsSync(path)) {
      if (!create) throw noCrawlAt(name);
      createFile(path);
    }
    if (!statSync(path).isFile()) throw new StoreError(`${name} is not a file. Name a database file with --db.`);
    return realpathSync(path);
  } catch (error) {
    throw explain(error, name);
  }
}

/** Even to read a database takes some room, for the index of its log. */
function openWithRoom(open: () => Connection, reserve: Reserve): Connection {
  try {
    return open();
  } catch (error) {
    if (error instanceof DiskFullError && reserve.lend()) return open();
    throw error;
  }
}

function openFile(path: string, create: boolean, name: string): Connection {
  let db: Connection | undefined;
  try {
    const isWritable = !isReadOnly(path);
    if (isWritable) emptyStaleLog(path);
    db = isWritable ? connect(path, { fileMustExist: true, timeout: 10_000 }) : openReadOnly(path, name);
    const version = versionOf(db, name);
    if (version === 0) {
      // SQLite takes a file of one byte for an empty database.
      if (statSync(path).size === 1) throw Object.assign(new Error("not a database"), { code: "SQLITE_NOTADB" });
      if (!create) throw noCrawlAt(name);
      shapeNewFile(db);
    }
    if (create && isWritable) db.pragma("journal_mode = WAL");
    db.exec(TUNING);
    if (version < MIGRATIONS.length) migrate(db, name);
    return db.exec("PRAGMA busy_timeout = 0");
  } catch (error) {
    db?.close();
    throw explain(error, name);
  }
}

/** These two are ignored once the file has a table or is in WAL mode. */
export function shapeNewFile(db: Connection): Connection {
  return db.exec("PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL");
}
