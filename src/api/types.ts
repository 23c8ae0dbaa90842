import type { SettingOptions } from "../config/options.js";
import type { Clock } from "../model/clock.js";
import type { Fetcher } from "../model/fetcher.js";
import type { CrawledPage, Follow, VisitEvent } from "../model/hooks.js";
import type { Progress, Summary } from "../model/run.js";
import type { ContentApi } from "./content.js";
import type { EditsApi } from "./edits.js";
import type { HistoryApi } from "./history.js";
import type { NewsApi } from "./news.js";
import type { OverviewApi } from "./overview.js";
import type { ReportsApi } from "./reports.js";
import type { UpkeepApi } from "./upkeep.js";

export interface CrawlerOptions extends SettingOptions {
  /** A file or a `postgres://` URL. By default `CRAWLITE_DB`, else `data/crawl.db`. */
  db?: string | undefined;
  /** With `false`, a database that does not exist is an error and is not made. */
  create?: boolean | undefined;
  /** Where relative paths start, and where `seed.txt` and `crawlite.toml` are looked for. */
  cwd?: string | undefined;
  /** Any part that is left out is the system's. */
  clock?: Partial<Clock> | undefined;
  fetcher?: Fetcher | undefined;
}

export interface CrawlOptions extends SettingOptions {
  /** Stops the run cleanly, with `stoppedBy: "signal"`. */
  signal?: AbortSignal | undefined;
  /** Decides on each link. It can keep a URL out, and cannot let in one that the settings or robots.txt keep out. */
  follow?: Follow | undefined;
  /**
   * Awaited before its page commits. It may return `{ fields }`, with no other key, to store them with the page. If it
   * throws, the run stops with that error and the page stays due.
   */
  onPage?: ((page: CrawledPage) => unknown) | undefined;
  onVisit?: ((visit: VisitEvent) => void) | undefined;
  /** Called about four times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with what a person should know at once, a sentence each: a bad seed line, a host that is waited for. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface Crawler extends ContentApi, EditsApi, HistoryApi, NewsApi, ReportsApi, OverviewApi, UpkeepApi {
  /** Where the crawl is kept, fit to print. */
  readonly name: string;
  /** Starts, resumes or recrawls. Settings given here go over those given to `openCrawler`. */
  crawl(options?: CrawlOptions): Promise<Summary>;
  /** Stops a running crawl first. */
  close(): Promise<void>;
}
