import pLimit from "p-limit";
import type pg from "pg";
import type { Param } from "../sql/database.js";
import { ServerError } from "./explain.js";
import { decoderOf, encode, needsType, numberParameters } from "./values.js";

/** One execution of a statement, and what came of it once its round trip is over. */
export interface Call {
  readonly text: string;
  readonly params: readonly Param[];
  rows: Record<string, Param>[];
  changed: number;
}

interface Prepared {
  name: string;
  /** These two are empty until the server has described the statement. */
  types: number[];
  columns: { name: string; decode: (text: string) => Param }[];
}

export function callOf(text: string, params: readonly Param[] = []): Call {
  return { text, params, rows: [], changed: 0 };
}

/** A connection that sends any number of prepared statements in one round trip. After an error it is of no more use. */
export class Connection {
  isOpen = true;
  readonly #inTurn = pLimit(1);
  readonly #prepared = new Map<string, Prepared>();
  /** Statements whose descriptions are yet to come, and the one whose description is coming in. */
  readonly #undescribed: Prepared[] = [];
  #described: Prepared | undefined;

  constructor(private readonly client: pg.Client) {
    // A call that is under way gets the error too.
    client.on("error", () => this.destroy());
    client.connection.on("parameterDescription", ({ dataTypeIDs }: { dataTypeIDs: number[] }) => {
      this.#described = this.#undescribed.shift();
      this.#described?.types.push(...dataTypeIDs);
    });
  }

  /** Calls that are not inside a transaction make one together. */
  send(calls: readonly Call[]): Promise<void> {
    return this.#inTurn(async () => {
      const untyped = calls.filter(({ text, params }) => params.some(needsType) && !this.#prepared.has(text));
      if (untyped.length > 0) await this.#trip(untyped, []);
      await this.#trip([], calls);
    });
  }

  async all<Row>(text: string, params?: readonly Param[]): Promise<Row[]> {
    const call = callOf(text, params);
    await this.send([call]);
    return call.rows as Row[];
  }

  /** Runs statements that take no parameters, however many there are in the text. */
  async script(text: string): Promise<void> {
    try {
      await this.client.query(text);
    } catch (error) {
      this.destroy();
      throw new ServerError(error);
    }
  }

  /** Fails the calls that are under way. The server rolls back what was not committed. */
  destroy(): void {
    this.isOpen = false;
    this.client.connection.stream.destroy();
  }

  /** Does not wait for an answer, which a server that is gone would never give. */
  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.client.connection.end();
    this.client.connection.stream.once("finish", () => this.destroy());
  }

  #trip(toPrepare: readonly Call[], calls: readonly Call[]): Promise<void> {
    return new Promise((resolve, reject) => {
      let statements: Prepared[] = [];
      let at = 0;
      const trip = {
        submit: (wire: pg.Connection): void => {
          wire.stream.cork();
          for (const { text } of toPrepare) this.#prepare(wire, text);
          statements = calls.map((call) => this.#execute(wire, call));
          wire.sync();
          wire.stream.uncork();
        },
        handleRowDescription: ({ fields }: { fields: pg.FieldDef[] }): void => {
          this.#described?.columns.push(
            ...fields.map(({ name, dataTypeID }) => ({ name, decode: decoderOf(dataTypeID) })),
          );
        },
        handleDataRow({ fields }: { fields: (string | null)[] }): void {
          const row: Record<string, Param> = {};
          statements[at]?.columns.forEach(({ name, decode }, index) => {
            const text = fields[index] ?? null;
            row[name] = text === null ? null : decode(text);
          });
          calls[at]?.rows.push(row);
        },
        handleCommandComplete({ text }: { text: string }): void {
          const call = calls[at++];
          if (call) call.changed = Number(text.slice(text.lastIndexOf(" ") + 1)) || 0;
        },
        handleReadyForQuery: (): void => resolve(),
        handleError: (error: unknown): void => {
          this.destroy();
          reject(new ServerError(error));
        },
      };
      this.client.query(trip);
    });
  }

  #prepare(wire: pg.Connection, text: string): Prepared {
    const known = this.#prepared.get(text);
    if (known) return known;
    const statement: Prepared = { name: `s${this.#prepared.size}`, types: [], columns: [] };
    wire.parse({ name: statement.name, text: numberParameters(text), types: [] }, true);
    wire.describe({ type: "S", name: statement.name }, true);
    this.#prepared.set(text, statement);
    this.#undescribed.push(statement);
    return statement;
  }

  #execute(wire: pg.Connection, { text, params }: Call): Prepared {
    const statement = this.#prepare(wire, text);
    const values = params.map((value, index) => encode(value, statement.types[index]));
    wire.bind({ statement: statement.name, values }, true);
    wire.execute({}, true);
    return statement;
  }
}
