import type { FetchResponse } from "../../model/fetcher.js";
import type { CookieJar } from "../cookies.js";

/** A request that a page's markup or scripts make. */
export interface PageRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: Uint8Array | null;
  /** Aborted once the page has no more use for an answer. */
  signal: AbortSignal;
  /** Aborted if, should the answer be a stream, the page is to have as much of it as has arrived. */
  cut: AbortSignal;
}

export interface RenderJob {
  url: string;
  /** The page as it was fetched. */
  response: FetchResponse;
  userAgent: string;
  cookies: Pick<CookieJar, "forScripts" | "acceptFromScript">;
  waitFor: string | null;
  /**
   * The `needs` of its last rendering. Data that hangs looks like a long poll, except that it was answered last time.
   */
  needs: readonly string[];
  /** For its loading, and again for each scroll. */
  timeoutMs: number;
  /** The least time from the last answer to the requests that a scroll sets off. */
  delayMs: number;
  /** Answers a request, or gives null to refuse it. */
  serve(request: PageRequest): Promise<FetchResponse | null>;
  /** Whether the rendering will be thrown away, whatever else happens. */
  isSpoiled(): boolean;
  /** Time awake, by which deadlines go. */
  now(): number;
}

export interface RenderedPage {
  html: string;
  /** Where its scripts wanted to go. */
  sentTo: string | null;
  /** Its scripts have set or deleted a cookie. */
  hasSetCookies: boolean;
  /** Why the selector to wait for was not found; null if it was, or there is none. */
  unmet: string | null;
  /** Hashes of the kinds of request that it made, and that were all answered. */
  needs: string[];
  /** A request that it needed last time, and that has had no answer now. */
  unanswered: string | null;
}

export type Rendering = RenderedPage | { failure: "timeout" | "reset"; message: string };

/** A request as a stored error may name it. A script can put a secret cookie in the query. */
export function nameOfRequest(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** The time by which a page has to be done. */
export class Deadline {
  #at = 0;

  constructor(private readonly job: Pick<RenderJob, "now" | "timeoutMs">) {
    this.renew();
  }

  /** Negative while there is time. */
  get overdueMs(): number {
    return this.job.now() - this.#at;
  }

  renew(extraMs = 0): void {
    this.#at = this.job.now() + this.job.timeoutMs + extraMs;
  }
}
