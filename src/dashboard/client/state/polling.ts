// Asks the server again and again. A hidden tab asks for nothing.
import type { Query } from "../../routes/query.js";
import { type Answer, read, type ReadName } from "../api.js";

const POLL_MS = 1500;
const PENDING_MS = 200;
/** The server waits for a database that has gone away, and says nothing meanwhile. */
const SILENT_MS = 10_000;
/** What follows the crawl is not loaded again for so many times as long as it took. */
const REST = 10;

interface Poll<Name extends ReadName> {
  name: Name;
  query: Query;
  /** When to load it again: never, by the clock, or once this function gives another revision. */
  again: "never" | "always" | (() => string);
  signal: AbortSignal;
  show(answer: Answer<Name>): void;
  fail(error: unknown): void;
  /** A request has had no answer for long. It may still get one. */
  stall?(): void;
}

const wakers = new Set<() => void>();
/** Counts the user's edits. An answer that was asked for before the latest is out of date. */
let edits = 0;

function wakeAll(): void {
  for (const wake of wakers) wake();
}

document.addEventListener("visibilitychange", wakeAll);

/** After an edit, has all that is kept up to date load again now. */
export function refresh(): void {
  edits++;
  wakeAll();
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      wakers.delete(wake);
      resolve();
    };
    wakers.add(wake);
    setTimeout(wake, ms);
  });
}

/** A slow read gives what it has so far. */
export function isPending(answer: object): boolean {
  return "done" in answer && !answer.done;
}

export async function poll<Name extends ReadName>(feed: Poll<Name>): Promise<void> {
  const { again, signal } = feed;
  const revisionNow = (): string | undefined => (typeof again === "function" ? again() : undefined);
  while (!signal.aborted) {
    const [revision, editsBefore, startedAt] = [revisionNow(), edits, performance.now()];
    const isOutdated = (): boolean => again !== "never" && edits !== editsBefore;
    const hasFailed = await load(feed, { ...feed.query, revision }, isOutdated);
    if (again === "never") return;
    const isStill = (): boolean => !hasFailed && revision !== undefined && revisionNow() === revision;
    const restMs = revision === undefined ? 0 : REST * (performance.now() - startedAt);
    if (!isOutdated()) await pause(Math.max(POLL_MS, restMs));
    while (!signal.aborted && (document.hidden || (isStill() && !isOutdated()))) await pause(PENDING_MS);
  }
}

/** Asks until the answer is whole, and says whether that failed. */
async function load<Name extends ReadName>(
  feed: Poll<Name>,
  query: Query,
  isOutdated: () => boolean,
): Promise<boolean> {
  try {
    while (!feed.signal.aborted) {
      const silence = setTimeout(() => feed.stall?.(), SILENT_MS);
      const answer = await read(feed.name, query).finally(() => clearTimeout(silence));
      if (feed.signal.aborted || isOutdated()) break;
      feed.show(answer);
      if (!isPending(answer)) break;
      do await pause(PENDING_MS);
      while (document.hidden && !feed.signal.aborted);
    }
    return false;
  } catch (error) {
    if (!feed.signal.aborted) feed.fail(error);
    return true;
  }
}
