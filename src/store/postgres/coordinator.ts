import { setTimeout as sleep } from "node:timers/promises";
import { LeaseLostError } from "../../model/errors.js";
import type { ClusterState, Release } from "../frontier.js";
import type { Waiting } from "../runs.js";
import type { Coordinator, Report } from "../sql/coordinator.js";
import { count, NO_ORIGINS, one, type Sql } from "../sql/database.js";
import type { Candidate, Wanted } from "../sql/frontier/candidates.js";
import { connect } from "./connect.js";
import { newId, type PostgresDatabase } from "./driver.js";
import { explain } from "./explain.js";
import { DISMISS_DEAD, dismissal, Heartbeat, instant, IS_DEAD, LEASE_MS, NOW } from "./heartbeat.js";
import { clusterStateOf, giveBackHosts, takeHosts, WANTS_MS } from "./host-leases.js";
import { LOCKS } from "./locks.js";
import { poolReports } from "./reports.js";

const DISMISS_SELF = dismissal("id = ? FOR UPDATE");
const TURN_PAUSE_MS = 200;

/** This process as one worker among any number. Its leases are good for exactly as long as its row in `worker` exists. */
export class PostgresCoordinator implements Coordinator {
  readonly #database: PostgresDatabase;
  #holder = { id: newId(), hostOf: new Map<number, number>() };
  #heartbeat: Heartbeat | null = null;

  constructor(database: PostgresDatabase) {
    this.#database = database;
  }

  async lock(waiting?: Waiting): Promise<void> {
    this.#database.waiting = waiting;
    await this.#enrol(async () => null);
  }

  async unlock(): Promise<void> {
    const { id } = this.#holder;
    if (!this.#heartbeat) return;
    this.#heartbeat.stop();
    this.#heartbeat = null;
    this.#holder = { id: newId(), hostOf: new Map() };
    // If the server is gone, the leases run out by themselves.
    await this.#database.write((sql) => sql.run(DISMISS_SELF, [id]), NO_ORIGINS).catch(() => undefined);
    this.#database.waiting = undefined;
  }

  async isRunning(): Promise<boolean> {
    return (
      (await this.#database.read((sql) => one(sql, `SELECT 1 FROM worker WHERE NOT ${IS_DEAD} LIMIT 1`))) !== undefined
    );
  }

  join(start: (sql: Sql) => Promise<number>): Promise<number> {
    return this.#enrol(async (sql) => {
      const runId = (await count(sql, "SELECT max(run_id) AS n FROM worker")) || (await start(sql));
      await sql.run("DELETE FROM report WHERE run_id < ?", [runId]);
      return runId;
    });
  }

  async pool(sql: Sql, runId: number, report: Report): Promise<Report> {
    if (report.summary)
      await sql.run("UPDATE worker SET run_id = NULL, wants_until = 0 WHERE id = ?", [this.#holder.id]);
    return poolReports(sql, runId, this.#holder.id, report);
  }

  holdsLeases(): boolean {
    return this.#heartbeat?.holds ?? false;
  }

  async checkLeases(sql: Sql): Promise<void> {
    if (!this.#heartbeat || (await one(sql, "SELECT 1 FROM worker WHERE id = ? FOR KEY SHARE", [this.#holder.id])))
      return;
    this.#heartbeat.isLost = true;
    throw new LeaseLostError(
      `this worker was silent for too long, and others have taken its hosts on ${this.#database.address.name}`,
    );
  }

  async take(wanted: Wanted): Promise<Candidate[]> {
    const taken = await this.#database.write(async (sql) => {
      await this.checkLeases(sql);
      return takeHosts(sql, this.#holder, wanted);
    }, NO_ORIGINS);
    for (const { originId, hostId } of taken) this.#holder.hostOf.set(originId, hostId);
    return taken;
  }

  giveBack(sql: Sql, releases: readonly Release[], now: number): Promise<Release[]> {
    return giveBackHosts(sql, this.#holder, releases, now);
  }

  forget(originIds: readonly number[]): void {
    for (const id of originIds) this.#holder.hostOf.delete(id);
  }

  endRests(sql: Sql): Promise<void> {
    return sql.run("DELETE FROM shun WHERE worker_id = ?", [this.#holder.id]);
  }

  clusterState(runId: number, now: number): Promise<ClusterState> {
    return this.#database.read((sql) => clusterStateOf(sql, this.#holder, runId, now));
  }

  async inTurn<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T | null> {
    const { address } = this.#database;
    const explained = (error: unknown): never => {
      throw explain(error, address);
    };
    const connection = await connect(address).catch(explained);
    try {
      while (!signal?.aborted) {
        const [turn] = await connection.all<{ n: number }>(LOCKS.turn).catch(explained);
        if (turn?.n === 1) return await work();
        await sleep(TURN_PAUSE_MS);
      }
      return null;
    } finally {
      connection.close();
    }
  }

  /** Enters this worker afresh, with no leases, in the run that `runOf` gives. */
  async #enrol<RunId extends number | null>(runOf: (sql: Sql) => Promise<RunId>): Promise<RunId> {
    const { id, hostOf } = this.#holder;
    this.#heartbeat?.stop();
    // The server keeps 63 bytes of ASCII, and the id must be among them for others to find this worker's connection.
    this.#database.label = `${this.#database.address.applicationName.replace(/[^ -~]/g, "?").slice(0, 47)} ${id}`;
    let since = instant();
    const runId = await this.#database.write(async (sql) => {
      await sql.run(DISMISS_SELF, [id]);
      await sql.run(DISMISS_DEAD);
      const run = await runOf(sql);
      since = instant();
      await sql.run(
        `INSERT INTO worker (id, run_id, alive_until, wants_until) VALUES (?, ?, ${NOW} + ${LEASE_MS}, ${NOW} + ${WANTS_MS})`,
        [id, run],
      );
      return run;
    });
    hostOf.clear();
    this.#heartbeat = new Heartbeat(this.#database, id, since);
    return runId;
  }
}
