import fs from "node:fs";
import { StoreError } from "../../model/errors.js";
import { discard, whenFree } from "../../system/whole-file.js";
import { connect, type Connection } from "./connect.js";
import { explain, isDamage } from "./explain.js";
import { finishCopy } from "./file-guard.js";
import { migrate, versionOf } from "./migrate.js";
import { isReadOnly, openReadOnly } from "./read-only.js";

/** Fills an empty file with the crawl in a backup, in today's format. The backup stays in its own. */
export function copyBackup(backup: { path: string; name: string }, to: { path: string; name: string }): void {
  let db: Connection | undefined;
  try {
    db = isReadOnly(backup.path) ? openReadOnly(backup.path, backup.name) : connect(backup.path, { timeout: 10_000 });
    if (versionOf(db, backup.name) === 0) throw new StoreError(`${backup.name} is empty, and was not restored.`);
    db.prepare("VACUUM INTO ?").run(to.path);
    db.close();
    db = connect(to.path, {});
    migrate(db, to.name);
    finishCopy(to.path);
  } catch (error) {
    const isBackups = isDamage(error) || /not a database|unable to open/.test(String(error));
    throw explain(error, isBackups ? backup.name : to.name);
  } finally {
    db?.close();
  }
}

/**
 * Moves `ready` to `path`, after renaming the database that is there and its log. Gives that database's new name, or
 * null if there was none. If any move fails, all are undone.
 */
export function putInPlace(ready: string, path: string, name: string): string | null {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const aside = old ? freeNameFor(path) : null;
  const moved: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    if (!whenFree(() => fs.renameSync(from, to)))
      throw new StoreError(`${name} is open in another program, or protected. Nothing was changed.`);
    moved.unshift([from, to]);
  };
  try {
    // The restored file gets the permissions of the one that it replaces.
    if (old) fs.chmodSync(ready, (old.mode & 0o666) | 0o600);
    for (const suffix of ["", "-wal", "-journal"].filter((each) => fs.existsSync(path + each))) {
      if (aside) move(path + suffix, aside + suffix);
      else fs.rmSync(path + suffix);
    }
    for (const suffix of ["-shm", "-search", "-search-journal", "-links", "-links-journal"]) discard(path + suffix);
    move(ready, path);
    return aside;
  } catch (error) {
    // With no file in its place, the next scheduled run would start a new crawl.
    for (const [from, to] of moved) fs.renameSync(to, from);
    throw explain(error, name);
  }
}

function freeNameFor(path: string): string {
  let aside = `${path}.old`;
  for (let number = 2; fs.existsSync(aside) || fs.existsSync(`${aside}-wal`); number++) aside = `${path}.old-${number}`;
  return aside;
}
