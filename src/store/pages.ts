import type { FailureKind } from "../model/failure.js";
import type { StoredPoliteness, StoredRobots } from "../model/origin.js";
import type { Content, Crawled, PackedBody } from "../model/page.js";
import type { AgeGroup, Timetable } from "../model/work.js";

export interface VersionKey {
  pageId: number;
  number: number;
  /** With the latest response that said the same, and not with the one that brought it. */
  isLatest?: boolean;
}

export interface Counts {
  seeds: number;
  queued: number;
  crawled: number;
  failed: number;
  skipped: number;
}

export interface StoredOrigin extends Counts {
  id: number;
  origin: string;
  priority: number;
  /** Why it could not be reached when it was last tried. */
  error: string | null;
  errorKind: FailureKind | null;
  /** Since when it could not be reached, or else since when all its pages have failed. */
  failingSince: number | null;
  robots: StoredRobots["state"] | null;
  politeness: StoredPoliteness | null;
}

/** The origins that have work and that a run may not hold. */
export interface Outside {
  /** Those that it has given up. */
  left: { id: number; queued: number }[];
  /** The largest of the others. */
  largest: { id: number; host: string; priority: number; queued: number }[];
}

export interface OriginFilter {
  /** Text that the origin must hold, as it was typed, or the URL of one of its pages. */
  part?: string | undefined;
  /** Only those that have failed pages, or did not answer. */
  troubled?: boolean | undefined;
  offset?: number | undefined;
}

export interface StoredVersion extends Content {
  number: number;
  at: number;
  /** When this response came: later than `at` if it is not the one that brought the version. */
  fetchedAt: number;
}

export interface StoredPage extends Crawled {
  id: number;
  url: string;
  depth: number;
  foundOn: string | null;
  copyOf: string | null;
  /** The latest good response. */
  content: StoredVersion | null;
}

interface PageQuery {
  afterId: number;
  limit: number;
  changedSince?: number | undefined;
  /** Without this, `content.body` is null. */
  bodies: boolean;
}

/** The read side. Long lists are read in batches by id, because one long read would make the write-ahead log grow. */
export interface PageStore {
  counts(): Promise<Counts>;
  /** As in `counts`, but quicker. */
  queued(): Promise<number>;
  /** The same for each of these origins. */
  queuedOn(originIds: readonly number[]): Promise<number[]>;
  /** It reads all origins that have work. */
  outside(runId: number, now: number): Promise<Outside>;
  /** How many pages are due, on each origin that has any. Unless `everywhere`, the stored times of next work are trusted. */
  due(timetable: Timetable, everywhere?: boolean): Promise<Map<number, number>>;
  /** The same for just these origins. */
  dueOn(originIds: readonly number[], timetable: Timetable): Promise<Map<number, number>>;
  /** The pages that may fall due. It reads all of an index. */
  ages(): Promise<AgeGroup[]>;
  /** Origins that the crawl covers, those with the highest priority and then the most work first. */
  origins(limit: number, filter?: OriginFilter): Promise<StoredOrigin[]>;
  /** The same, after those that were left, are paused at `now` or have failed pages, the worst first. */
  troubledFirst(limit: number, now: number): Promise<StoredOrigin[]>;
  /** Those of them that the crawl covers, and that hold `part`. */
  originsById(ids: readonly number[], part?: string): Promise<StoredOrigin[]>;
  /** May give fewer than `limit` to keep the bytes held down; only an empty list is the end. */
  pages(query: PageQuery): Promise<StoredPage[]>;
  page(url: string): Promise<StoredPage | null>;
  /** The latest response of a version, for a recrawl: it keeps the last few packs, since neighbours come next. */
  latest(version: VersionKey): Promise<StoredVersion | null>;
  /** Those of them that have been crawled. With `bodies` it may give only the first, as `pages` does. */
  pagesById(ids: readonly number[], bodies: boolean): Promise<StoredPage[]>;
  /** The first few pages of an origin that have content, other than this one. */
  livePages(originId: number, exceptId: number, limit: number): Promise<string[]>;
  /** Some of an origin's HTML pages that are content, with their versions' digests. Which ones goes by their URLs alone. */
  sample(origin: string, limit: number): Promise<{ id: number; digest: string }[]>;
  /** The URL on which each of these was found. */
  foundOn(ids: readonly number[]): Promise<(string | null)[]>;
  links(pageId: number): Promise<string[]>;
  bodies(afterId: number, limit: number): Promise<(PackedBody & { id: number })[]>;
}
