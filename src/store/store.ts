import type { Family, Root, SeedSpec, SkipReason, StoredPace, StoredRobots } from "../model.js";
import type { Claims, Timetable } from "../work.js";
import type { Batch, Committed, Placement } from "./batch.js";
import type { HistoryStore } from "./history.js";
import type { InquiryStore } from "./inquiry.js";
import type { ReadStore } from "./reads.js";
import type { RunStore } from "./runs.js";
import type { SurveyStore } from "./survey.js";
import type { Transfer } from "./transfer.js";

export type { Claims, Timetable };

/**
 * The Seed, Queue and Crawled stores behind one contract, since a commit spans them. Each call is one transaction.
 * A store holds no rules and never reads the time: priorities, cutoffs and instants are passed in.
 */
export interface Store {
  /** Where the crawl is kept, fit to print. */
  readonly name: string;
  readonly meta: MetaStore;
  readonly seeds: SeedStore;
  readonly runs: RunStore;
  readonly work: WorkStore;
  readonly sweep: SweepStore;
  readonly read: ReadStore;
  readonly history: HistoryStore;
  readonly inquiry: InquiryStore;
  readonly survey: SurveyStore;
  readonly upkeep: Upkeep;
  readonly transfer: Transfer;
  close(): Promise<void>;
}

/** Where a crawl is kept, or would be. */
export interface Location {
  /** Fit to print. */
  readonly name: string;
  /** Other machines may work on it, which have other files. */
  readonly isShared: boolean;
  exists(): Promise<boolean>;
  open(create: boolean): Promise<Store>;
}

/** Small named texts, such as the remembered settings. */
export interface MetaStore {
  get(key: string): Promise<string | null>;
  /** Replaces a value by what `change` makes of it, with no other writer in between. */
  update(key: string, change: (value: string | null) => string): Promise<void>;
}

export type SeedSource = "command" | "file";

export interface StoredSeed extends SeedSpec {
  id: number;
  source: SeedSource;
  addedAt: number;
}

/** How far a seed's scope reaches, and so which URLs must be looked at again when it comes or goes. */
export type SeedReach = "folder" | "host" | "domain";

export interface SeedStore {
  /** Adds or updates seeds and queues the new ones. `edition` marks the reading of the file. Gives how many are new. */
  add(
    seeds: readonly SeedSpec[],
    how: { source: SeedSource; edition: string | null; reach: SeedReach; at: number },
  ): Promise<number>;
  /** Gives the seeds that were removed. Their pages stay. */
  remove(urls: readonly string[], reach: SeedReach): Promise<StoredSeed[]>;
  /** Removes the seeds that came from any reading of the file but this one, and gives their number. */
  retire(edition: string | null, reach: SeedReach): Promise<number>;
  list(afterId: number, limit: number): Promise<StoredSeed[]>;
  /** The roots on these hosts. Unless `all` is set, one seed stands for the plain seeds of each origin. */
  roots(hosts: readonly string[], all: boolean): Promise<Root[]>;
}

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
  pace: StoredPace | null;
  /** For how long no worker has contacted its host, where `pace` may be out of date or by another machine's clock. */
  idleMs: number | null;
}

/** What the other workers of a run mean for this one. */
export interface Company {
  others: number;
  /** They hold work, or have left some that this one could lease. */
  unfinished: boolean;
  /** How many hosts this one should give up, for workers that have too few. */
  surplus: number;
}

export interface OriginState {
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
  error: string | null | undefined;
  /**
   * This run is not offered it again before that instant, or before it gets new work. An endless rest after an error
   * holds for this worker only, since another may be able to reach it.
   */
  rest: number | "until-woken" | null;
}

export interface WorkStore {
  /** Leases the best origins that have work at `now`: by priority, then level, then longest wait. */
  lease(runId: number, now: number, limit: number, abovePriority: number | null): Promise<Lease[]>;
  release(runId: number, releases: readonly Release[], timetable: Timetable): Promise<void>;
  company(runId: number, now: number): Promise<Company>;
  /** False while another worker may have taken this one's leases, and no request may start. */
  holdsLeases(): boolean;
  /** Offers this run every origin that it had set aside. */
  endRests(runId: number): Promise<void>;
  /** The earliest instant at which this run could lease anything more. */
  nextWorkAt(runId: number): Promise<number | null>;
  state(originId: number, domain: string): Promise<OriginState>;
  saveRobots(originId: number, robots: StoredRobots): Promise<void>;
  /** Writes nothing: after a kill there is nothing to repair. */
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

/** What the place of a known URL depends on. */
export interface UrlFacts {
  id: number;
  originId: number;
  url: string;
  depth: number;
  skip: SkipReason | null;
  isRoot: boolean;
  crawled: boolean;
  rule: string | null;
  /** These three are null unless it has been crawled. */
  spells: string | null;
  runAt: number | null;
  crawledAt: number | null;
}

/** Applies new settings and seeds to what is known, in batches that survive a kill. */
export interface SweepStore {
  /**
   * Marks every origin: to have its priority worked out, its URLs placed, or its due times looked at again. `worth` is
   * as `times`, but an origin that the run has given up on stays so. `checks` is for every URL that is out of scope to be
   * asked for its status.
   */
  mark(what: "ranks" | "places" | "times" | "worth" | "checks"): Promise<void>;
  unranked(limit: number): Promise<{ originId: number; host: string }[]>;
  rank(ranks: readonly { originId: number; priority: number; level: number }[]): Promise<void>;
  /** Rises whenever seeds or settings change what is in scope. */
  edition(): Promise<number>;
  /** Hands `place` the next marked URLs and stores its answer. Gives false once no mark is left, or if it answers null. */
  step(limit: number, place: (urls: UrlFacts[]) => Promise<Placement[] | null>): Promise<boolean>;
  /** Every URL that is or may be a page. */
  all(afterId: number, limit: number): Promise<UrlFacts[]>;
  /** An origin's URLs that robots.txt or its address has blocked. */
  blocked(originId: number, afterId: number, limit: number): Promise<UrlFacts[]>;
  /** Crawled pages and URLs cut off as traps, or only the failed pages. */
  requeueable(afterId: number, limit: number, failedOnly: boolean): Promise<UrlFacts[]>;
  place(placements: readonly Placement[]): Promise<void>;
}

export interface Upkeep {
  /** Where this machine keeps the crawl's search index, which can be deleted at any time. */
  readonly indexPath: string;
  /** Null where the store cannot tell. */
  freeBytes(): Promise<number | null>;
  /** What is wrong with the store's own structures, a line each. */
  check(): Promise<string[]>;
  /** Packs some stored bodies more tightly, and gives false if too few were loose. It takes a moment. */
  tidy(): Promise<boolean>;
  /** Gives back the room of all that has been deleted, without needing more, and gives the bytes gained. */
  shrink(): Promise<number>;
  /** Writes a whole copy to a new file, while the store stays in use. */
  backup(path: string): Promise<void>;
}
