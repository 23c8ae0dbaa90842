import type { Failure } from "../model/failure.js";
import type { Family, StoredPoliteness, StoredRobots } from "../model/origin.js";
import type { Claims, Timetable } from "../model/work.js";
import type { Batch, Committed } from "./batch.js";

/** The date on the work of an origin that has urgent pages. It is before any other, so it is leased first of its rank. */
export const URGENT_AT = -1;

/** An origin that this worker alone may contact until it is released. */
export interface Lease {
  originId: number;
  origin: string;
  hostId: number;
  host: string;
  priority: number;
  level: number;
  queued: number;
  crawled: number;
  /** It has answered earlier in this run. */
  answered: boolean;
  /** It has a seed or the target of one, or has given a page. */
  isSite: boolean;
  /** It has been failing since a run in which another origin answered, and it did not. */
  isKnownDead: boolean;
  /** It was left with an error when it was last tried. */
  hasError: boolean;
  politeness: StoredPoliteness | null;
  /** For how long no worker has contacted its host, where `politeness` may be out of date or by another machine's clock. */
  idleMs: number | null;
}

/** What the other workers of a run mean for this one. */
export interface ClusterState {
  others: number;
  /** They hold work, or have left some that this one could lease. */
  unfinished: boolean;
  /** How many hosts this one should give up, for workers that have too few. */
  surplus: number;
}

/** Facts from the store that help a worker decide whether silent origins mean that it is offline. */
export interface Reach {
  /** The origins on which seeds end, after any redirects: at most one more than there are silent ones. */
  seedOriginIds: number[];
  /** Some origin has answered a worker of this run, and the silent ones have answered none. */
  areOthersServed: boolean;
}

/** A host that has sent a Retry-After, or has been slowed down for its refusals. */
export interface HeldHost {
  name: string;
  originIds: number[];
  politeness: StoredPoliteness;
}

interface OriginState {
  robots: StoredRobots | null;
  cookies: string | null;
  notes: string | null;
  families: Family[];
}

export interface ClaimRequest {
  originId: number;
  limit: number;
  order: "bfs" | "dfs";
  /** Claims that are still being worked on. */
  held: ReadonlySet<number>;
  /** Null asks for queued pages only. */
  timetable: Timetable | null;
}

export interface Release {
  originId: number;
  answered: boolean;
  /** Its pages had no turn, so it keeps its place in the line. */
  keepsPlace?: boolean;
  /** Why it could not be reached; null if it could, undefined if it was not tried. */
  failure: Failure | null | undefined;
  /**
   * The origin's rest: this run cannot lease it again before that instant, or before it gets new work. An endless rest
   * after an error holds for this worker only, since another may be able to reach the origin.
   */
  rest: number | "until-woken" | null;
}

export interface FrontierStore {
  /** Leases the best origins that have work at `now`: by priority, then level, then longest wait. */
  lease(runId: number, now: number, limit: number, abovePriority: number | null): Promise<Lease[]>;
  release(runId: number, releases: readonly Release[], timetable: Timetable): Promise<void>;
  clusterState(runId: number, now: number): Promise<ClusterState>;
  /** False while another worker may have taken this one's leases, and no request may start. */
  holdsLeases(): boolean;
  /** Offers this run every origin that it had set aside. */
  endRests(runId: number): Promise<void>;
  reach(runId: number, silentIds: readonly number[]): Promise<Reach>;
  /** Takes back the errors of the origins that this run could not reach. One that was failing before still is. */
  forgive(runId: number): Promise<void>;
  heldHosts(): Promise<HeldHost[]>;
  /** An origin's URLs that are not skipped, or are checked; or only its failed pages. */
  askable(
    originId: number,
    afterId: number,
    limit: number,
    failedOnly: boolean,
  ): Promise<{ id: number; url: string }[]>;
  /** Drops the Retry-After and the back-off of these hosts, and keeps the time of their last request. */
  liftPauses(hosts: readonly string[]): Promise<void>;
  /** The earliest instant at which this run could lease anything more. */
  nextWorkAt(runId: number): Promise<number | null>;
  state(originId: number, domain: string): Promise<OriginState>;
  /** What is stored for an origin and its host, which need not be leased or even known. */
  storedHost(origin: string, host: string): Promise<{ politeness: StoredPoliteness | null; robots: Uint8Array | null }>;
  /** A claim is not recorded, so a kill leaves nothing to undo. Only the check of the pages' packs may write. */
  claim(request: ClaimRequest): Promise<Claims>;
  /** Pages queued or due on an origin, counted no further than `limit`. */
  backlog(originId: number, timetable: Timetable, limit: number): Promise<number>;
  /** Committing a visit a second time changes nothing. Throws LeaseLostError if this worker was taken for dead. */
  commit(batch: Batch): Promise<Committed>;
  /** Where each of these URLs last redirected to. */
  redirects(urls: readonly string[]): Promise<(string | null)[]>;
  /** Pages whose depth fell after their links were followed. */
  lowered(limit: number): Promise<{ id: number; depth: number; links: string[]; redirectTo: string | null }[]>;
  /** Ends the first pass of each origin that has been crawled to its end. */
  closeBaselines(): Promise<void>;
}
