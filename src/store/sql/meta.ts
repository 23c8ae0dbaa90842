import type { MetaStore } from "../store.js";
import { type Database, reads, scalar, type Sql, upsert, writes } from "./database.js";

const SCOPE_VERSION = "scope-edition";

export function getMeta(sql: Sql, key: string): Promise<string | null> {
  return scalar(sql, "SELECT value FROM meta WHERE key = ?", [key]);
}

export async function updateMeta(sql: Sql, key: string, change: (value: string | null) => string): Promise<void> {
  await sql.run(upsert("meta", "key", ["value"]), [key, change(await getMeta(sql, key))]);
}

export function metaStore(database: Database): MetaStore {
  return { get: reads(database, getMeta), update: writes(database, updateMeta) };
}

export async function scopeVersion(sql: Sql): Promise<number> {
  return Number(await getMeta(sql, SCOPE_VERSION));
}

export function raiseScopeVersion(sql: Sql): Promise<void> {
  return updateMeta(sql, SCOPE_VERSION, (scopeVersion) => String(Number(scopeVersion) + 1));
}
