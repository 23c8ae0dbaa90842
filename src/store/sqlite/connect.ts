import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Sqlite from "better-sqlite3";
import { codeOf, messageOf, StoreError } from "../../model/errors.js";

export type Connection = Sqlite.Database;

const require = createRequire(import.meta.url);

/** Opens a SQLite file, explaining the two ways in which the native module goes wrong. */
export function connect(path: string, options: Sqlite.Options): Connection {
  const { version } = require("better-sqlite3/package.json") as { version: string };
  if (Number.parseInt(version, 10) >= 13 && Number.parseInt(process.versions.node, 10) < 22) {
    throw new StoreError(`better-sqlite3 ${version} crashes Node 20. Use Node 22, or install better-sqlite3@12.`);
  }
  // The native module reads this once. Only by a URI can a file be opened as one that cannot change.
  process.env.SQLITE_USE_URI ??= "1";
  try {
    return new (require("better-sqlite3") as typeof Sqlite)(path, options);
  } catch (error) {
    if (!/bindings file|NODE_MODULE_VERSION|\.node\b/.test(messageOf(error))) throw error;
    throw new StoreError(
      "better-sqlite3 is not built for this Node. Allow its install script, then run: npm rebuild better-sqlite3",
      { cause: error },
    );
  }
}

/**
 * Makes an empty file unless there is one, which it does not even open. By default it is private, since it will hold
 * cookies or pages from behind logins. SQLite gives its side files the same mode.
 */
export function createFile(path: string, mode = 0o600): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, "", { flag: "wx", mode });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}
