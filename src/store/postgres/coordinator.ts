import { LeaseLostError } from "../../model/errors.js";
import type { Coordinator } from "../sql/coordinator.js";
import { count, NO_ORIGINS, one, reads, type Sql } from "../sql/database.js";
import { newId, type PostgresDatabase } from "./driver.js";
import { DISMISS_DEAD, dismissal, Heartbeat, instant, IS_DEAD, LEASE_MS, NOW } from "./heartbeat.js";
import { clusterStateOf, giveBackHosts, takeHosts, WANTS_MS } from "./host-leases.js";
import { poolReports } from "./reports.js";
import { inTurn } from "./turn.js";

const DISMISS_SELF = dismissal("id = ? FOR UPDATE");
const ENROL = `INSERT INTO worker (id, run_id, alive_until, wants_until)
  VALUES (?, ?, ${NOW} + ${LEASE_MS}, ${NOW} + ${WANTS_MS})`;

/** This process as one worker among any number. Its leases are good for exactly as long as its row in `worker` exists. */
export function postgresCoordinator(database: PostgresDatabase): Coordinator {
  const { address } = database;
  let holder = { id: newId(), hostOf: new Map<number, number>() };
  let heartbeat: Heartbeat | null = null;

  /** Registers this worker anew, with no leases, for the run that `runOf` gives. */
  async function enrol<RunId extends number | null>(runOf: (sql: Sql) => Promise<RunId>): Promise<RunId> {
    const { id, hostOf } = holder;
    heartbeat?.stop();
    // The server keeps 63 bytes of ASCII, and the id must be among them for others to find this worker's connection.
    database.label = `${address.applicationName.replace(/[^ -~]/g, "?").slice(0, 47)} ${id}`;
    let since = instant();
    const runId = await database.write(async (sql) => {
      await sql.run(DISMISS_SELF, [id]);
      await sql.run(DISMISS_DEAD);
      const run = await runOf(sql);
      since = instant();
      await sql.run(ENROL, [id, run]);
      return run;
    });
    hostOf.clear();
    heartbeat = new Heartbeat(database, id, since);
    return runId;
  }

  async function checkLeases(sql: Sql): Promise<void> {
    if (!heartbeat || (await one(sql, "SELECT 1 FROM worker WHERE id = ? FOR KEY SHARE", [holder.id]))) return;
    heartbeat.isLost = true;
    throw new LeaseLostError(`this worker was silent for too long, and others have taken its hosts on ${address.name}`);
  }

  return {
    checkLeases,
    holdsLeases: () => heartbeat?.holds ?? false,
    isRunning: reads(database, async (sql) => (await count(sql, `SELECT 1 FROM worker WHERE NOT ${IS_DEAD}`)) > 0),
    giveBack: (sql, releases, now) => giveBackHosts(sql, holder, releases, now),
    endRests: (sql) => sql.run("DELETE FROM shun WHERE worker_id = ?", [holder.id]),
    clusterState: reads(database, (sql, runId, now) => clusterStateOf(sql, holder, runId, now)),

    async lock(waiting) {
      database.waiting = waiting;
      await enrol(async () => null);
    },

    async unlock() {
      const { id } = holder;
      if (!heartbeat) return;
      heartbeat.stop();
      heartbeat = null;
      holder = { id: newId(), hostOf: new Map() };
      // If the server is gone, the leases run out by themselves.
      await database.write((sql) => sql.run(DISMISS_SELF, [id]), NO_ORIGINS).catch(() => undefined);
      database.waiting = undefined;
    },

    join: (start) =>
      enrol(async (sql) => {
        const runId = (await count(sql, "SELECT max(run_id) FROM worker")) || (await start(sql));
        await sql.run("DELETE FROM report WHERE run_id < ?", [runId]);
        return runId;
      }),

    async pool(sql, runId, report) {
      if (report.summary) await sql.run("UPDATE worker SET run_id = NULL, wants_until = 0 WHERE id = ?", [holder.id]);
      return poolReports(sql, runId, holder.id, report);
    },

    async take(wanted) {
      const taken = await database.write(async (sql) => {
        await checkLeases(sql);
        return takeHosts(sql, holder, wanted);
      }, NO_ORIGINS);
      for (const { originId, hostId } of taken) holder.hostOf.set(originId, hostId);
      return taken;
    },

    forget(originIds) {
      for (const id of originIds) holder.hostOf.delete(id);
    },

    inTurn: (work, signal) => inTurn(database, work, signal),
  };
}
