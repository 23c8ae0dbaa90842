// SQLite makes two files beside a database even to read it, and a database of an older format has to be upgraded first.
import { accessSync, constants, copyFileSync, chmodSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { codeOf } from "../../model/errors.js";
import { TemporaryFolder } from "../../system/temporary-folder.js";
import { connect, type Connection } from "./connect.js";
import { explain } from "./explain.js";
import { migrate, versionOf } from "./migrate.js";
import { MIGRATIONS } from "./schema.js";

/** Whether the file or its folder exists and cannot be written. */
export function isReadOnly(path: string): boolean {
  try {
    for (const each of [path, dirname(path)]) if (existsSync(each)) accessSync(each, constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** Reads the file where it lies if SQLite can, and else a temporary copy. */
export function openReadOnly(path: string, name: string): Connection {
  let db: Connection | undefined;
  try {
    // With no log, nothing is writing to it.
    const place = existsSync(`${path}-wal`) ? path : `${pathToFileURL(path).href}?immutable=1`;
    db = connect(place, { readonly: true, timeout: 10_000 });
    if ([0, MIGRATIONS.length].includes(versionOf(db, name))) return db;
  } catch (error) {
    if (!/^SQLITE_(?:CANTOPEN|READONLY)/.test(codeOf(error))) {
      db?.close();
      throw error;
    }
  }
  db?.close();
  accessSync(path, constants.R_OK);
  return openCopy(path, name);
}

function openCopy(path: string, name: string): Connection {
  const folder = new TemporaryFolder("copy");
  const copy = join(folder.path, "crawl.db");
  let db: Connection | undefined;
  try {
    for (const suffix of ["", "-wal"].filter((each) => existsSync(path + each))) {
      copyFileSync(path + suffix, copy + suffix, constants.COPYFILE_FICLONE);
      chmodSync(copy + suffix, 0o600);
    }
    db = connect(copy, {});
    db.pragma("journal_mode = MEMORY");
    if (versionOf(db, name) > 0) migrate(db, name);
    return connect(copy, { readonly: true });
  } catch (error) {
    throw explain(error, `a temporary copy of ${name}`);
  } finally {
    db?.close();
    // A file that has no name lasts while it is open, and no kill can leave it behind.
    folder.remove();
  }
}
