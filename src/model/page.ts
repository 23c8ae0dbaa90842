import { type Cause, causeOf, type FailureKind } from "./failure.js";

/** Response headers by lower-case name. Values are latin1, as on the wire, and a repeated header is an array. */
export type Headers = Readonly<Record<string, string | readonly string[] | undefined>>;

/** How the latest visit to a page ended. */
export type PageState = "ok" | "redirect" | "missing" | "failed";

export const SKIP_REASONS = [
  "out-of-scope",
  "excluded",
  "too-deep",
  "robots",
  "trap",
  "too-long",
  "private-address",
  "action",
  "tool",
  "nofollow",
  "refused",
] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

/** What a page is to its site. A `tool` is machinery, such as an edit form, and a `copy` says what another page does. */
export const ROLES = ["content", "copy", "tool"] as const;
export type Role = (typeof ROLES)[number];

export const CHANGE_KINDS = ["added", "changed", "moved", "gone", "back"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** The changes of a site as a whole. Only a reader that asks for them gets them. */
export const SITE_CHANGE_KINDS = ["sitewide", "down", "up"] as const;
export type SiteChangeKind = (typeof SITE_CHANGE_KINDS)[number];
export type AnyChangeKind = ChangeKind | SiteChangeKind;
export const ALL_KINDS: readonly AnyChangeKind[] = [...CHANGE_KINDS, ...SITE_CHANGE_KINDS];

export function isSiteKind(kind: string): kind is SiteChangeKind {
  return SITE_CHANGE_KINDS.some((each) => each === kind);
}

/** Lines that went, and lines that came. */
export interface LineEdits {
  removed: string[];
  added: string[];
}

/** What a change holds that the page's versions cannot give. */
export interface ChangeDetail {
  /** Of `sitewide`, and of a file that is not read. */
  lines?: LineEdits;
  /** Of `sitewide`: how many pages had shown the edit when it was told. */
  pages?: number;
  /** Of `changed`: hashes of the lines that differ too, and were set aside as noise or as the whole site's. */
  noise?: number[];
  /** Of `down` and `up`. With the scope `seed`, the rest of its site answers. */
  outage?: { scope: "site" | "seed"; cause: Cause; error: string; since: number };
}

/** What was last reported of a page that has had content. Failures leave it alone. */
export type Presence = "live" | "gone" | "moved";

export type Fields = Record<string, string | string[] | null>;

/** What `onPage` returned for a page. */
export interface Returned {
  /** As JSON. */
  fields: string | null;
  /** The version that it saw. A run with no `onPage` passes the fields on to later ones. */
  version: number;
}

/** The fields that selectors took, with those that `onPage` returned over them. */
export function withReturned(extracted: Fields | null, returned: string | null | undefined): Fields | null {
  return returned ? { ...extracted, ...(JSON.parse(returned) as Fields) } : extracted;
}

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
  /** Null if it has never had content. */
  role: Role | null;
  copyOf: string | null;
  /** These two are null unless it is `failed`. */
  cause: Cause | null;
  failingSince: string | null;
  /** From the request to the headers of the latest answer; null if the last visit got none, and for an earlier version. */
  responseMs: number | null;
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
  /** What turns these bytes into a later response, as JSON. */
  patch?: string | undefined;
}

/** The `extraction` of a version whose body was damaged and has been dropped. Nothing can be compared with it. */
export const LOST = "lost";

/** In a page's `capture`, it says that some of what was taken is lost, so that the page has to be read again. */
export const VOID = "void";

/** One good response, as read. */
export interface Content {
  title: string | null;
  description: string | null;
  language: string | null;
  canonical: string | null;
  /** As JSON; null if no selector applied. */
  fields: string | null;
  /** What `onPage` returned, as JSON. Only content that is read from the store has it. */
  returnedFields?: string | undefined;
  /** Of the title, main content and fields. Empty, like `extraction`, if it was not taken: the body can give it. */
  fingerprint: string;
  /** Names the rules by which the fingerprint was made. Two that were made by different rules cannot be compared. */
  extraction: string;
  /**
   * A hash of the bytes, and of the headers that bear on reading them. A response that differs only in a token keeps
   * the earlier one.
   */
  digest: string;
  /** The response headers as JSON, less any secret. */
  headers: string;
  body: PackedBody | null;
  /** In place of a body: what turns the stored one of the same version into it, as JSON. */
  patch?: string | undefined;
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
  /** The first of its failures in a row. */
  failingSince: number | null;
  presence: Presence | null;
  /** What its own signs make it; null if it has not been judged. Whether it is a copy is found out apart from that. */
  ownRole: Exclude<Role, "copy"> | null;
  /** Stands for the credentials, headers and user agent of its last visit. Validators are void for any others. */
  identity: string | null;
  /** The number of the last good version; 0 if there has been none. */
  version: number;
  /** What was taken from that response. Validators are void once the settings ask for something else. */
  capture: string | null;
  visits: number;
  /** From the request to the headers of the latest answer; null if the last visit got none. */
  responseMs: number | null;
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

/** Null unless it is `failed`. */
export function causeOfPage({
  state,
  errorKind,
}: {
  state: PageState | null;
  errorKind: FailureKind | null;
}): Cause | null {
  return state === "failed" ? (causeOf(errorKind) ?? "http") : null;
}

export function roleOf(page: Pick<Crawled, "ownRole"> & { copyOf: string | null }): Role {
  return page.copyOf === null ? (page.ownRole ?? "content") : "copy";
}
