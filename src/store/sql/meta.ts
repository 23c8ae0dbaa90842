import type { MetaStore } from "../store.js";
import { type Database, one, type Sql, upsert } from "./database.js";

const SCOPE_VERSION = "scope-edition";

async function get(sql: Sql, key: string): Promise<string | null> {
  return (await one<{ value: string }>(sql, "SELECT value FROM meta WHERE key = ?", [key]))?.value ?? null;
}

async function update(sql: Sql, key: string, change: (value: string | null) => string): Promise<void> {
  await sql.run(upsert("meta", "key", ["value"]), [key, change(await get(sql, key))]);
}

export function metaStore(database: Database): MetaStore {
  return {
    get: (key) => database.read((sql) => get(sql, key)),
    update: (key, change) => database.write((sql) => update(sql, key, change)),
  };
}

export async function scopeVersion(sql: Sql): Promise<number> {
  return Number(await get(sql, SCOPE_VERSION));
}

export function raiseScopeVersion(sql: Sql): Promise<void> {
  return update(sql, SCOPE_VERSION, (scopeVersion) => String(Number(scopeVersion) + 1));
}
