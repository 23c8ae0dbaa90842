import { RecrawlRules } from "../policy/recrawl.js";
import { linksTo, type UrlOptions, type UrlRow, urlRows } from "../report/links/urls.js";
import { type HostOptions, type HostRow, hostRows } from "../report/status/hosts.js";
import { type Sections, sectionsOf, type Survey, surveyOf } from "../report/status/stats.js";
import { type Activity, activityOf, type Status, statusOf } from "../report/status/status.js";
import type { Parts } from "./parts.js";

export interface OverviewApi {
  status(): Promise<Status>;
  /** Counts, progress and the latest `runs` (by default 20). It is cheap enough to poll. */
  activity(options?: { runs?: number | undefined }): Promise<Activity>;
  /** Those with the highest priority, and then the most work, first. */
  hosts(options?: HostOptions): Promise<HostRow[]>;
  /** The crawl's pages over time, by age and by status. */
  survey(): Promise<Survey>;
  /** The crawl's origins, or the folders under a URL, with their sizes, errors and ages. */
  sections(prefix?: string): Promise<Sections>;
  urls(options?: UrlOptions): Promise<UrlRow[]>;
  /** The pages that link to a URL or embed it. */
  linksTo(url: string, options?: { signal?: AbortSignal | undefined }): AsyncIterable<string>;
}

export function overviewApi(parts: Parts): OverviewApi {
  return {
    async status() {
      const { store, settings, now } = await parts.source();
      return statusOf(store, new RecrawlRules(settings).timetable(now));
    },
    activity: async ({ runs = 20 } = {}) => activityOf(await parts.store(), runs),
    hosts: async (options = {}) => hostRows(await parts.source(), options),
    survey: async () => surveyOf(await parts.source()),
    sections: async (prefix = "") => sectionsOf(await parts.source(), prefix),
    urls: async (options = {}) => urlRows(await parts.store(), options),
    async *linksTo(url, { signal } = {}) {
      yield* linksTo(await parts.store(), url, signal);
    },
  };
}
