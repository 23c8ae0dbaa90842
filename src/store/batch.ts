import type { Failure } from "../model/failure.js";
import type { Family, SharedEdit, StoredPoliteness, StoredRobots } from "../model/origin.js";
import type { ChangeDetail, ChangeKind, Content, Crawled, Returned, SkipReason } from "../model/page.js";
import type { CheckKind, FoundSitemap, Placement, SitemapRead } from "../model/work.js";

/** A URL that was seen, and the way to it. */
export interface NewUrl {
  url: string;
  depth: number;
  foundOn: number | null;
  /** Redirects that led here; above 0, it goes to the front of the queue. */
  hops: number;
  skip: SkipReason | null;
  marks: number;
}

/**
 * An outlink. For a URL that is known already, it can only lower the depth, clear marks, and lift a skip that no longer
 * applies.
 */
export interface Found extends NewUrl {
  doubtful: boolean;
  /** The bucket that it returns to, should it be a crawled page whose skip is lifted. */
  rule: string;
}

/** All that one visit changes. */
export interface Visit {
  id: number;
  originId: number;
  /** The page's depth when it was claimed, from which the depth of its links was counted. */
  depth: number;
  crawled: Crawled;
  /** Stored as version `crawled.version` or, if that is there already, as its latest response. */
  content: Content | null;
  change: ChangeKind | null;
  detail?: ChangeDetail | undefined;
  isMinor: boolean;
  /** The number of the version that it had before. */
  formerVersion: number;
  /** Each an id, or a URL that is in the batch's `found`; null keeps the links that are stored. */
  links: readonly (number | string)[] | null;
  /** As `links`, but joins them, or those that are stored. */
  moreLinks?: readonly (number | string)[] | undefined;
  /** Stored with `links`. Each is in the batch's `assets`. */
  assets: readonly string[];
  /** Stored with version `crawled.version`. */
  returned?: Returned | undefined;
}

/** What a page or a style sheet loads, or a link that is to be downloaded. */
export interface Asset extends Omit<NewUrl, "skip" | "marks"> {
  /** The check that it gets, unless it is a page of the crawl. One that is `unused` is never made. */
  kind: Exclude<CheckKind, "external"> | "unused";
  /** Its bytes are wanted, or would be if it were not excluded. */
  isFile: boolean;
}

/** A file has been asked for. Each of `loads` is in the batch's `assets`, and null keeps those that are stored. */
type AskedFile = { id: number; at: number; failure: Failure | null; loads: readonly string[] | null };

/** The answer of a URL that was asked for its status only. */
type Check = { id: number; at: number; status: number | null; redirectTo: string | null; failure: Failure | null };

/** One transaction's worth of a crawl. */
export type Batch = ReturnType<typeof emptyBatch>;

export function emptyBatch(runId: number, scopeVersion: number | null = null) {
  return {
    runId,
    /** The version of the scope by which its URLs were placed, if that is known. */
    scopeVersion,
    found: [] as Found[],
    visits: [] as Visit[],
    /** A page that gains a version loses those beyond this many. */
    keepVersions: Number.POSITIVE_INFINITY,
    /** Pages to put under `rule` if they were last visited before `modifiedAt`, and their origin's dates are believed. */
    hints: { pages: [] as { url: string; modifiedAt: number }[], rule: "", now: 0 },
    placements: [] as Placement[],
    /** Whether what is found to be out of scope is to be asked for its status. */
    checksExternal: false,
    /** They may repeat. */
    assets: [] as Asset[],
    /** A kind of check that stores its file under these settings; null if none does. */
    fileKind: null as "file" | "download" | null,
    files: [] as AskedFile[],
    checks: [] as Check[],
    /** Queued pages to skip as traps, unless a link has cleared them of doubt since they were claimed. */
    cuts: [] as number[],
    /** The family of each URL that is a tool, is skipped as one, or redirects. */
    urlFamilies: [] as { id: number; family: string }[],
    /** Families that were closed as tools, and whose URLs are to be let in again. */
    reopened: [] as { originId: number; family: string }[],
    sitemaps: [] as FoundSitemap[],
    sitemapReads: [] as SitemapRead[],
    /** URLs, each in `found`, that a seed redirects to. */
    seedTargets: [] as { seedId: number; url: string }[],
    /** Pages on a redirect loop that are to be asked once more. */
    laps: [] as { url: string; laps: number; rule: string }[],
    /** Pages on a redirect loop that has proved endless. */
    loops: [] as { url: string; failure: Failure }[],
    /** Pages whose lowered depth this batch passes on to their links. */
    relaxed: [] as { id: number; depth: number }[],
    politenessByHost: [] as { hostId: number; politeness: StoredPoliteness }[],
    families: [] as { originId: number; family: Family }[],
    notes: [] as { originId: number; notes: string; doubtedUntil: number }[],
    sharedEdits: [] as (SharedEdit & { originId: number })[],
    cookies: [] as { domain: string; cookies: string }[],
    robots: [] as { originId: number; robots: StoredRobots }[],
  };
}

export interface KnownUrl {
  id: number;
  depth: number;
  marks: number;
  /** Seeing it again, at no lower depth and with those marks, could change nothing. */
  settled: boolean;
  isNew: boolean;
}

export interface Committed {
  /** For each of the batch's `found`, in order. */
  found: KnownUrl[];
  /** Origins that were given work, and whether any of it goes to the front. */
  woken: Map<number, boolean>;
  /** How many URLs joined the queue, and how many were cut. */
  queued: number;
  trapped: number;
  /** How many new URLs were skipped as actions. */
  actions: number;
  /** Some page's depth fell, and has yet to be passed on. */
  lowered: boolean;
  /** The scope has a later version than the batch. What the batch skipped is marked for a sweep. */
  outdated: boolean;
}
