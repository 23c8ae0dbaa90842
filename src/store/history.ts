import type { AnyChangeKind, ChangeDetail, ChangeKind } from "../model/page.js";
import type { StoredPage, VersionKey } from "./pages.js";
import type { PageOutline } from "./urls.js";

export interface StoredChange<Kind extends AnyChangeKind = AnyChangeKind> {
  id: number;
  pageId: number;
  url: string;
  kind: Kind;
  at: number;
  baseline: boolean;
  /** 0 if the page has no record behind this change: it was forgotten or has handed its record over, or the change is its site's. */
  version: number;
  formerVersion: number;
  movedTo: string | null;
  detail: ChangeDetail;
}

export interface ChangeQuery {
  /** Both bounds are left out. */
  afterId: number;
  beforeId: number;
  limit: number;
  newestFirst?: boolean | undefined;
  since?: number | undefined;
  /** By default those of pages. */
  kinds?: readonly AnyChangeKind[] | undefined;
  /** With `false`, a site's first pass is left out. */
  baseline?: boolean | undefined;
  /** With `false`, the changes of tools and copies are left out. */
  minor?: boolean | undefined;
  /** Only the changes of this page. */
  pageId?: number | undefined;
  /** Only those of this origin. */
  origin?: string | undefined;
  /** As it was typed. The URL holds it, perhaps without `dropParams`. */
  urlPart?: string | undefined;
  dropParams?: readonly string[] | undefined;
  /** Who is reading, since some changes are only for the cursors that had their page. */
  cursor?: string | undefined;
}

/** How many changes of one kind an origin has had. */
export interface ChangeTally {
  origin: string;
  kind: AnyChangeKind;
  changes: number;
  lastId: number;
}

/** A page as it was at some time. `isHeld` is true only if its response is stored as it came. */
export interface PageAt extends PageOutline, Required<Omit<VersionKey, "pageId">> {
  /** It had content, and was neither gone nor moved. */
  isLive: boolean;
  /** It was live, but the version that it had has been dropped. */
  isPruned: boolean;
  /** It is a seed, or the target of one. */
  isRoot: boolean;
  movedTo: string | null;
  title: string | null;
  /** Those of that response, as JSON. */
  headers: string | null;
  /** Of its latest visit. */
  contentType: string | null;
}

/** Versions and changes. Changes become visible in the order of their ids, and are deleted only with their page. */
export interface HistoryStore {
  changes(query: ChangeQuery): Promise<StoredChange[]>;
  /** Counts the changes of all kinds that are no part of a first pass. */
  tally(query: { afterId: number; beforeId: number; since: number; minor: boolean }): Promise<ChangeTally[]>;
  /** The page's own, and none of its site's. */
  changesOf(pageId: number): Promise<StoredChange<ChangeKind>[]>;
  /** Makes one `sitewide` change of the edits that each site's pages have shared since the last call. */
  tellSharedEdits(at: number): Promise<void>;
  /** 0 if there is none. */
  lastChangeId(): Promise<number>;
  /** The last change that a cursor has had; null if it is new. */
  cursor(name: string): Promise<number | null>;
  /** A cursor never goes back. */
  advance(name: string, changeId: number): Promise<void>;
  /** Oldest first. */
  versionsOf(pageId: number): Promise<{ number: number; at: number; title: string | null }[]>;
  /** Versions in the order in which they were stored or reworded, and whose each is. */
  versionsAfter(afterId: number, limit: number): Promise<{ id: number; pageId: number }[]>;
  lastVersionId(): Promise<number>;
  /**
   * Each page with that version as its content, which is null if it has been dropped. With `bodies`, it may give only
   * the first of them, to keep the bytes held down.
   */
  pagesAt(keys: readonly VersionKey[], bodies: boolean): Promise<StoredPage[]>;
  /** Every crawled page by its id, with the last response that is kept from before that time. By default, as it is now. */
  outlinesAt(afterId: number, limit: number, at?: number): Promise<PageAt[]>;
  /** Looks at `limit` versions, and drops those beyond `keep` or from before `before`, but never a page's current one. */
  prune(
    afterId: number,
    limit: number,
    which: { keep: number; before: number },
  ): Promise<{ lastId: number | null; dropped: number }>;
}
