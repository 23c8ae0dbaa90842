import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../errors.js";
import { openSqliteStore } from "./sqlite/open.js";
import type { Location } from "./store.js";

const DEFAULT_DB = "data/crawl.db";

/** Without `cwd`, the name stays as it was typed. */
export function locate(db: string | undefined, cwd: string | undefined): Location {
  const typed = db ?? (process.env.CRAWLITE_DB || DEFAULT_DB);
  if (typeof typed !== "string" || typed.trim() === "" || typed === ":memory:") {
    throw new UsageError("--db takes the path of a database file");
  }
  const scheme = /^([a-z][a-z\d+]+):\/\//i.exec(typed)?.[1];
  if (scheme !== undefined) throw new UsageError(`--db takes the path of a database file, not a ${scheme}:// URL`);
  const path = resolve(cwd ?? "", typed);
  const name = cwd === undefined ? typed : path;
  return { name, exists: async () => existsSync(path), open: (create) => openSqliteStore(path, create, name) };
}
