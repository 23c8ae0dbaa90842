import { randomInt } from "node:crypto";
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { formatDuration, MINUTE, SECOND } from "../../parse/units.js";
import type { Waiting } from "../runs.js";
import type { Database, Scope, Sql } from "../sql/database.js";
import type { Address } from "./address.js";
import { connect } from "./connect.js";
import { callOf, type Connection } from "./connection.js";
import { explain, ServerError } from "./explain.js";
import { lockScope } from "./locks.js";
import { transactionOn } from "./transaction.js";

const BY_DEFAULT: Waiting = { patienceMs: MINUTE, signal: undefined, warn() {} };
const PAUSE_MS = 250;
/** An outage that is shorter is waited out in silence, whatever the patience. */
const BLIP_MS = SECOND;
const MOST_CONFLICTS = 20;

/** A writer that says nothing for so long has been stopped, and the server takes its locks away. */
const PREPARE_WRITE = `SELECT set_config('idle_in_transaction_session_timeout', '5s', TRUE), set_config('application_name', ?, TRUE)`;
/** Each write leaves a numbered receipt, which shows after a lost connection whether the write was committed. */
const RECEIPT = `INSERT INTO receipt (writer, number) VALUES (?, ?)
  ON CONFLICT (writer) DO UPDATE SET number = excluded.number, at = now() WHERE receipt.number < excluded.number`;

export const newId = (): number => randomInt(1, 2 ** 48);

/** One connection, on which transactions take turns. It is made anew when it is lost, and the transaction run again. */
export class PostgresDatabase implements Database {
  waiting: Waiting | undefined;
  /** What the server calls this process while it writes. */
  label: string;
  readonly address: Address;
  readonly #writer = newId();
  #writes = 0;
  #connection: Connection | undefined;
  readonly #inTurn = pLimit(1);
  #ending: Promise<void> = Promise.resolve();
  #outage: { since: number; isTold: boolean } | null = null;
  #isClosed = false;

  constructor(address: Address, connection?: Connection) {
    this.address = address;
    this.label = address.applicationName;
    this.#connection = connection;
  }

  read<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.alone(async (connection) => {
      const sql = transactionOn(connection, "read");
      const result = await work(sql);
      await sql.run("COMMIT");
      // The result stands whatever comes of this, so only the next transaction waits for it.
      this.#ending = sql.flush().catch(() => undefined);
      return result;
    });
  }

  write<T>(work: (sql: Sql) => Promise<T>, scope?: () => Scope): Promise<T> {
    let number = 0;
    let inDoubt: { result: T } | null = null;
    return this.alone(async (connection) => {
      number ||= ++this.#writes;
      const sql = transactionOn(connection, "write");
      await sql.run(PREPARE_WRITE, [this.label]);
      const receipt = [[this.#writer, number]];
      if (!inDoubt) await sql.runEach(RECEIPT, receipt);
      // This waits for the earlier try to end, one way or the other.
      else if ((await sql.countEach(RECEIPT, receipt))[0] === 0) {
        await connection.script("ROLLBACK");
        return inDoubt.result;
      }
      await lockScope(sql, scope?.());
      const result = await work(sql);
      await sql.settle();
      await sql.run("COMMIT");
      inDoubt = { result };
      await sql.flush();
      return result;
    });
  }

  /** Runs `work` with the connection to itself, and again for as long as it is worth waiting for the server. */
  alone<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      for (let conflicts = 0; ; ) {
        try {
          await this.#ending;
          if (!this.#connection || (!this.#connection.isOpen && !this.#isClosed))
            this.#connection = await connect(this.address);
          const value = await work(this.#connection);
          if (this.#outage?.isTold) this.waiting?.warn(`${this.address.name} answers again`);
          this.#outage = null;
          return value;
        } catch (error) {
          this.#connection?.destroy();
          const triesAgain =
            error instanceof ServerError &&
            (error.isConflict ? ++conflicts < MOST_CONFLICTS : await this.#waits(error));
          if (!triesAgain) throw explain(error, this.address);
        }
      }
    });
  }

  /** For a connection that has gone silent without being closed. What was under way on it is run again. */
  reconnect(): void {
    this.#connection?.destroy();
  }

  async close(): Promise<void> {
    await this.#inTurn(() => this.#ending);
    this.#isClosed = true;
    if (this.#writes > 0 && this.#connection?.isOpen) {
      const tidy = "DELETE FROM receipt WHERE writer = ? OR at < now() - interval '30 days'";
      await this.#connection.transact(callOf(tidy, [this.#writer])).catch(() => undefined);
    }
    this.#connection?.close();
  }

  /**
   * Pauses, and says whether to try again. All calls share one outage, so that they do not each wait out the whole
   * patience.
   */
  async #waits(error: ServerError): Promise<boolean> {
    if (!error.isOutage || this.#isClosed) return false;
    const waiting = this.waiting ?? BY_DEFAULT;
    if (!this.#outage) {
      this.#outage = { since: performance.now(), isTold: false };
      return true;
    }
    if (performance.now() - this.#outage.since > BLIP_MS) {
      if (waiting.signal?.aborted || performance.now() - this.#outage.since > waiting.patienceMs) return false;
      const patience = formatDuration(waiting.patienceMs);
      if (!this.#outage.isTold)
        waiting.warn(`${this.address.name} does not answer (${error.message}); waiting up to ${patience} for it`);
      this.#outage.isTold = true;
    }
    await sleep(PAUSE_MS);
    return true;
  }
}
