import { type Crawler, type News, UsageError } from "../../index.js";
import type { Commands } from "../commands.js";
import type { Jobs } from "../jobs.js";
import type { Looks } from "../looks.js";
import { count, first, PAGE_ROWS, type Query } from "./query.js";

function hostOf(origin = ""): URL {
  if (!URL.canParse(origin)) throw new UsageError(`"${origin}" is not the origin of a site.`);
  return new URL(origin);
}

export function overviewReads(crawler: Crawler, jobs: Jobs, looks: Looks, commands: Commands) {
  return {
    /** Each visible page asks for this all the time. */
    activity: async () => ({
      name: crawler.name,
      commands,
      lastLook: await looks.previous(),
      lastChangeId: await crawler.lastChangeId(),
      ...(await crawler.activity()),
    }),

    survey: () => jobs.get("survey", () => crawler.survey(), null),

    outages: () => crawler.outages({ limit: PAGE_ROWS }),

    news: (query: Query) =>
      jobs.get<News | null>(
        ["news", query],
        (_show, signal) => crawler.news({ after: count(query.after), since: query.since, signal }),
        null,
      ),

    hosts({ part, troubled, offset }: Query) {
      const options = { part, troubled: Boolean(troubled), offset: count(offset), limit: PAGE_ROWS + 1 };
      return jobs.get(["hosts", options], async () => first(PAGE_ROWS, await crawler.hosts(options)), null);
    },
  };
}

export function overviewActions(crawler: Crawler, jobs: Jobs, looks: Looks) {
  return {
    async priority({ origin, priority = "" }: Query) {
      await crawler.config.set("priority", `${hostOf(origin).hostname}=${priority}`);
      jobs.clear();
      return {};
    },

    async requeue({ origin }: Query) {
      const requeued = await crawler.requeue({ pattern: origin && `${hostOf(origin).origin}/`, failed: true });
      jobs.clear();
      return { requeued };
    },

    /** With `dismiss`, the changes up to that one stop being news at once. */
    async look({ changeId, dismiss }: Query) {
      await looks.see(count(changeId) ?? 0, Boolean(dismiss));
      return {};
    },
  };
}
