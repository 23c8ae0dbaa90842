import type {
  Claims,
  Family,
  Progress,
  Root,
  SeedSpec,
  SkipReason,
  StoredPace,
  StoredRobots,
  Summary,
  Timetable,
} from "../model.js";
import type { Batch, Committed, Placement } from "./batch.js";
import type { HistoryStore } from "./history.js";
import type { InquiryStore } from "./inquiry.js";
import type { ReadStore } from "./reads.js";
import type { SurveyStore } from "./survey.js";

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
  close(): Promise<void>;
}

/** Where a crawl is kept, or would be. */
export interface Location {
  /** Fit to print. */
  readonly name: string;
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

export interface StoredRun {
  id: number;
  startedAt: number;
  /** Its last sign of life. */
  seenAt: number;
  /** Null while it runs, and for ever if it was killed. */
  summary: Summary | null;
  progress: Progress | null;
}

export interface RunStore {
  /** Takes the right to crawl until `unlock` or the end of the process. Throws LockedError if it cannot be had. */
  lock(): Promise<void>;
  unlock(): Promise<void>;
  isRunning(): Promise<boolean>;
  begin(at: number): Promise<number>;
  beat(runId: number, at: number, progress: Progress): Promise<void>;
  /** `answered` is whether any host did, without which a host's silence says nothing about the host. */
  end(runId: number, at: number, summary: Summary, answered: boolean): Promise<void>;
  /** Newest first. */
  list(limit: number): Promise<StoredRun[]>;
  /** Makes due all that is dated after `at`, which only a wrong clock can have done. */
  forgetFuture(at: number): Promise<void>;
}

/** An origin that this run alone may contact until it is released. */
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
  /** This run is not offered it again before that instant, or before it gets new work. */
  rest: number | "until-woken" | null;
}

export interface WorkStore {
  /** Leases the best origins that have work at `now`: by priority, then level, then longest wait. */
  lease(runId: number, now: number, limit: number, abovePriority: number | null): Promise<Lease[]>;
  release(runId: number, releases: readonly Release[], timetable: Timetable): Promise<void>;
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
  /** Committing a visit a second time changes nothing. */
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
  /** Hands `place` the next marked URLs and stores its answer. Gives false once no mark is left. */
  step(limit: number, place: (urls: UrlFacts[]) => Promise<Placement[]>): Promise<boolean>;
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
