import type { FailureKind } from "../model/failure.js";
import type { Crawled, PageState, Role, SkipReason } from "../model/page.js";
import type { Timetable } from "../model/work.js";

export interface SampledPage {
  url: string;
  state: PageState;
  firstCrawledAt: number;
  lastCrawledAt: number;
}

export const URL_STAGES = [
  "crawled",
  "ok",
  "redirect",
  "missing",
  "failed",
  "due",
  "queued",
  "skipped",
  "any",
] as const;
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
  error: string | null;
  errorKind: FailureKind | null;
  version: number | null;
  ownRole: Crawled["ownRole"];
  copyOf: string | null;
}

/** A URL is listed if it meets all of these. */
export interface UrlQuery {
  stage: UrlStage;
  /** Says which pages are `due`. */
  timetable: Timetable;
  /** As it was typed. The URL or the title holds it, perhaps without `dropParams`. */
  part?: string | undefined;
  dropParams?: readonly string[] | undefined;
  /** Null is for a visit that got no answer. */
  status?: number | null | undefined;
  /** Only the pages that `troubles` counts. */
  troubled?: boolean | undefined;
  reason?: SkipReason | undefined;
  /** It has failed in one of these ways. A failure of no known kind counts as `http`, as it does in a record. */
  errorKinds?: readonly FailureKind[] | undefined;
  role?: Role | undefined;
  /** It starts with this. */
  under?: string | undefined;
  /** It starts with this, and is in no folder further down. */
  folder?: string | undefined;
  afterId: number;
  limit: number;
}

export interface ChangingPage {
  id: number;
  url: string;
  /** All its changes of the kind `changed`. */
  changes: number;
  visits: number;
}

export interface ContentPage {
  id: number;
  originId: number;
  url: string;
  title: string | null;
  foundOn: string | null;
}

export interface TimedPage {
  id: number;
  url: string;
  responseMs: number;
  status: number | null;
  contentType: string | null;
  lastCrawledAt: number;
}

/** Reads that give the shape of a whole crawl. None reads a body. */
export interface StatsStore {
  /** About this share of the crawled pages whose URLs start with `prefix`, and the same ones each time. */
  sample(share: number, prefix: string): Promise<SampledPage[]>;
  /** How many pages have each status, of those that are not `ok`. */
  troubles(): Promise<{ status: number | null; pages: number }[]>;
  /** In the order in which they were found. */
  urls(query: UrlQuery): Promise<ListedUrl[]>;
  /**
   * The pages that were `changed` twice or more after the change `afterId`, those with most such changes for their visits
   * first. With `minor`, the changes of tools and copies count too.
   */
  mostChanged(query: { afterId: number; minor: boolean; limit: number }): Promise<ChangingPage[]>;
  /** The pages that have content and are neither gone nor moved, on one origin or on all. */
  livePages(query: { originId?: number; afterId: number; limit: number }): Promise<{ id: number }[]>;
  /** Those of them that are live and still in the crawl, and neither tools nor copies nor redirects, in the order given. */
  contentPages(ids: readonly number[]): Promise<ContentPage[]>;
  /** The titles of all such pages of HTML, in many short reads. */
  titles(): AsyncIterable<Pick<ContentPage, "id" | "originId" | "title">[]>;
  /** The crawl's pages whose answers took more than `overMs`, slowest first, from the one that follows `after`. */
  slowest(query: { overMs: number; after: Pick<TimedPage, "id" | "responseMs">; limit: number }): Promise<TimedPage[]>;
}
