// What a run has found out and has yet to commit. The frontier and the visit make results, and the commit stores them.
import type { Failure } from "../model/failure.js";
import type { Body, Returned, SkipReason } from "../model/page.js";
import type {
  CheckClaim,
  CheckKind,
  Claim,
  FoundSitemap,
  PageClaim,
  SitemapClaim,
  SitemapRead,
} from "../model/work.js";
import type { CssLoads } from "../parse/references/css.js";
import type { SelectorName } from "../parse/content/page-content.js";
import type { SitemapEntry } from "../parse/sitemaps/builder.js";
import type { VisitPlan } from "../policy/visit.js";
import type { FileResponse } from "../store/files.js";
import type { Extracted } from "./extract/extract.js";
import type { Origin } from "./origin.js";
import type { Spool } from "./spool.js";

export type FoundLinks = Pick<Extracted, "links" | "linkMarks" | "pageMarks">;

export interface PageResult extends Verdicts {
  kind: "page";
  claim: PageClaim;
  /** The status that the site sent. It may be 304 where the page's record says 200. */
  status: number | null;
  plan: VisitPlan;
  /** To be packed into `plan.content`. */
  body: Body | null;
  /** Null if the page was not read, so that its stored links stay. */
  found: (FoundLinks & Pick<Extracted, "feeds" | "assets" | "media" | "otherLinks">) | null;
  /** The family of its URL, if it is a tool, redirects, or may be a view of another page. */
  family: string | null;
  /** The requests of its scripts that were held back as actions. */
  actions: number;
  /** It has scripts and next to no text, and was not rendered; null if its text was not read. */
  isShell: boolean | null;
  /** The trap guard saw nothing new in it, so its links are doubtful. */
  dry: boolean;
  /** A placeholder has been served for it, and it has given no other content since. */
  isInDoubt: boolean;
  /** It showed that the sign-in is lost, so the next run is to try it again. */
  isSignedOut: boolean;
  /** A line in which it differed only as its whole site did. */
  templateLine: string | null;
  /** The user's selectors for it, and whether each matches. */
  selectors: { name: SelectorName; selector: string; matches: boolean }[];
  /** What `onPage` gave to `page.enqueue`. */
  enqueued?: readonly string[] | undefined;
  /** Those of its stored links that `follow` accepts, if it was not read. */
  accepted?: readonly string[] | undefined;
  /** To be stored with its version. */
  returned?: Returned | undefined;
}

export interface SitemapResult {
  kind: "sitemap";
  /** Null unless this result ends the work on a claim. */
  claim: Claim | null;
  read: SitemapRead | null;
  entries: SitemapEntry[];
  /** The sitemaps that it, or robots.txt, names. */
  named: FoundSitemap[];
  /** What the user should hear of it. */
  problems: string[];
}

/** What the request of a check or of a page has brought for its file. */
export interface FileResult extends Pick<CheckClaim, "id" | "url" | "depth" | "hops"> {
  kind: "file";
  /** Null, because the result of the check or the page ends the claim. */
  claim: null;
  /** `asset` is a style sheet that is read only for what it names to be checked. */
  wanted: Exclude<CheckKind, "external">;
  at: number;
  failure: Failure | null;
  /** Null unless the answer is the file, or a redirect. */
  response: Omit<FileResponse, "id" | "source"> | null;
  /** The response differs from the file's latest version. */
  isNew: boolean;
  /** Holds the bytes that are new, and is to be closed once they are stored. */
  source: Spool | null;
  /** What it names, if it is a style sheet. */
  loads: CssLoads | null;
}

export interface Verdicts {
  /** Those of a result's URLs that `follow` has refused; undefined if it was not asked. */
  refused?: ReadonlySet<string> | undefined;
}

export type Result = Finding & Verdicts;

type Finding =
  | PageResult
  | SitemapResult
  | FileResult
  /** Some entries of a sitemap that is too large for one batch. */
  | { kind: "entries"; claim: null; sitemapId: number | null; entries: SitemapEntry[] }
  /** The links of a seed that is in quarantine, which need not wait for it. */
  | { kind: "links"; claim: null; page: PageClaim; found: FoundLinks }
  | { kind: "check"; claim: CheckClaim; status: number | null; redirectTo: string | null; failure: Failure | null }
  | { kind: "skip"; claim: PageClaim; reason: SkipReason; robotsRule: string | null }
  /** To be skipped as a tool, unless its family has been opened again since. */
  | { kind: "tool"; claim: PageClaim; family: string }
  /** To be skipped as a trap, unless a page with content has linked to it since it was claimed. */
  | { kind: "cut"; claim: PageClaim };

export interface Entry {
  origin: Origin;
  result: Result;
}

export const NO_SITEMAP: SitemapResult = {
  kind: "sitemap",
  claim: null,
  read: null,
  entries: [],
  named: [],
  problems: [],
};

/** The result for a sitemap that gave no entries this time. It is tried again when it is next due. */
export function unreadSitemap(claim: SitemapClaim, at: number, error: string | null, isNews = true): SitemapResult {
  const { id, url, source, etag, lastModified } = claim;
  const read = { id, at, etag, lastModified, status: { entries: null, error } };
  const problems = error !== null && isNews && source !== "guess" ? [`${url} (${error})`] : [];
  return { ...NO_SITEMAP, claim, read, problems };
}
