import type { Param, ParamRows, Sql } from "../sql/database.js";
import { type Call, callOf, type Connection } from "./connection.js";
import { LOCKS } from "./locks.js";
import { SETTLE } from "./schema.js";

/** Gathers statements, and sends them together once somebody waits for a result and nothing more is being asked. */
export class Transaction implements Sql {
  #held: Call[] = [];
  #trip: Promise<void> | null = null;

  constructor(private readonly connection: Connection) {}

  async all<Row>(text: string, params: readonly Param[] = []): Promise<Row[]> {
    return this.allEach(text, [params]);
  }

  async run(text: string, params: readonly Param[] = []): Promise<void> {
    this.#hold(text, [params]);
  }

  async runEach(text: string, rows: ParamRows): Promise<void> {
    this.#hold(text, rows);
  }

  async countEach(text: string, rows: ParamRows): Promise<number[]> {
    return (await this.#ask(text, rows)).map(({ changed }) => changed);
  }

  async getEach<Row>(text: string, rows: ParamRows): Promise<(Row | undefined)[]> {
    return (await this.#ask(text, rows)).map((call) => call.rows[0] as Row | undefined);
  }

  async allEach<Row>(text: string, rows: ParamRows): Promise<Row[]> {
    return (await this.#ask(text, rows)).flatMap((call) => call.rows as Row[]);
  }

  async insertEach(text: string, rows: ParamRows): Promise<number[]> {
    return (await this.allEach<{ id: number }>(`${text} RETURNING id`, rows)).map(({ id }) => id);
  }

  async inOrder(): Promise<void> {
    // First, so that others do not wait for it.
    await this.settle();
    await this.run(LOCKS.tail);
  }

  settle(): Promise<void> {
    return this.run(SETTLE);
  }

  flush(): Promise<void> {
    // The next tick comes after every promise that is ready to go on has done so.
    this.#trip ??= new Promise<void>((due) => process.nextTick(due)).then(() => {
      const calls = this.#held;
      this.#held = [];
      this.#trip = null;
      return this.connection.send(calls);
    });
    return this.#trip;
  }

  #hold(text: string, rows: ParamRows): Call[] {
    const calls = rows.map((params) => callOf(text, params));
    for (const call of calls) this.#held.push(call);
    return calls;
  }

  async #ask(text: string, rows: ParamRows): Promise<Call[]> {
    const calls = this.#hold(text, rows);
    if (calls.length > 0) await this.flush();
    return calls;
  }
}
