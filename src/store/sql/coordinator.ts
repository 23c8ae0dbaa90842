import type { Progress, Summary, LiveTroubles } from "../../model/run.js";
import type { ClusterState, FrontierStore, Lease, Release } from "../frontier.js";
import type { RunStore } from "../runs.js";
import type { Sql } from "./database.js";
import type { Wanted } from "./frontier/candidates.js";

/** How a run stands, for one worker or for all. */
export interface Report {
  progress: Progress | null;
  troubles?: LiveTroubles | undefined;
  summary: Summary | null;
  answered: boolean;
}

/** Who works on a crawl, and which origins each of them holds. */
export interface Coordinator
  extends Pick<RunStore, "lock" | "unlock" | "isRunning" | "inTurn">,
    Pick<FrontierStore, "holdsLeases"> {
  /** Makes this worker part of the run that others are making or, with none, of the run that `start` gives. */
  join(start: (sql: Sql) => Promise<number>): Promise<number>;
  /** Takes this worker's report, and gives the run's. */
  pool(sql: Sql, runId: number, report: Report): Promise<Report>;
  /** Keeps this worker's leases from being taken until the transaction ends, or throws if they have been. */
  checkLeases(sql: Sql): Promise<void>;
  take(wanted: Wanted): Promise<Lease[]>;
  /** Gives the releases as they hold for the whole run. `forget` is to follow the commit. */
  giveBack(sql: Sql, releases: readonly Release[], now: number): Promise<readonly Release[]>;
  forget(originIds: readonly number[]): void;
  /** Ends the rests that hold for this worker only. */
  endRests(sql: Sql): Promise<void>;
  clusterState(runId: number, now: number): Promise<ClusterState>;
}
