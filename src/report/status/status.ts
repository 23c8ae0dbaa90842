import { type Progress, type StopReason, type Summary, sumOfTallies } from "../../model/run.js";
import { RecrawlRules } from "../../policy/recrawl.js";
import type { Counts } from "../../store/pages.js";
import type { StoredRun } from "../../store/runs.js";
import type { Store } from "../../store/store.js";
import type { Source } from "../source.js";
import { isoOf } from "../time.js";
import { troubledFirst } from "./current-origins.js";
import { hostOf, type HostStatus } from "./hosts.js";

/** A run's summary. One that never ended is `killed`, with the counts and the time of its last sign of life. */
export interface LastRun extends Omit<Summary, "stoppedBy"> {
  startedAt: string;
  endedAt: string;
  stoppedBy: StopReason | "killed";
}

export interface Activity extends Counts {
  running: boolean;
  /** Of the run that is going on. */
  progress: Progress | null;
  /** The latest runs that are over, newest first. */
  runs: LastRun[];
}

export interface Status extends Omit<Activity, "runs"> {
  /** Crawled pages that the next run will revisit. */
  due: number;
  /** The latest run that is over. */
  lastRun: LastRun | null;
  /** Of the crawl that is running or, if it has several workers, of one of them. */
  pid: number | null;
  /** The room that the database takes. */
  bytes: number;
  /** At most 1,000: those in trouble, and then those with the highest priority and the most work. */
  hosts: HostStatus[];
}

const MOST_HOSTS = 1000;

/** Reads no page, so it can be asked for every second. */
export async function activityOf(store: Store, mostRuns: number): Promise<Activity> {
  const runs = await runsOf(store, mostRuns);
  return { ...(await store.pages.counts()), ...runs };
}

export async function runsOf(store: Store, mostRuns: number): Promise<Omit<Activity, keyof Counts>> {
  // Asked both before and after the runs are read, so that a run that starts or ends meanwhile is not taken for a
  // killed one.
  const wasRunning = await store.runs.isRunning();
  const runs = await store.runs.list(mostRuns + 1);
  const running = wasRunning || (await store.runs.isRunning());
  const current = running && runs[0]?.summary === null ? runs.shift() : undefined;
  return { running, progress: current?.progress ?? null, runs: runs.slice(0, mostRuns).map(lastRunOf) };
}

export async function statusOf(source: Source): Promise<Status> {
  const { store, settings, now } = source;
  const { running, progress, runs, ...counts } = await activityOf(store, 1);
  const due = await store.pages.due(new RecrawlRules(settings).timetable(now));
  const origins = await troubledFirst(source, MOST_HOSTS);
  const [process] = running ? await store.runs.processes() : [];
  // A running crawl commits between two reads, so the totals come from the rows wherever those have all of a count.
  const listed = (key: keyof Counts): number => origins.reduce((sum, origin) => sum + origin[key], 0);
  const total = (key: keyof Counts): number =>
    origins.length < MOST_HOSTS && key !== "skipped" ? listed(key) : Math.max(counts[key], listed(key));
  return {
    seeds: counts.seeds,
    queued: total("queued"),
    crawled: total("crawled"),
    due: [...due.values()].reduce((sum, pages) => sum + pages, 0),
    failed: total("failed"),
    skipped: total("skipped"),
    running,
    pid: process?.pid ?? null,
    bytes: await store.upkeep.bytes(),
    lastRun: runs[0] ?? null,
    progress,
    hosts: origins.map((origin) => hostOf(origin, due.get(origin.id) ?? 0, now)),
  };
}

function lastRunOf({ startedAt, seenAt, summary, progress }: StoredRun): LastRun {
  const times = { startedAt: isoOf(startedAt), endedAt: isoOf(seenAt) };
  if (summary) return { ...times, ...summary, ...sumOfTallies([summary]) };
  const seconds = Math.max(0, seenAt - startedAt) / 1000;
  const tally = sumOfTallies(progress ? [progress] : []);
  return { ...times, stoppedBy: "killed", ...tally, queued: progress?.queued ?? 0, seconds, notes: [] };
}
