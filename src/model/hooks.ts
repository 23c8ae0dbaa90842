import type { HTMLElement } from "node-html-parser";
import type { PageRecord, PageState } from "./page.js";
import type { Progress, VisitOutcome } from "./run.js";

export interface CrawledPage extends PageRecord {
  /** The page's node-html-parser tree, built on first use. It is empty if the page has no HTML. */
  readonly document: HTMLElement;
}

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

/** How a program follows, and stops, a run. */
export interface Hooks {
  signal?: AbortSignal | undefined;
  onPage?: ((page: CrawledPage) => unknown) | undefined;
  onVisit?: ((visit: VisitEvent) => void) | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}
