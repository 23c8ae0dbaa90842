import type { FailureKind } from "../model/failure.js";
import type { Crawled, PageState, SkipReason } from "../model/page.js";

/** All that is known of one URL but its content. */
export interface UrlRecord {
  id: number;
  url: string;
  originId: number;
  /** A page that is set aside is `forgotten` or a `variant`. */
  role: "page" | "listing" | "asset" | "forgotten" | "variant";
  depth: number;
  foundOn: number | null;
  foundOnUrl: string | null;
  skip: SkipReason | null;
  marks: number;
  /** The form of its address, if it is a tool or is skipped as one. */
  family: string | null;
  ownRole: Crawled["ownRole"];
  copyOf: string | null;
  isSeed: boolean;
  priority: number;
  /** Why its origin could not be reached in a run in which others could. */
  outage: string | null;
  outageKind: FailureKind | null;
  /** The first of its failures in a row, or else the start of that outage. */
  failingSince: number | null;
  /** Null unless it has been crawled. */
  state: PageState | null;
  hadContent: boolean;
  /** It has content, and is neither gone nor moved. */
  isLive: boolean;
  hasBody: boolean;
  /** Of the visit, the reading or the check; `askedAt` is null if there has been none. */
  askedAt: number | null;
  status: number | null;
  error: string | null;
  errorKind: FailureKind | null;
  redirectTo: string | null;
  rule: string | null;
  runAt: number | null;
  /** It is asked for its status only. */
  isChecked: boolean;
}

/** What can be told of a crawled page without reading its body. */
export interface PageOutline extends Pick<UrlRecord, "id" | "url" | "ownRole" | "copyOf"> {
  /** It is live, and its body is stored. */
  isHeld: boolean;
  lastChangedAt: number | null;
  /** Differs whenever its body does, or anything that was read from that. */
  version: string;
}

/** `troubled` is what failed, is missing or is on an origin with an outage. `skipped` is for any reason. */
export type UrlKind = "troubled" | "redirect" | "skipped" | SkipReason;

/** What a page or a style sheet links to and embeds. */
export interface PageLinks {
  id: number;
  targets: number[];
}

export interface LivePage extends PageLinks {
  url: string;
}

/** A page or a checked link whose latest answer was a redirect. */
export interface StoredRedirect extends Pick<UrlRecord, "id" | "url" | "isSeed"> {
  to: string;
  /** It or its origin has an error. */
  hasError: boolean;
}

/** Differs whenever any stored links do. */
export interface LinkPosition {
  /** Names the latest transaction that changed a page's links; null if none has. */
  token: string | null;
  /** The style sheets that have links. Those change only with `askedAt`. */
  sheets: { id: number; askedAt: number; unusedAt: number | null }[];
}

/** Links by the ids of their URLs, and what an index of them needs in order to keep up. */
export interface LinkGraph {
  position(): Promise<LinkPosition>;
  /** The pages whose links have changed since that commit; null if it was too long ago, or not of this crawl. */
  changedAfter(token: string): Promise<number[] | null>;
  /** These two give pages that are no longer live too, since one can come back without being read again. */
  stored(afterId: number, limit: number): Promise<PageLinks[]>;
  storedOf(ids: readonly number[]): Promise<PageLinks[]>;
  /** Those of them that are live pages, or style sheets in use. */
  liveOf(ids: readonly number[]): Promise<LivePage[]>;
  redirects(afterId: number, limit: number): Promise<StoredRedirect[]>;
  /** The seeds, and the targets of their redirects. */
  roots(): Promise<Pick<UrlRecord, "id" | "url" | "role">[]>;
  /** Null for a URL that is not known, or has given way to one without a dropped parameter. */
  idsOf(urls: readonly string[]): Promise<(number | null)[]>;
}

/** Some of an origin's pages, or of its checked links, that got the same refusal: a wall, or a bare 403, 429 or 503. */
export interface Refusals {
  originId: number;
  isCheck: boolean;
  kind: "blocked" | "sign-in" | "http";
  status: number | null;
  urls: number;
  /** How many of them were asked for when the origin was last tried. */
  inLastRun: number;
  /** Null for checks. */
  since: number | null;
  /** They ask us to sign in, and the example is a seed or the target of one. */
  hasRoot: boolean;
  example: string;
  error: string | null;
}

export interface RefusingOrigin {
  id: number;
  origin: string;
  seeds: number;
  queued: number;
  crawled: number;
  /** How many of its links have been checked. */
  checked: number;
  /** Why it was left when it was last tried. */
  error: string | null;
  errorKind: FailureKind | null;
  failingSince: number | null;
  /** If it was left for a refusal, how many of its URLs that run did not get to, and one that the crawl wants. */
  unreached: number;
  waiting: string | null;
  /** How many URLs its robots.txt forbids, and the first that is a seed or the target of one. */
  forbidden: number;
  forbiddenRoot: string | null;
}

/** What sites have refused the crawl. */
export interface RefusalStore {
  /** In many short reads, so one refusal may come in several parts. URLs that have left the crawl do not count. */
  all(): AsyncIterable<Refusals[]>;
  /** The origins that were left for a refusal or for their robots.txt, or that forbid a root. */
  suspects(): Promise<number[]>;
  origins(ids: readonly number[]): Promise<RefusingOrigin[]>;
}

export interface UrlStore {
  readonly graph: LinkGraph;
  readonly refusals: RefusalStore;
  url(url: string): Promise<UrlRecord | null>;
  urls(ids: readonly number[]): Promise<UrlRecord[]>;
  list(kind: UrlKind, afterId: number, limit: number): Promise<UrlRecord[]>;
  /** Those of these pages whose role is not content. */
  toolsAndCopies(ids: readonly number[]): Promise<number[]>;
  outlines(afterId: number, limit: number): Promise<PageOutline[]>;
  /** How many URLs past that id only `nofollow` keeps out, those on tools aside, and a page that links to one. */
  heldByNofollow(afterId: number): Promise<{ urls: number; foundOn: string } | null>;
  /** When a run began; null if there was no such run. */
  startOfRun(runId: number): Promise<number | null>;
}
