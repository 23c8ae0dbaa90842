import { setImmediate } from "node:timers/promises";
import { urlKey } from "../../sql/commit/urls.js";
import type { Param } from "../../sql/database.js";
import { COPIED } from "../../sql/transfer.js";
import type { Connection } from "../connect.js";
import { migrate } from "../migrate.js";
import { MIGRATIONS } from "../schema.js";
import type { Layout } from "./layout.js";
import type { PageFile } from "./page-file.js";
import { type RawRow, tableRows } from "./table-rows.js";

const ROWS_PER_STEP = 5000;

/** Nothing shows whether a robots.txt is whole, so each is asked for again. */
const LEFT_OUT = ["robots"];

/** Columns that hold JSON in every table that has them. */
const JSON_COLUMNS = new Set(
  "progress summary notes cookies fields returned_fields headers patch detail lines".split(" "),
);

type Row = Record<string, Param>;

/** What else shows that a row's bytes have changed. */
const IS_SOUND: Record<string, (row: Row) => boolean> = {
  meta: ({ value }) => /^\d+$/.test(String(value)) || isJson(value),
  url: ({ key, url }) => key === urlKey(String(url)),
  seed: ({ url }) => URL.canParse(String(url)),
  family: ({ marks }) => isJson(marks),
  outage: ({ state }) => isJson(state),
  crawled: ({ state }) => ["ok", "redirect", "missing", "failed"].includes(String(state)),
};

interface Column {
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  isRowid: boolean;
}

/**
 * Fills an empty database with every row that can be read, and brings it to today's format. The rows need not agree
 * with each other. Gives the tables that may have lost some.
 */
export async function salvage(
  file: PageFile,
  { version, roots }: Layout,
  db: Connection,
  onProgress: ((rows: number) => void) | undefined,
): Promise<Set<string>> {
  const damaged = new Set<string>();
  let copied = 0;
  migrate(db, db.name, MIGRATIONS.slice(0, version));
  db.exec("BEGIN");
  for (const table of Object.keys(COPIED).filter((name) => !LEFT_OUT.includes(name))) {
    const columns = columnsOf(db, table);
    if (columns.length === 0) continue;
    const insert = db.prepare(`INSERT OR IGNORE INTO ${table} VALUES (${columns.map(() => "?").join()})`);
    const root = roots.get(table);
    for (const raw of root === undefined ? [null] : tableRows(file, root)) {
      const row = raw && rowOf(raw, columns);
      const isSound = row !== null && (IS_SOUND[table]?.(row) ?? true);
      if (!isSound || insert.run(Object.values(row)).changes === 0) damaged.add(table);
      else if (++copied % ROWS_PER_STEP === 0) {
        onProgress?.(copied);
        await setImmediate();
      }
    }
  }
  for (const raw of tableRows(file, roots.get("sqlite_sequence") ?? 0)) {
    const [table, last] = raw?.values ?? [];
    if (typeof table === "string" && typeof last === "number") raiseSequence(db, table, last);
  }
  // A cursor may be ahead of all the changes that are left.
  raiseSequence(db, "change", Number(db.prepare("SELECT max(change_id) FROM change_cursor").pluck().get()));
  db.exec("COMMIT");
  migrate(db, db.name);
  return damaged;
}

/** Makes sure that no id up to `last` is given out again. */
function raiseSequence(db: Connection, table: string, last: number): void {
  const { changes } = db
    .prepare("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?")
    .run(BigInt(last), table);
  if (changes === 0) db.prepare("INSERT INTO sqlite_sequence VALUES (?, ?)").run(table, BigInt(last));
}

function columnsOf(db: Connection, table: string): Column[] {
  const columns = db.pragma(`table_info(${table})`) as (Omit<Column, "isRowid"> & { pk: number })[];
  const hasOneKey = columns.filter(({ pk }) => pk > 0).length === 1;
  return columns.map((column) => ({ ...column, isRowid: hasOneKey && column.pk === 1 && column.type === "INTEGER" }));
}

/** Null if it cannot be a row of this table. */
function rowOf({ rowid, values }: RawRow, columns: readonly Column[]): Row | null {
  if (values.length > columns.length) return null;
  const row: Row = {};
  for (const [index, column] of columns.entries()) {
    // Each column that was added to a table has a number for its default, or none.
    const { [index]: stored = column.dflt_value === null ? null : Number(column.dflt_value) } = values;
    const value = column.isRowid ? rowid : stored;
    if (!fits(value, column)) return null;
    row[column.name] = value;
  }
  return row;
}

function fits(value: Param, { name, type, notnull }: Column): boolean {
  if (value === null) return notnull === 0;
  if (type === "INTEGER") return typeof value === "number";
  if (type === "BLOB") return value instanceof Uint8Array;
  return typeof value === "string" && (!JSON_COLUMNS.has(name) || isJson(value));
}

function isJson(value: Param | undefined): boolean {
  try {
    JSON.parse(String(value));
    return true;
  } catch {
    return false;
  }
}
