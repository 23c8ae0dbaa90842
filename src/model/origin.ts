import type { LineEdits } from "./page.js";

/** A host's pace as it is kept between runs: a wait's start and length, so that a clock jump cannot stretch it. */
export interface StoredPoliteness {
  pacedAt: number;
  waitMs: number;
  /** The wait is one that the site asked for with Retry-After. */
  asked: boolean;
  backoffMs: number;
}

export interface StoredRobots {
  readAt: number;
  /** `private` stands for an origin that could not be asked, because its address is private. */
  state: "found" | "none" | "private";
  body: Uint8Array | null;
}

/** What is known of a family of like URLs that has stopped yielding new content. */
export interface Family {
  shape: string;
  /** First visits in a row that yielded nothing. */
  dry: number;
  /** First visits in a row that yielded only their own number, and the depth at which they began. */
  numbered: number;
  fromDepth: number;
  /** Hashes of the latest page's text, so that the next run knows it again. */
  marks: number[];
}

/** News of an edit that many pages of an origin share. */
export interface SharedEdit {
  key: number;
  /** How many more pages have shown it. */
  pages: number;
  /** Given once, when it has just proved to be shared: its lines, and one of its pages. */
  proof?: { lines: LineEdits; pageId: number };
}
