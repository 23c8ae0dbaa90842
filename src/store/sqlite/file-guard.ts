import { randomUUID } from "node:crypto";
import { type BigIntStats, closeSync, fstatSync, ftruncateSync, openSync, statSync } from "node:fs";
import { codeOf, StoreError } from "../../model/errors.js";
import { connect, type Connection } from "./connect.js";

/** The errors that SQLite gives when the log belongs to another file. */
const MISFIT = /^SQLITE_(?:CORRUPT|NOTADB|ERROR|IOERR_SHORT_READ)/;
/** Earlier tokens are kept, so that a run which is still going can tell a later run from a replaced file. */
const TOKENS_KEPT = 1000;

/** What the holder of the crawl's lock knows its files by. */
interface Stamp {
  token: string;
  /** A descriptor of the log, which unlike the database has no locks that closing one would drop. */
  log: number;
  /** The database when the token was last found in it. */
  seen: BigIntStats | undefined;
}

/**
 * Notices that an open database was deleted, moved or replaced. SQLite would go on writing to a file that has no name,
 * or put the old file's log into the new one.
 */
export class FileGuard {
  readonly #file: BigIntStats | undefined;
  #stamp: Stamp | null = null;
  #loss: StoreError | null = null;

  constructor(
    private readonly db: Connection,
    private readonly path: string,
    private readonly name: string,
  ) {
    this.#file = statOf(path);
  }

  /**
   * Puts a token in a table that nothing else writes, by which to recognise the file. The inode will not do, because a
   * file that is copied over this one keeps it. Nor will the time, which changes at any process's checkpoint. The
   * checkpoint here moves the token out of the log, so that it is read from the file itself.
   */
  stamp(): void {
    this.unstamp();
    const token = randomUUID();
    // A backup that a command has opened has no log yet.
    this.db.pragma("journal_mode = WAL");
    const { lastInsertRowid: id } = this.db.prepare("INSERT INTO stamp (token) VALUES (?)").run(token);
    this.db.prepare("DELETE FROM stamp WHERE id <= ?").run(Number(id) - TOKENS_KEPT);
    this.db.pragma("wal_checkpoint(PASSIVE)");
    this.#stamp = { token, log: openSync(`${this.path}-wal`, "r+"), seen: statOf(this.path) };
  }

  unstamp(): void {
    if (this.#stamp) closeSync(this.#stamp.log);
    this.#stamp = null;
  }

  /**
   * Null while all is well. After an error nothing may be written, and the log has been emptied if it could harm
   * another file.
   */
  loss(): StoreError | null {
    const problem = this.#loss ? null : this.#look();
    if (problem) this.#loss = new StoreError(`${this.name} ${problem}`);
    return this.#loss;
  }

  #look(): string | null {
    const file = statOf(this.path);
    if (!file || !isSameFile(file, this.#file)) {
      this.#flushLog();
      return file
        ? "was replaced while it was in use. The new file was left alone: run this again to use it."
        : "was deleted or moved while it was in use. If it was moved, it has all that was stored: name it with --db.";
    }
    const stamp = this.#stamp;
    if (!stamp) return null;
    const holder = this.#holder(stamp, file);
    if (holder === "later run")
      return "was taken over by another crawl, as it can be if its -lock file is deleted. Nothing is lost.";
    if (holder === "other file") {
      ftruncateSync(stamp.log);
      return "was overwritten while it was in use. Run `crawlite verify`, and use `crawlite restore` for a backup.";
    }
    if (isSameFile(fstatSync(stamp.log, { bigint: true }), statOf(`${this.path}-wal`))) return null;
    this.#flushLog();
    return "lost its log, the file that ends in -wal, while it was in use. Nothing is lost: run this again.";
  }

  /** Whose the file is by its tokens. */
  #holder(stamp: Stamp, file: BigIntStats): "this run" | "later run" | "other file" {
    if (file.ctimeNs === stamp.seen?.ctimeNs && file.size === stamp.seen.size) return "this run";
    // A new connection has nothing in its cache.
    let fresh: Connection | undefined;
    try {
      fresh = connect(this.path, { readonly: true, timeout: 0 });
      const tokens = fresh.prepare("SELECT token FROM stamp ORDER BY id DESC").pluck().all();
      if (tokens[0] !== stamp.token) return tokens.includes(stamp.token) ? "later run" : "other file";
      stamp.seen = file;
      return "this run";
    } catch (error) {
      return MISFIT.test(codeOf(error)) ? "other file" : "this run";
    } finally {
      fresh?.close();
    }
  }

  /** Empties the log into the file that was opened, wherever that is now. */
  #flushLog(): void {
    try {
      this.db.exec("PRAGMA busy_timeout = 2000; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // The loss of the file is the error to give.
    }
  }
}

/** A copy must not pass for the file that it was made of, nor for one that a log could belong to. */
export function finishCopy(path: string): void {
  const db = connect(path, { fileMustExist: true });
  try {
    db.exec("PRAGMA journal_mode = MEMORY; DELETE FROM stamp");
  } finally {
    db.close();
  }
}

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

function isSameFile(a: BigIntStats, b: BigIntStats | undefined): boolean {
  return a.ino === b?.ino && a.dev === b.dev;
}
