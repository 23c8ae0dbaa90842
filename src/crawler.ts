import { resolve } from "node:path";
import { openAtHome } from "./admin/home/at-home.js";
import { SETTINGS_KEY, storedSettings } from "./admin/stored-settings.js";
import { contentApi } from "./api/content.js";
import { CrawlerHandle } from "./api/crawler-handle.js";
import { editsApi } from "./api/edits.js";
import { historyApi } from "./api/history.js";
import { newsApi } from "./api/news.js";
import { overviewApi } from "./api/overview.js";
import type { Parts } from "./api/parts.js";
import { reportsApi } from "./api/reports.js";
import type { Crawler, CrawlerOptions } from "./api/types.js";
import { upkeepApi } from "./api/upkeep.js";
import type { CheckOptions } from "./check/options.js";
import type { CheckResult } from "./check/result.js";
import { checkOptions, type Given, mergeGiven, type SettingOptions } from "./config/options.js";
import { type CommandDefaults, commandDefaults as defaultsOf } from "./config/resolve.js";
import type { HttpFetcherOptions } from "./fetch/http/http-fetcher.js";
import { type Clock, systemClock } from "./model/clock.js";
import type { Fetcher } from "./model/fetcher.js";
import type { Settings } from "./model/settings.js";
import { locate } from "./store/open.js";

/** Opens a crawl. A database that does not exist yet is made when it is first needed. */
export async function openCrawler(options: CrawlerOptions = {}): Promise<Crawler> {
  const { db, create = true, cwd, clock, fetcher, ...settings } = options;
  const given = checkOptions(settings);
  const handle = new CrawlerHandle(locate(db, cwd), given, resolve(cwd ?? ""), clockOf(clock), fetcher ?? httpFetcher);
  if (!create || (await handle.location.exists())) await handle.store(create);
  return crawlerOf(handle);
}

/** Whether there is a database yet. Makes none. */
export async function hasCrawl({ db, cwd }: Pick<CrawlerOptions, "db" | "cwd"> = {}): Promise<boolean> {
  return locate(db, cwd).exists();
}

/** What the config file of a crawl says about the flags that belong to the command line. Makes no database. */
export async function commandDefaults(
  options: Pick<CrawlerOptions, "db" | "config" | "cwd">,
): Promise<CommandDefaults> {
  const location = locate(options.db, options.cwd);
  // A database that cannot be read is reported by whatever needs it.
  const store = (await location.exists()) ? await openAtHome(location, false).catch(() => null) : null;
  try {
    const remembered = (await store?.meta.get(SETTINGS_KEY).catch(() => null)) ?? null;
    return defaultsOf(checkOptions({ config: options.config }), remembered, options.cwd);
  } finally {
    await store?.close();
  }
}

/** Checks the links, anchors and assets of a site or a folder. It keeps nothing, unless `db` is given. */
export async function check(target: string | URL, { clock, ...options }: CheckOptions = {}): Promise<CheckResult> {
  return (await import("./check/check.js")).runCheck(target, options, clockOf(clock));
}

function clockOf(clock: Partial<Clock> = {}): Clock {
  return {
    now: () => Math.round(clock.now?.() ?? systemClock.now()),
    monotonic: () => clock.monotonic?.() ?? systemClock.monotonic(),
    after: (ms, wake) => clock.after?.(ms, wake) ?? systemClock.after(ms, wake),
  };
}

/** The built-in fetcher, for those who wrap it. It is loaded on demand, since commands that only read have no use for it. */
export async function createHttpFetcher(options?: HttpFetcherOptions): Promise<Required<Fetcher>> {
  return (await import("./fetch/http/http-fetcher.js")).createHttpFetcher(options);
}

async function httpFetcher(settings: Settings): Promise<Fetcher> {
  return (await import("./fetch/http/http-fetcher.js")).fetcherFor(settings);
}

function crawlerOf(handle: CrawlerHandle): Crawler {
  const { clock, cwd, given } = handle;
  const givenWith = (over: SettingOptions = {}): Given => mergeGiven(given, checkOptions(over));
  const parts: Parts = {
    cwd,
    store: () => handle.store(),
    async source(over) {
      const store = await handle.store();
      return { store, settings: await storedSettings(store, cwd, givenWith(over)), now: clock.now() };
    },
    plan: async (over, everyMs) => (await import("./api/plan.js")).planOf(handle, givenWith(over), everyMs),
  };
  return {
    name: handle.location.name,
    crawl: (options = {}) => handle.crawl(options),
    ...contentApi(parts),
    ...historyApi(parts),
    ...newsApi(parts),
    ...reportsApi(parts),
    ...overviewApi(parts),
    ...upkeepApi(parts),
    ...editsApi(handle, parts),
    close: () => handle.close(),
  };
}
