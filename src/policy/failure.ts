import type { FetchResult } from "../model/fetcher.js";
import { MINUTE, SECOND } from "../parse/units.js";

export type Trouble =
  /** Nothing reached the site, so it says nothing about the page. */
  | "unreachable"
  /** The page's fault or the network's. */
  | "broken-off"
  /** 429 or 503. */
  | "refused"
  /** Another status that may pass. */
  | "server";

/** Network Authentication Required: a captive portal answered in the site's place (RFC 6585, section 6). */
const PORTAL = 511;

/** What went wrong that may be right on another try; null if the result stands. */
export function troubleOf(result: FetchResult): Trouble | null {
  if (result.kind === "failure") {
    if (["dns", "connect", "tls", "proxy"].includes(result.code)) return "unreachable";
    return result.code === "timeout" || result.code === "reset" ? "broken-off" : null;
  }
  const { status } = result;
  if (status === PORTAL) return "unreachable";
  if (status === 429 || status === 503) return "refused";
  return status === 408 || status >= 500 ? "server" : null;
}

/** The pause after the nth failed try. */
export function retryPauseMs(tries: number): number {
  return Math.min(SECOND * 2 ** (tries - 1), MINUTE);
}

/** How often a page may be unreachable on a host that answers for robots.txt, before that is the page's failure. */
export const UNREACHABLE_ROUNDS = 5;

/** How many outages in a row may begin with a request for one page, before that page is taken to be their cause. */
export const OUTAGE_ROUNDS = 5;
