export type Param = string | number | Uint8Array | null;

/**
 * Statements inside one transaction. They use `?` for parameters and only SQL that SQLite and PostgreSQL share.
 * The calls that take many rows let a driver send them all in one round trip.
 */
export interface Sql {
  all<Row>(statement: string, params?: readonly Param[]): Promise<Row[]>;
  /** Gives the number of rows changed. */
  run(statement: string, params?: readonly Param[]): Promise<number>;
  /** Runs the statement for each row of parameters, and gives the number of rows that each changed. */
  runEach(statement: string, rows: readonly (readonly Param[])[]): Promise<number[]>;
  /** Runs the query for each row of parameters, and gives the first result of each. */
  getEach<Row>(statement: string, rows: readonly (readonly Param[])[]): Promise<(Row | undefined)[]>;
  /** Runs the query for each row of parameters, and gives all their results in one list. */
  allEach<Row>(statement: string, rows: readonly (readonly Param[])[]): Promise<Row[]>;
  /** Inserts rows into a table with an `id` column, and gives their ids. */
  insertEach(statement: string, rows: readonly (readonly Param[])[]): Promise<number[]>;
}

export interface Database {
  /** Runs `work` on one snapshot. It must wait for nothing but its statements. */
  read<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** Runs `work` as one transaction. It must wait for nothing but its statements, and may be run again. */
  write<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
}

export async function one<Row>(sql: Sql, statement: string, params?: readonly Param[]): Promise<Row | undefined> {
  return (await sql.all<Row>(statement, params))[0];
}

/** The column `n` of a query that gives one row, or 0. */
export async function count(sql: Sql, statement: string, params?: readonly Param[]): Promise<number> {
  return (await one<{ n: number | null }>(sql, statement, params))?.n ?? 0;
}

/** Rows of parameters for a statement that takes just one. */
export function singles(values: Iterable<Param>): Param[][] {
  return Array.from(values, (value) => [value]);
}

/** For a value that the statements before it are sure to have made. */
export function sure<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("a row that was just written is missing");
  return value;
}

/** Stands for Infinity in a column of whole numbers. */
export const NEVER = Number.MAX_SAFE_INTEGER;

/** The parameter for `lower(x) LIKE ? ESCAPE '^'` that finds this text anywhere. */
export function likeAnywhere(text: string): string {
  return `%${text.toLowerCase().replace(/[%_^]/g, "^$&")}%`;
}
