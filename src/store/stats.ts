import type { PageState, SkipReason } from "../model/page.js";

export interface SampledPage {
  url: string;
  state: PageState;
  firstCrawledAt: number;
  lastCrawledAt: number;
}

export const URL_STAGES = ["crawled", "ok", "redirect", "missing", "failed", "queued", "skipped"] as const;
export type UrlStage = (typeof URL_STAGES)[number];

export interface ListedUrl {
  id: number;
  url: string;
  depth: number;
  skip: SkipReason | null;
  /** These are null unless it has been crawled. */
  state: PageState | null;
  status: number | null;
  title: string | null;
  lastCrawledAt: number | null;
}

export interface ChangingPage {
  id: number;
  url: string;
  /** All its changes of the kind `changed`. */
  changes: number;
  visits: number;
}

/** Reads that give the shape of a whole crawl. None reads a body. */
export interface StatsStore {
  /** About this share of the crawled pages whose URLs start with `prefix`, and the same ones each time. */
  sample(share: number, prefix: string): Promise<SampledPage[]>;
  /** How many pages have each status, of those that are not `ok`. */
  troubles(): Promise<{ status: number | null; pages: number }[]>;
  /** URLs at a stage that hold `part`, in the order in which they were found. */
  urls(query: { stage: UrlStage; part: string; afterId: number; limit: number }): Promise<ListedUrl[]>;
  /**
   * The pages that were `changed` twice or more after the change `afterId`, those with most such changes for their visits
   * first. With `minor`, the changes of tools and copies count too.
   */
  mostChanged(query: { afterId: number; minor: boolean; limit: number }): Promise<ChangingPage[]>;
}
