import type { UrlRecord } from "./urls.js";

export type KnownRow = Pick<UrlRecord, "id" | "url" | "role" | "skip">;

/** A URL, and the URL without the dropped parameters that it gives way to. */
export interface Variant {
  id: number;
  url: string;
  plain: string;
}

/** What some URLs have in the store. */
export interface Holdings {
  pages: number;
  versions: number;
  seeds: number;
}

/**
 * Sets URLs aside: those that are forgotten, and the variants that differ from another only by a dropped parameter.
 * Such a URL keeps its row and its id, which links refer to. No sweep lets it in, even if it is a root.
 */
export interface AsideStore {
  /** 0 if there is none. */
  lastUrlId(): Promise<number>;
  /** The URLs with an id above `afterId` and up to `lastId`: all, those set aside, or also the pages with a query. */
  urls(afterId: number, lastId: number, which: "all" | "aside" | "queries"): Promise<KnownRow[]>;
  holdings(urls: readonly { id: number }[]): Promise<Holdings>;
  /** Deletes their records and history, and leaves `gone` for the cursors that had them. Doing so again adds nothing. */
  forget(urls: readonly { id: number }[], at: number): Promise<void>;
  /** Deletes what was learned of the sites that are forgotten whole, and moves idle cursors past what is not for them. */
  finishForgetting(): Promise<void>;
  /** Has each variant give way. A plain URL that has no content takes over the record and history of one of them. */
  merge(variants: readonly Variant[], at: number): Promise<void>;
  /** Points the links of the next pages past their variants. Gives the id of the last page; null if none was left. */
  relink(afterId: number, limit: number, plainOf: (url: string) => string): Promise<number | null>;
  /** Takes URLs that were set aside back in, for a sweep to place. */
  restore(urls: readonly KnownRow[]): Promise<void>;
  /** Whether a page has lost its record since this change, by being forgotten or by handing it over. */
  hasRemovals(afterChangeId: number): Promise<boolean>;
}
