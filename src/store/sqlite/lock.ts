import { existsSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LockedError } from "../../model/errors.js";
import { connect, type Connection, createFile } from "./connect.js";
import { explain, isBusy } from "./explain.js";
import { isReadOnly } from "./read-only.js";

/** Keeps each held lock from the garbage collector, which would release it silently. */
const held = new Set<Connection>();

/**
 * An open transaction on a side file. The system releases it at any kind of death, so it is never stale.
 * The holder must not touch that file through `fs`: closing any descriptor of it drops a POSIX lock.
 */
export class CrawlLock {
  readonly #path: string;
  readonly #mode: number;
  readonly #name: string;
  #db: Connection | null = null;

  constructor(realPath: string, name: string) {
    this.#path = `${realPath}-lock`;
    // Whoever can open the file can hold the lock, so it is no more open than the database.
    this.#mode = (statSync(realPath, { throwIfNoEntry: false })?.mode ?? 0o600) & 0o666;
    this.#name = name;
  }

  async take(): Promise<void> {
    // `isTaken` in another process holds the file for an instant, so one refusal proves nothing.
    for (let tries = 0; tries < 10; tries++) {
      const db = this.#try("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE", false);
      if (db) {
        this.#db = db;
        held.add(db);
        return;
      }
      await sleep(20 + Math.random() * 20);
    }
    throw new LockedError(`another crawl is running on ${this.#name}. Let it end, or use a different --db.`);
  }

  release(): void {
    if (!this.#db) return;
    held.delete(this.#db);
    this.#db.close();
    this.#db = null;
  }

  isTaken(): boolean {
    if (this.#db) return true;
    if (!existsSync(this.#path)) return false;
    return this.#try("SELECT count(*) FROM sqlite_schema", true)?.close() === undefined;
  }

  #try(statement: string, readonly: boolean): Connection | null {
    let db: Connection | undefined;
    try {
      if (!readonly) createFile(this.#path, this.#mode);
      db = connect(this.#path, { timeout: 0, readonly });
      return db.exec(statement);
    } catch (error) {
      db?.close();
      if (isBusy(error)) return null;
      throw explain(error, `${this.#name}-lock`);
    }
  }
}

/** Runs `work` while no crawl does, on a file that need not open or exist. */
export async function whileLocked<Result>(
  realPath: string,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const lock = new CrawlLock(realPath, name);
  // A failing disk is often mounted read-only, and then no crawl can run on it.
  if (!isReadOnly(realPath)) await lock.take();
  return work().finally(() => lock.release());
}
