import type { SettingOptions } from "../config/options.js";
import type { Clock } from "../model/clock.js";
import type { Fetcher } from "../model/fetcher.js";
import type { Summary } from "../model/run.js";
import type { ContentApi } from "./content.js";
import type { CrawlOptions } from "./crawl-options.js";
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

export interface Crawler extends ContentApi, EditsApi, HistoryApi, NewsApi, ReportsApi, OverviewApi, UpkeepApi {
  /** Where the crawl is kept, fit to print. */
  readonly name: string;
  /** Starts, resumes or recrawls. Settings given here go over those given to `openCrawler`. */
  crawl(options?: CrawlOptions): Promise<Summary>;
  /** Stops a running crawl first. */
  close(): Promise<void>;
}
