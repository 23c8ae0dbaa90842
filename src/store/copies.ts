/** A crawled or queued page, as far as the search for copies needs it. */
export interface Relative {
  id: number;
  url: string;
  title: string | null;
  /** 0 if it has had no content. */
  version: number;
  isLive: boolean;
  isQueued: boolean;
  isTool: boolean;
  isRoot: boolean;
  redirectTo: string | null;
  /** The page that it is a copy of, or waits to be compared with. */
  original: string | null;
  isCopy: boolean;
}

/** A page that may be a copy. */
export interface Suspect extends Relative {
  canonical: string | null;
  /** The version of its original that it was last compared with. */
  originalVersion: number | null;
  /** An earlier page of its origin that has the same bytes. */
  twin: string | null;
  /** Set if its address may be that of a view of another page, or it is a tool. */
  family: string | null;
}

export interface CopyVerdict {
  id: number;
  wasCopy: boolean;
  /** Its original has changed too, so a change of its own is no news. */
  isEcho: boolean;
  /**
   * With a `version` of 0 or below, the page is not a copy yet. It is compared again once the original has a version
   * above `-version`.
   */
  original: { id: number; version: number } | null;
}

/** Which pages say what another does. */
export interface CopyStore {
  /** The pages whose current version has an id in this range, and whose URL, canonical link or bytes suggest a copy. */
  suspects(afterVersionId: number, lastVersionId: number): Promise<Suspect[]>;
  /**
   * The copies to judge again: their original is gone, or it has changed and a later visit found the copy unchanged.
   */
  outdated(afterId: number, limit: number): Promise<Suspect[]>;
  relatives(urls: readonly string[]): Promise<Relative[]>;
  /** Also makes minor the changes of copies past `changeId`, and announces a page that is a copy no more. */
  settle(verdicts: readonly CopyVerdict[], changeId: number, now: number): Promise<void>;
  /** Marks as minor the `gone`, `moved` and `back` changes of copies after `changeId`. */
  quieten(changeId: number): Promise<void>;
}
