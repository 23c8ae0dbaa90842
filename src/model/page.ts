import type { FailureKind } from "./failure.js";

/** Response headers by lower-case name. Values are latin1, as on the wire, and a repeated header is an array. */
export type Headers = Readonly<Record<string, string | readonly string[] | undefined>>;

/** How the latest visit to a page ended. */
export type PageState = "ok" | "redirect" | "missing" | "failed";

export type SkipReason = "out-of-scope" | "excluded" | "too-deep" | "robots" | "trap" | "too-long" | "private-address";

export const CHANGE_KINDS = ["added", "changed", "moved", "gone", "back"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** What was last reported of a page that has had content. Failures leave it alone. */
export type Presence = "live" | "gone" | "moved";

export type Fields = Record<string, string | string[] | null>;

/** A crawled URL as users get it. Times are ISO 8601 in UTC. */
export interface PageRecord {
  url: string;
  state: PageState;
  status: number | null;
  contentType: string | null;
  title: string | null;
  description: string | null;
  language: string | null;
  canonical: string | null;
  text: string | null;
  fields: Fields | null;
  depth: number;
  foundOn: string | null;
  redirectTo: string | null;
  error: string | null;
  firstCrawledAt: string;
  lastCrawledAt: string;
  lastChangedAt: string | null;
}

export interface Validators {
  etag: string | null;
  lastModified: string | null;
}

export interface Body {
  /** The `shortHash` of its bytes. */
  hash: string;
  /** `html` is the response as it came, less its content coding; `text` is what was read from it. */
  kind: "html" | "text";
  bytes: Uint8Array;
}

/** Bodies compressed as one, since the pages of a site have much in common. */
export interface Pack {
  codec: string;
  /** Before compression. */
  size: number;
  data: Uint8Array;
}

export interface PackedBody extends Omit<Body, "bytes"> {
  /** Bodies that share a pack share this object. */
  pack: Pack;
  start: number;
  size: number;
}

/** One good response, as read. */
export interface Content {
  title: string | null;
  description: string | null;
  language: string | null;
  canonical: string | null;
  /** As JSON; null if no selector applied. */
  fields: string | null;
  /** Of the title, main content and fields. Empty, like `extraction`, if it was not taken: the body can give it. */
  fingerprint: string;
  /** Names the way the fingerprint was made; two that were made differently cannot be compared. */
  extraction: string;
  /** Of the bytes, and of the headers that bear on reading them. */
  digest: string;
  /** The response headers as JSON, less any secret. */
  headers: string;
  body: PackedBody | null;
}

/** A row of the Crawled store. */
export interface Crawled extends Validators {
  state: PageState;
  status: number | null;
  contentType: string | null;
  redirectTo: string | null;
  error: string | null;
  /** Null if and only if `error` is. */
  errorKind: FailureKind | null;
  presence: Presence | null;
  /** The number of the last good version; 0 if there has been none. */
  version: number;
  /** What was taken from that response. Validators are void once the settings ask for something else. */
  capture: string | null;
  visits: number;
  firstCrawledAt: number;
  lastCrawledAt: number;
  lastChangedAt: number | null;
  /** When the run of the last visit began. */
  runAt: number;
  /** The bucket that says when it is due again; null while it is skipped. */
  rule: string | null;
  /** When it has been seen to change and not to, as policy writes that. */
  changeHistory: string;
  /** What else policy has learned of it, as JSON. */
  notes: string | null;
}
