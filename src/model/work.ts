// What a run is handed to do, and when it falls due.
import type { Crawled, Returned, SkipReason, Validators } from "./page.js";

/** What a revisit needs to know of the visits before it. */
export interface Previous extends Crawled {
  fingerprint: string | null;
  extraction: string | null;
  digest: string | null;
  /** Absent unless its version has such fields. */
  returned?: Returned | undefined;
  /** How many steps it has taken round a redirect loop. */
  laps: number;
}

/** A page handed out for a visit. It stays queued, or due, until that visit commits. */
export interface PageClaim {
  role: "page";
  id: number;
  originId: number;
  url: string;
  depth: number;
  /** Redirects that led here. */
  hops: number;
  /** The seed that this URL is, or is the target of. */
  seedId: number | null;
  /** Goes before all else on its host. */
  leads: boolean;
  /** Has been found only on pages that said nothing new. */
  doubtful: boolean;
  /** What all the links to it say against following them. */
  marks: number;
  /** Where it was found; null for a seed. */
  finder: Finder | null;
  previous: Previous | null;
}

interface Finder {
  url: string;
  /** `other` is a page that is no tool, a redirect included. */
  kind: "sitemap" | "tool" | "other";
  /** Its family of URLs, if it is a tool or a redirect. */
  family: string | null;
}

/** A sitemap or feed handed out for reading. */
export interface SitemapClaim extends Validators {
  role: "sitemap";
  id: number;
  originId: number;
  url: string;
  source: SitemapSource;
  /** A URL of the site that it serves. It is read only while that site is in scope. */
  owner: string;
  /** Sitemap indexes above it. */
  nesting: number;
}

/** A `part` is a sitemap that a seed's index names, or that a seed redirects to; a `guess` is `/sitemap.xml`. */
export type SitemapSource = "seed" | "part" | "sitemap" | "guess" | "feed";

/** A `file` is an asset that is stored, and a `download` is stored for matching a pattern. */
export type CheckKind = "external" | "asset" | "file" | "download";

/** A URL that is no page of the crawl, handed out to be asked for its status or stored as a file. */
export interface CheckClaim {
  role: "check";
  id: number;
  url: string;
  kind: CheckKind;
  /** 0 if it has yet to be asked. */
  askedAt: number;
  depth: number;
  hops: number;
}

export type Claim = PageClaim | SitemapClaim | CheckClaim;

/** Which pages of a bucket are due: those whose run began by `runAt` and that were crawled by `crawledAt`. */
export interface Cutoff {
  runAt: number;
  crawledAt: number;
}

/** Crawled pages that fall due together. */
export interface AgeGroup {
  rule: string;
  priority: number;
  runAt: number;
  pages: number;
}

/** When stored work falls due, as policy has it. */
export interface Timetable {
  /** Null if nothing in that bucket is ever due. */
  cutoff(rule: string, priority: number): Cutoff | null;
  dueAt(rule: string, runAt: number, crawledAt: number, priority: number): number;
  /** Of two due pages on one origin, that with the higher goes first. */
  urgency(rule: string, runAt: number, crawledAt: number): number;
  /** Pages visited by this run are not due again in it. */
  exceptRun: number | null;
  /** For each source of sitemaps that is in use, how long after a reading the next is due. */
  sitemapMs: ReadonlyMap<string, number>;
  /** The same for each kind of check; Infinity if one is made only once. */
  checkMs: ReadonlyMap<CheckKind, number>;
  robotsMs: number;
  now: number;
}

/** Up to `limit` of each kind, and of each bucket of stale pages, in order. */
export interface Claims {
  queued: PageClaim[];
  stale: PageClaim[];
  sitemaps: SitemapClaim[];
  checks: CheckClaim[];
}

export interface FoundSitemap {
  url: string;
  source: SitemapSource;
  owner: string;
  nesting: number;
  foundOn: number | null;
}

export interface SitemapRead extends Validators {
  id: number;
  at: number;
  /** Null if it has turned out to be a page, and is to be queued as one. */
  status: { entries: number | null; error: string | null } | null;
}

/** Where a known URL belongs. */
export interface Placement {
  id: number;
  skip: SkipReason | null;
  /** Its bucket, if it has been crawled and is not skipped. */
  rule: string | null;
}

/** What the place of a known URL depends on. */
export interface UrlFacts {
  id: number;
  originId: number;
  url: string;
  depth: number;
  skip: SkipReason | null;
  marks: number;
  isRoot: boolean;
  rule: string | null;
  /** What its last visit took, and as whom; null unless it has been crawled. */
  lastVisit: Pick<Crawled, "capture" | "contentType" | "identity" | "ownRole" | "errorKind"> | null;
  /** These three are null unless it has been crawled. */
  changeHistory: string | null;
  runAt: number | null;
  crawledAt: number | null;
}
