import type { Crawler } from "../../index.js";
import type { Commands } from "../commands.js";
import type { Jobs } from "../jobs.js";
import type { Looks } from "../looks.js";
import { changeActions, changeReads } from "./changes.js";
import { overviewActions, overviewReads } from "./overview.js";
import { pageReads } from "./pages.js";
import { problemReads } from "./problems.js";

/**
 * What the page can ask for with GET, and what it can do with POST. A job that is named by its whole query is done anew
 * when the page gives another `revision` in that, as it does once the crawl has moved on.
 */
export function routesOf(crawler: Crawler, jobs: Jobs, looks: Looks, commands: Commands) {
  return {
    reads: {
      ...overviewReads(crawler, jobs, looks, commands),
      ...changeReads(crawler, jobs),
      ...pageReads(crawler, jobs),
      ...problemReads(crawler, jobs),
    },
    actions: { ...overviewActions(crawler, jobs, looks), ...changeActions(crawler, jobs) },
  };
}

export type Reads = ReturnType<typeof routesOf>["reads"];
export type Actions = ReturnType<typeof routesOf>["actions"];
