export type Param = string | number | Uint8Array | null;
/** The parameters for each execution of a statement. */
export type ParamRows = readonly (readonly Param[])[];

/**
 * Statements inside one transaction. They use `?` for parameters and only SQL that SQLite and PostgreSQL share.
 * A driver may send in one round trip all that is asked for at once, and may hold back what gives no result until the
 * next call that does.
 */
export interface Sql {
  all<Row>(statement: string, params?: readonly Param[]): Promise<Row[]>;
  run(statement: string, params?: readonly Param[]): Promise<void>;
  runEach(statement: string, rows: ParamRows): Promise<void>;
  /** As `runEach`, and gives the number of rows that each changed. */
  countEach(statement: string, rows: ParamRows): Promise<number[]>;
  /** Runs the query for each row of parameters, and gives the first result of each. */
  getEach<Row>(statement: string, rows: ParamRows): Promise<(Row | undefined)[]>;
  /** Runs the query for each row of parameters, and gives all their results in one list. */
  allEach<Row>(statement: string, rows: ParamRows): Promise<Row[]>;
  /** Inserts rows into a table with an `id` column, and gives their ids. */
  insertEach(statement: string, rows: ParamRows): Promise<number[]>;
  /**
   * From here on, writers go one at a time. It comes before bodies and packs, which origins share, and before versions
   * and changes, whose ids must commit in order for a cursor to miss none.
   */
  inOrder(): Promise<void>;
  /** Brings the counters of `origin` up to date with this transaction. */
  settle(): Promise<void>;
}

/** The origins whose rows a transaction writes: by id, by a URL on them, or by the id of one. */
export interface Scope {
  originIds?: readonly number[];
  urls?: readonly string[];
  urlIds?: readonly number[];
}

/** For a transaction that writes the rows of no origin. */
export const NO_ORIGINS = (): Scope => ({});

export interface Database {
  /** Runs `work` on one snapshot. It must wait for nothing but its statements. */
  read<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /**
   * Runs `work` as one transaction. It must wait for nothing but its statements, and may be run again. Without a scope
   * it is the only writer; with one, it may run beside writers of other origins.
   */
  write<T>(work: (sql: Sql) => Promise<T>, scope?: () => Scope): Promise<T>;
}

type Work<Args extends unknown[], T> = (sql: Sql, ...args: Args) => Promise<T>;

/** Makes a store's method of `work`: each call is one `database.read`. */
export function reads<Args extends unknown[], T>(database: Database, work: Work<Args, T>) {
  return (...args: Args): Promise<T> => database.read((sql) => work(sql, ...args));
}

/** The same for a `database.write` with no scope. */
export function writes<Args extends unknown[], T>(database: Database, work: Work<Args, T>) {
  return (...args: Args): Promise<T> => database.write((sql) => work(sql, ...args));
}

export async function one<Row>(sql: Sql, statement: string, params?: readonly Param[]): Promise<Row | undefined> {
  return (await sql.all<Row>(statement, params))[0];
}

/** For each row of parameters, the first value that a query gives, or null. */
export async function scalars<Value>(sql: Sql, statement: string, rows: ParamRows): Promise<(Value | null)[]> {
  return (await sql.getEach<Record<string, Value>>(statement, rows)).map((row) => Object.values(row ?? {})[0] ?? null);
}

export async function scalar<Value>(sql: Sql, statement: string, params: readonly Param[] = []): Promise<Value | null> {
  return (await scalars<Value>(sql, statement, [params]))[0] ?? null;
}

/** The number that a query gives, or 0. */
export async function count(sql: Sql, statement: string, params?: readonly Param[]): Promise<number> {
  return (await scalar<number>(sql, statement, params)) ?? 0;
}

/** Rows of parameters for a statement that takes just one. */
export function singles(values: Iterable<Param>): Param[][] {
  return Array.from(values, (value) => [value]);
}

/** The same, of the ids of these rows. */
export function byId(rows: readonly { id: number }[]): Param[][] {
  return rows.map(({ id }) => [id]);
}

/** A statement that adds a row, or overwrites the one with that key. It takes the key and then the columns. */
export function upsert(table: string, key: string, columns: readonly string[]): string {
  return `INSERT INTO ${table} (${key}, ${columns.join(", ")}) VALUES (?${", ?".repeat(columns.length)})
    ON CONFLICT (${key}) DO UPDATE SET ${columns.map((name) => `${name} = excluded.${name}`).join(", ")}`;
}

/** For a value that the statements before it are sure to have made. */
export function sure<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("a row that was just written is missing");
  return value;
}

/** Stands for Infinity in a column of whole numbers. */
export const NEVER = Number.MAX_SAFE_INTEGER;
