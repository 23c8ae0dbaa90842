import type { Failure } from "./failure.js";

export type StopReason = "done" | "max-pages" | "max-time" | "signal" | "offline" | "disk" | "signed-out";

/** Visits of one run, by how they ended. */
export interface Tally {
  visited: number;
  added: number;
  /** Pages whose content differs, and pages that are back. */
  changed: number;
  unchanged: number;
  gone: number;
  moved: number;
  /** Pages that gave 404 or 410 and are not newly gone. */
  missing: number;
  failed: number;
  /** URLs cut off as traps. */
  trapped: number;
  /** Links and requests that were not followed, since they would alter something or sign out. */
  actions: number;
  /** Links that are not http(s). */
  otherLinks: number;
  /** Files of --assets and --download that were asked for, and those of them that were new or had changed. */
  files: number;
  filesStored: number;
}

export function emptyTally(): Tally {
  return {
    visited: 0,
    added: 0,
    changed: 0,
    unchanged: 0,
    gone: 0,
    moved: 0,
    missing: 0,
    failed: 0,
    trapped: 0,
    actions: 0,
    otherLinks: 0,
    files: 0,
    filesStored: 0,
  };
}

/** A tally that an earlier release stored may lack a count. */
export function sumOfTallies(tallies: readonly Partial<Tally>[]): Tally {
  const sum = emptyTally();
  for (const tally of tallies) for (const key of Object.keys(sum) as (keyof Tally)[]) sum[key] += tally[key] ?? 0;
  return sum;
}

export type VisitOutcome = "added" | "changed" | "unchanged" | "gone" | "moved" | "missing" | "failed";

export interface Summary extends Tally {
  stoppedBy: StopReason;
  queued: number;
  seconds: number;
  /** What a person should know about this run, a sentence each. */
  notes: string[];
  /** Why the `onChange` command did not take the changes, if it did not. */
  onChangeError?: string;
  /** Why the webhook did not take them, if it did not. */
  webhookError?: string;
}

/** A running crawl at one moment. */
export interface Progress extends Tally {
  /** URLs queued or due. */
  queued: number;
  inFlight: number;
  /** Over the last minute; 0 while the run waits for work or for the network. */
  pagesPerSecond: number;
  /** Until the URLs known so far are done, or a budget is spent. Null if none is left, or if that cannot be told. */
  secondsLeft: number | null;
  /** Why nothing is being fetched just now, if that is so. */
  waitingFor: string | null;
}

/**
 * How an open origin stands, where that differs from what is stored. It is only for display: nothing is decided by it.
 */
export type LiveTrouble = { originId: number } & (
  | { state: "failing" | "left"; failure: Failure; since: number }
  /** It has a stored error, and is being tried again or has got over it. */
  | { state: "retried" | "back" }
);

/** What a running crawl has to say of origins. */
export interface LiveTroubles {
  origins: LiveTrouble[];
  /** It comes back to the origins that it has left, as a watch does. */
  retriesAll: boolean;
}
