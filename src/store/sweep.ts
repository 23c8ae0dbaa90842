import type { Placement, UrlFacts } from "../model/work.js";

/** Applies new settings and seeds to what is known, in batches that survive a kill. */
export interface SweepStore {
  /**
   * Marks every origin for later work. `ranks` is to work out its priority, `places` to place its URLs, and `times` to
   * look at its due times again. `worth` is like `times`, but an origin that the run has given up on stays so. `checks`
   * has every URL that is out of scope asked for its status.
   */
  mark(what: "ranks" | "places" | "times" | "worth" | "checks"): Promise<void>;
  /** The marked origins that have work, now or later. */
  unranked(limit: number): Promise<{ originId: number; host: string }[]>;
  /** The marked origins that the crawl covers, with work or without. It reads all origins. */
  unrankedIdle(afterId: number, limit: number): Promise<{ id: number; host: string }[]>;
  rank(ranks: readonly { originId: number; priority: number; level: number }[]): Promise<void>;
  /** Rises whenever seeds or settings change what is in scope. */
  scopeVersion(): Promise<number>;
  /**
   * Hands `place` the next marked URLs and stores its answer, but not for a URL that has changed or been marked anew
   * meanwhile: that is offered again. Gives false once no mark is left, or if `place` answers null.
   */
  step(limit: number, place: (urls: UrlFacts[]) => Promise<Placement[] | null>): Promise<boolean>;
  /** Every URL that is or may be a page. */
  all(afterId: number, limit: number): Promise<UrlFacts[]>;
  /** An origin's URLs that robots.txt or its address has blocked. */
  blocked(originId: number, afterId: number, limit: number): Promise<UrlFacts[]>;
  /** Crawled pages and URLs cut off as traps, or only the failed pages. */
  requeueable(afterId: number, limit: number, failedOnly: boolean): Promise<UrlFacts[]>;
  /**
   * The caller's facts may be old by now, so a URL that this moves into or out of scope is also marked for a sweep.
   * One that is put in the urgent bucket takes its origin to the front of the line.
   */
  place(placements: readonly Placement[]): Promise<void>;
}
