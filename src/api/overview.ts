import { hostsToLift } from "../admin/pauses.js";
import { stopCrawl, type StopOptions } from "../admin/stop.js";
import { checkPattern } from "../config/options.js";
import { checkCount } from "../report/input.js";
import { linksTo, type UrlOptions, type UrlRow, urlRows } from "../report/links/urls.js";
import { type HostOptions, type HostRow, hostRows, type Pause, pausesOf } from "../report/status/hosts.js";
import { type SectionOptions, type Sections, sectionsOf, type Survey, surveyOf } from "../report/status/stats.js";
import { type Activity, activityOf, type LastRun, runsOf, type Status, statusOf } from "../report/status/status.js";
import type { Parts } from "./parts.js";

export interface Stopped {
  /** False if no crawl was running. */
  stopped: boolean;
  pid: number | null;
  /** The run that has ended. */
  run: LastRun | null;
}

export interface OverviewApi {
  status(): Promise<Status>;
  /** Counts, progress and the latest `runs` (by default 20). It is cheap enough to poll. */
  activity(options?: { runs?: number | undefined }): Promise<Activity>;
  /** The runs that are over, newest first. */
  runs(options?: { limit?: number | string | undefined }): Promise<LastRun[]>;
  /** Ends the crawl that is running, in whichever process, and waits for that. Throws if it does not end in time. */
  stop(options?: StopOptions): Promise<Stopped>;
  /** The hosts that are paused or slowed down, and that `requeue` would free if it were given the same. */
  pauses(which?: { pattern?: string | undefined; failed?: boolean | undefined }): Promise<Pause[]>;
  /** Those with the highest priority, and then the most work, first. */
  hosts(options?: HostOptions): Promise<HostRow[]>;
  /** The crawl's pages over time, by age and by status. */
  survey(): Promise<Survey>;
  /** The crawl's origins, or the folders under a URL, with their sizes, errors and ages. */
  sections(prefix?: string, options?: SectionOptions): Promise<Sections>;
  /** Known URLs in the order in which they were found, a page of them at a time. */
  urls(options?: UrlOptions): Promise<UrlRow[]>;
  /** The pages that link to a URL or embed it. */
  linksTo(url: string, options?: { signal?: AbortSignal | undefined }): AsyncIterable<string>;
}

export function overviewApi(parts: Parts): OverviewApi {
  return {
    status: async () => statusOf(await parts.source()),
    activity: async ({ runs = 20 } = {}) => activityOf(await parts.store(), runs),
    async runs({ limit } = {}) {
      const most = checkCount("--limit", limit) ?? Number.MAX_SAFE_INTEGER - 1;
      return (await runsOf(await parts.store(), most)).runs;
    },
    async stop(options = {}) {
      const store = await parts.store();
      const ended = await stopCrawl(store, options);
      const [run = null] = ended ? (await runsOf(store, 1)).runs : [];
      return { stopped: ended !== null, pid: ended?.pid ?? null, run };
    },
    async pauses({ pattern, failed = false } = {}) {
      const { store, now } = await parts.source();
      const hosts = await hostsToLift(store, pattern === undefined ? undefined : checkPattern(pattern), failed);
      return pausesOf(hosts, now);
    },
    hosts: async (options = {}) => hostRows(await parts.source(), options),
    survey: async () => surveyOf(await parts.source()),
    sections: async (prefix = "", options = {}) => sectionsOf(await parts.source(), prefix, options),
    urls: async (options = {}) => urlRows(await parts.source(), options),
    async *linksTo(url, { signal } = {}) {
      yield* linksTo(await parts.store(), url, signal);
    },
  };
}
