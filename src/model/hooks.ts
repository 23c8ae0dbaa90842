import type { HTMLElement } from "node-html-parser";
import type { PageRecord, PageState } from "./page.js";
import type { Progress, VisitOutcome } from "./run.js";

export interface CrawledPage extends PageRecord {
  /** The page's node-html-parser tree, built on first use. XML, Markdown and CSV have one too; for other types it is empty. */
  readonly document: HTMLElement;
  /**
   * The response as text, which after a 304 is the stored one. It is null unless `state` is `ok`, for a type that is not
   * text, and after a 304 if responses are not stored.
   */
  readonly body: string | null;
  /**
   * Adds links to the page, which commit with it. They may be relative, and `follow` is not asked about them. Null and
   * undefined are passed over. It throws once `onPage` has finished with the page.
   */
  readonly enqueue: (urls: Link | Iterable<Link>) => void;
}

type Link = string | URL | null | undefined;

/** Whether the link to `url` is followed. `from` is the URL of its page, sitemap, feed or redirect. */
export type Follow = (url: string, from: string) => boolean | PromiseLike<boolean>;

/** One visit, once it is stored. */
export interface VisitEvent {
  url: string;
  state: PageState;
  /** As answered: 304 where the record says 200. */
  status: number | null;
  /** What it was counted as in the summary, if anything. */
  outcome: VisitOutcome | null;
  redirectTo: string | null;
  error: string | null;
}

/** How a program watches, steers and stops a run. */
export interface Hooks {
  /** Stops the run cleanly, with `stoppedBy: "signal"`. */
  signal?: AbortSignal | undefined;
  /** Decides on each link. It can keep a URL out, and cannot let in one that the settings or robots.txt keep out. */
  follow?: Follow | undefined;
  /**
   * Awaited before its page commits. It may return `{ fields }`, with no other key, to store them with the page. If it
   * throws, the run stops with that error and the page stays due.
   */
  onPage?: ((page: CrawledPage) => unknown) | undefined;
  onVisit?: ((visit: VisitEvent) => void) | undefined;
  /** Called about four times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with what a person should know at once, a sentence each: a bad seed line, a host that is waited for. */
  onWarning?: ((message: string) => void) | undefined;
}
