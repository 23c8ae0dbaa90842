import type { Progress, Summary, LiveTroubles } from "../model/run.js";

export interface StoredRun {
  id: number;
  startedAt: number;
  /** Its last sign of life. */
  seenAt: number;
  /** Null while it runs, and for ever if it was killed. */
  summary: Summary | null;
  progress: Progress | null;
}

/** A process that is crawling. */
export interface CrawlProcess {
  pid: number;
  /** The name of its machine. */
  machine: string;
  /** How many requests to stop had been made before it started. It heeds every later one. */
  stopsBefore: number;
}

/** How long to wait if the store becomes unreachable, and whom to tell. */
export interface Waiting {
  patienceMs: number;
  signal: AbortSignal | undefined;
  warn(message: string): void;
}

/** A run is made by one worker or, where the store allows it, by several. Each worker has a `Store` of its own. */
export interface RunStore {
  /**
   * Takes the right to crawl until `unlock` or the end of the process. Throws LockedError if it cannot be had. A crawl
   * gives `waiting`, and is then among the `processes`. Work that only keeps crawls out writes nothing.
   */
  lock(waiting?: Waiting): Promise<void>;
  unlock(): Promise<void>;
  isRunning(): Promise<boolean>;
  /** The one last known to be alive comes first. One that was killed stays listed until a crawl next starts alone. */
  processes(): Promise<CrawlProcess[]>;
  /** Puts this process first among them. */
  showAlive(): Promise<void>;
  /** Asks every worker that has started by now to stop, and gives the number of this request. */
  askToStop(): Promise<number>;
  /** Whether that has been asked since this worker took its lock. */
  isAskedToStop(): Promise<boolean>;
  /**
   * Joins the run that other workers are making; else takes up `resumed`, if no run has begun since; else starts one.
   * The worker then holds no lease.
   */
  begin(at: number, resumed?: number): Promise<number>;
  /**
   * Stores this worker's progress, and gives that of all workers together. `end` adds up their summaries in the same
   * way.
   */
  beat(runId: number, at: number, progress: Progress, troubles?: LiveTroubles): Promise<Progress | null>;
  /** Those of the latest beat, if its run has not ended and that beat came after `since`. */
  troubles(since: number): Promise<LiveTroubles | null>;
  /** `answered` is whether any host did, without which a host's silence says nothing about the host. */
  end(runId: number, at: number, summary: Summary, answered: boolean): Promise<void>;
  /** Newest first. */
  list(limit: number): Promise<StoredRun[]>;
  /** Makes due all that is dated after `at`, which only a wrong clock can have done. */
  forgetFuture(at: number): Promise<void>;
  /** Runs `work` once no other worker is in such a call. Gives null if the signal comes first. */
  inTurn<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T | null>;
}
