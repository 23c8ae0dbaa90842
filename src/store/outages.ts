import type { Failure } from "../model/failure.js";
import type { Hop, Outage, OutageDetail, PageStanding } from "../model/outage.js";
import type { StoredPage } from "./pages.js";

type Counters = Pick<Hop, "originId" | "originSeeds" | "originFailed" | "originCrawled">;

export interface SeedKey {
  seedId: number;
  originId: number;
}

/** A seed that has an outage, or the first seed of an origin that has none and could not be reached. */
export interface FailingSeed {
  url: string;
  outage: Outage | null;
  /** Why its origin could not be reached when it was last tried, and since when. */
  originFailure: Failure | null;
  originSince: number | null;
  /** No page of its origin is good. */
  hasOnlyFailures: boolean;
}

/** The outages of seeds, from their first failure until they are back. */
export interface OutageStore {
  /** In the order of their seeds' ids. */
  list(afterId: number, limit: number): Promise<SeedKey[]>;
  /** The seed that each of these URLs is, or is redirected to from. */
  seedsBehind(urlIds: readonly number[]): Promise<SeedKey[]>;
  /** The seeds of other origins that redirect to these. */
  seedsInto(originIds: readonly number[]): Promise<SeedKey[]>;
  counters(originIds: readonly number[]): Promise<Counters[]>;
  /** Domains with seeds that have an error or no good page, and no outage that was witnessed. */
  domainsInDoubt(limit: number): Promise<string[]>;
  /** Those with an outage first, those of whole origins before others, and of those the ones that began last. */
  failing(limit: number): Promise<{ rows: FailingSeed[]; total: number }>;
  /** Runs `work` as one transaction, with no other writer. It must wait for nothing but `outages`, and may be run again. */
  edit<T>(work: (outages: OutageEdit) => Promise<T>): Promise<T>;
}

export interface OutageEdit {
  /** The outage of the whole origin, and those of these seeds. */
  of(originId: number, seedIds: readonly number[]): Promise<Outage[]>;
  /** The outages of these whole origins, by their URLs. */
  ofWhole(origins: readonly string[]): Promise<Outage[]>;
  /** The origin's seeds that are not skipped, by id. With `isFree`, only those that name no outage. */
  seeds(originId: number, query: { afterId: number; limit: number; isFree: boolean }): Promise<number[]>;
  /** By id or by URL. */
  hop(url: number | string): Promise<Hop | null>;
  /** Without an outage, no page is `lost`. */
  standing(originId: number, outage: Pick<Outage, "since" | "placeholder"> | null): Promise<PageStanding>;
  /** How often a page has got new content from this instant on. */
  changesFrom(pageId: number, at: number): Promise<number>;
  /** With its body. */
  page(id: number): Promise<StoredPage | null>;
  save(outages: readonly Outage[]): Promise<void>;
  remove(seedIds: readonly number[]): Promise<void>;
  tell(kind: "down" | "up", seedId: number, detail: OutageDetail, at: number): Promise<void>;
}
