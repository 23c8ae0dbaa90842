import { setTimeout as sleep } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import pLimit from "p-limit";
import type { Database, Param, ParamRows, Sql } from "../sql/database.js";
import type { Connection } from "./connect.js";
import { explain, isBusy } from "./explain.js";
import type { FileGuard } from "./file-guard.js";

const BUSY_PAUSE_MS = 20;
const BUSY_TRIES = 60_000 / BUSY_PAUSE_MS;
/** A read can harm no file, so it need not be guarded each time. */
const UNGUARDED_MS = 100;

/** Reads rows as arrays and names their values here, which is faster than having the native module do it. */
function statementOf(native: Sqlite.Statement<[readonly Param[]], unknown[]>) {
  const columns = native.reader ? native.raw().columns() : [];
  const blank: Record<string, unknown> = Object.fromEntries(columns.map(({ name }) => [name, null]));
  const rowOf = (values: readonly unknown[]): unknown => {
    const row = { ...blank };
    let index = 0;
    for (const { name } of columns) row[name] = values[index++];
    return row;
  };
  return {
    run: (params: readonly Param[]) => native.run(params),
    all: <Row>(params: readonly Param[]) => native.all(params).map(rowOf) as Row[],
    get<Row>(params: readonly Param[]) {
      const values = native.get(params);
      return values && (rowOf(values) as Row);
    },
  };
}

type Statement = ReturnType<typeof statementOf>;

/** One connection, on which transactions take turns. */
export class SqliteDatabase implements Database {
  readonly #statements = new Map<string, Statement>();
  readonly #inTurn = pLimit(1);
  #guardedAt = 0;

  readonly #sql: Sql = {
    all: async (text, params = []) => this.#prepare(text).all(params),
    run: async (text, params = []) => void this.#prepare(text).run(params),
    runEach: async (text, rows) => void this.#each(text, rows, (statement, row) => statement.run(row).changes),
    countEach: async (text, rows) => this.#each(text, rows, (statement, row) => statement.run(row).changes),
    getEach: async (text, rows) => this.#each(text, rows, (statement, row) => statement.get(row)),
    allEach: async <Row>(text: string, rows: ParamRows) =>
      this.#each(text, rows, (statement, row) => statement.all<Row>(row)).flat(),
    insertEach: async (text, rows) =>
      this.#each(text, rows, (statement, row) => Number(statement.run(row).lastInsertRowid)),
    // There is one writer, and its triggers count at once.
    inOrder: async () => {},
    settle: async () => {},
  };

  constructor(
    private readonly db: Connection,
    private readonly name: string,
    private readonly guard?: FileGuard,
  ) {}

  read<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#run(() => this.#transact("BEGIN", work), UNGUARDED_MS);
  }

  write<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.alone(() => this.#transact("BEGIN IMMEDIATE", work));
  }

  /** Runs `work` with the connection to itself, waiting out other processes without blocking the event loop. */
  alone<T>(work: (db: Connection) => T | Promise<T>): Promise<T> {
    return this.#run(work, 0);
  }

  close(): Promise<void> {
    return this.#inTurn(() => {
      if (!this.db.open) return;
      // Closing writes the log into the file.
      this.guard?.loss();
      this.guard?.unstamp();
      this.db.close();
    });
  }

  async #run<T>(work: (db: Connection) => T | Promise<T>, unguardedMs: number): Promise<T> {
    const guarded = async (): Promise<T> => {
      if (performance.now() - this.#guardedAt >= unguardedMs) this.#assertInPlace();
      try {
        return await work(this.db);
      } catch (error) {
        this.#assertInPlace();
        throw error;
      }
    };
    for (let tries = 1; ; tries++) {
      try {
        return await this.#inTurn(guarded);
      } catch (error) {
        if (!isBusy(error) || tries === BUSY_TRIES) throw explain(error, this.name);
        await sleep(BUSY_PAUSE_MS);
      }
    }
  }

  #assertInPlace(): void {
    const loss = this.guard?.loss();
    if (loss) throw loss;
    this.#guardedAt = performance.now();
  }

  async #transact<T>(begin: string, work: (sql: Sql) => Promise<T>): Promise<T> {
    this.#prepare(begin).run([]);
    try {
      const result = await work(this.#sql);
      this.#prepare("COMMIT").run([]);
      return result;
    } finally {
      if (this.db.inTransaction) this.db.exec("ROLLBACK");
    }
  }

  #each<T>(text: string, rows: ParamRows, apply: (statement: Statement, row: readonly Param[]) => T): T[] {
    if (rows.length === 0) return [];
    const statement = this.#prepare(text);
    return rows.map((row) => apply(statement, row));
  }

  #prepare(text: string): Statement {
    let statement = this.#statements.get(text);
    if (!statement) {
      // Any error ends the whole transaction, so a statement need not keep a journal by which to undo itself alone.
      statement = statementOf(this.db.prepare(text.replace(/^\s*(INSERT|UPDATE) /, "$1 OR FAIL ")));
      this.#statements.set(text, statement);
    }
    return statement;
  }
}
