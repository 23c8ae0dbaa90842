import type { AnyChangeKind, ChangeKind, Fields } from "../../model/page.js";
import type { PageSection } from "../../parse/markdown/markdown.js";
import type { FullRecord } from "../columns.js";
import type { Time } from "../time.js";

export const isOutage = ({ kind }: { kind: string }): boolean => kind === "down" || kind === "up";

/** Whether a change leaves its URL with no content. */
export const isAway = ({ kind }: { kind: string }): boolean => kind === "gone" || kind === "moved";

type Several = string | readonly string[] | undefined;

export interface ChangeOptions<Kind extends string = string> {
  since?: Time | undefined;
  /** By default the five kinds of a page. */
  kind?: Kind | readonly Kind[] | undefined;
  /** With `false`, a site's first pass is left out. */
  baseline?: boolean | undefined;
  /** The changes of tools and copies too. By default as the crawl's setting has it. */
  allPages?: boolean | undefined;
  /** Adds `diff`, `fieldsBefore` and `fieldsAfter`. */
  diff?: boolean | undefined;
  /** Adds `upserted` and `deleted`. */
  sections?: boolean | undefined;
  /** Columns of the page, as of the version that the change brought. */
  columns?: readonly string[] | undefined;
  /** Gives only what is past this cursor, and advances it once all has been taken, unless `peek` is set. */
  cursor?: string | undefined;
  peek?: boolean | undefined;
  /** Gives the latest so many that pass the filters, newest first. With a cursor, it gives the next so many. */
  limit?: number | string | undefined;
  /** Only changes with a lower id, for paging. */
  before?: number | undefined;
  /** Only changes with a higher id. */
  after?: number | undefined;
  /** Only the changes of this origin, such as `https://example.com`. */
  origin?: string | undefined;
  /** Only URLs that hold this text. */
  urlPart?: string | undefined;
  /** Only URLs that match one of these patterns, and none of those. */
  include?: Several;
  exclude?: Several;
  /** Only changes in which a line or a field's value that came or went holds one of these words, in any case. */
  match?: Several;
  /** Only changes in which the number in one of these fields fell, or rose. */
  fell?: Several;
  rose?: Several;
  /** Rules to try on the stored versions, each as its setting takes it. Only the changes that they leave are given. */
  ignoreText?: Several;
  ignoreSelector?: Several;
  changeSelector?: Several;
  /** Is told at the end of a tried selector that matched nothing. Without it, that is a `UsageError`. */
  onWarning?: ((message: string) => void) | undefined;
}

/** What an index of sections has to do for a change. */
export interface SectionChanges {
  /** The sections that are new or differ. Null if the version that the change brought was not kept. */
  upserted: PageSection[] | null;
  /** The ids of those that went. Null if that can no longer be told: all the page's go, but for those in `upserted`. */
  deleted: string[] | null;
}

export interface Change<Kind extends AnyChangeKind = ChangeKind> extends Partial<FullRecord>, Partial<SectionChanges> {
  id: number;
  url: string;
  kind: Kind;
  at: string;
  /** It is part of a site's first pass. */
  baseline: boolean;
  /** Unified, of the title and main content. Null if the page has no new text, or a version was not kept. */
  diff?: string | null;
  fieldsBefore?: Fields | null;
  fieldsAfter?: Fields | null;
  /** With `diff`: those of its lines, each with its `+` or `-`, that did not count. Absent if there are none. */
  noise?: string[];
  /** Of `sitewide`: how many pages had shown the edit when it was told. `url` is one of them. */
  pages?: number;
  /** Of `down` and `up`, beside `cause`, `error` and `failingSince`. With `seed`, the rest of the site answers. */
  scope?: "site" | "seed";
}

/** A change of a page or of a site. */
export type AnyChange = Change<AnyChangeKind>;
