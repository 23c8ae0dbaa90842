import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import { openSqliteStore } from "../../../src/store/sqlite/open.js";
import type { Store } from "../../../src/store/store.js";
import { Bench, NOW } from "../contract/bench.js";

/** A path in a folder of its own, which is removed when the test ends. */
export function tempPath(name = "crawl.db"): string {
  const folder = mkdtempSync(join(tmpdir(), "crawlite-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export async function open(path: string, create = true): Promise<Store> {
  const store = await openSqliteStore(path, create);
  onTestFinished(() => store.close());
  return store;
}

export async function bench(path: string): Promise<Bench> {
  const store = await open(path);
  return new Bench(store, await store.runs.begin(NOW));
}

/** Works on the file as any other SQLite program would. */
export function withSql<T>(path: string, work: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(path);
  try {
    return work(db);
  } finally {
    db.close();
  }
}

export function select(path: string, query: string): unknown[] {
  return withSql(path, (db) => db.prepare(query).all());
}

/** Starts another process on the store, and waits until it is at its job. */
export async function startProcess(job: "lock" | "probe" | "write", path: string): Promise<ChildProcess> {
  const script = fileURLToPath(new URL("process.mjs", import.meta.url));
  const child = spawn(process.execPath, ["--expose-gc", script, job, path], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => kill(child));
  await new Promise((resolve, reject) => {
    child.stdout.once("data", resolve);
    child.once("exit", () => reject(new Error(`the process that should ${job} ended early`)));
  });
  return child;
}

export async function kill(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}
