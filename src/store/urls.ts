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

/** `troubled` is what failed, is missing or is on an origin with an outage. */
export type UrlKind = "troubled" | "redirect" | "skipped" | "trap";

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

export interface UrlStore {
  readonly graph: LinkGraph;
  url(url: string): Promise<UrlRecord | null>;
  urls(ids: readonly number[]): Promise<UrlRecord[]>;
  list(kind: UrlKind, afterId: number, limit: number): Promise<UrlRecord[]>;
  outlines(afterId: number, limit: number): Promise<PageOutline[]>;
  /** How many URLs past that id only `nofollow` keeps out, those on tools aside, and a page that links to one. */
  heldByNofollow(afterId: number): Promise<{ urls: number; foundOn: string } | null>;
  /** When a run began; null if there was no such run. */
  startOfRun(runId: number): Promise<number | null>;
}
