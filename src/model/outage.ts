import type { Failure, FailureKind } from "./failure.js";
import type { ChangeDetail, Crawled } from "./page.js";

/** What `down` says, and `up` repeats. */
export type OutageDetail = NonNullable<ChangeDetail["outage"]>;

/** What a page shows in place of its content. `likeness` is the name that the page's notes have for it. */
export interface Placeholder {
  likeness: string;
  /** From this instant it is taken for the page's content. */
  acceptedFrom: number;
}

/** A seed, or all the seeds of an origin, from the first failure that counted until they are back. */
export interface Outage {
  /** The seed under which it is told. */
  seedId: number;
  originId: number;
  /** No seed of its origin is good, and it stands for them all. */
  isWhole: boolean;
  /** More than one seed has failed in it. */
  isShared: boolean;
  /** The domain that was seen to fail while our network was known to work; else null. */
  witnessedDomain: string | null;
  /** The latest failure that counted. */
  failure: Failure;
  since: number;
  /** The time up to this instant has been counted in `failedMs`, or ruled out. */
  seenAt: number;
  failedMs: number;
  /** Since `seenAt` it has had a failure that did not count, because our own network may have been the cause. */
  hasGap: boolean;
  /** The page that failed last, and the first of its failures in a row. */
  streak: { pageId: number; since: number } | null;
  placeholder: Placeholder | null;
  /** Null until `down` has been told. */
  told: OutageDetail | null;
}

/** One URL on the way from a seed to the page that it ends at, with its origin. */
export interface Hop extends Pick<Crawled, "status" | "redirectTo" | "error" | "errorKind" | "failingSince"> {
  id: number;
  url: string;
  /** It is neither skipped nor set aside. */
  isWanted: boolean;
  isSeed: boolean;
  /** Null until it has been visited as a page. */
  state: Crawled["state"] | null;
  presence: Crawled["presence"];
  lastCrawledAt: number | null;
  notes: string | null;
  /** These two are set if it is a sitemap or a feed. */
  readAt: number | null;
  readError: string | null;
  originId: number;
  originError: string | null;
  originErrorKind: FailureKind | null;
  originSince: number | null;
  originSeeds: number;
  originCrawled: number;
  originFailed: number;
}

/** How the pages of an origin stand. */
export interface PageStanding {
  good: number;
  /** The latest visit to a good page. */
  goodAt: number | null;
  /** Pages that have content, and fail. */
  failing: number;
  failedAt: number | null;
  /** Pages that went during an outage, or whose content became its placeholder. They are not among the good. */
  lost: number;
  /** The failure that came last. */
  latest: Pick<Crawled, "error" | "errorKind" | "notes"> | null;
}
