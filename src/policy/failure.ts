import type { Failure } from "../model/failure.js";
import type { FetchResult } from "../model/fetcher.js";
import type { Settings } from "../model/settings.js";
import { formatDuration, MINUTE, SECOND } from "../parse/units.js";
import { errorOf, failure } from "./outcome.js";

type Trouble =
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

/** A site that we have crawled does not turn private: some network is answering DNS in its place. */
export function isCutOff(result: FetchResult, isKnownPublic: boolean): boolean {
  return isKnownPublic && result.kind === "failure" && result.code === "private-address";
}

/** Whether another try might end differently. Any other result stands. */
export function mayPass(result: FetchResult, isKnownPublic: boolean): boolean {
  return troubleOf(result) !== null || wantsResend(result) || isCutOff(result, isKnownPublic);
}

/** The fetcher says that the connection was at fault, and that the next one will do. */
export function wantsResend(result: FetchResult): boolean {
  return result.kind === "failure" && result.mayResend === true;
}

/** The pause after the nth failed try. */
export function retryPauseMs(tries: number): number {
  return Math.min(SECOND * 2 ** (tries - 1), MINUTE);
}

/** How often one try may be sent again for free. A server can close a connection and need the lenient parser too. */
export const FREE_RESENDS = 2;
/** How often a page may be unreachable on a host that answers for robots.txt, before that is the page's failure. */
const UNREACHABLE_ROUNDS = 5;
/** How many outages in a row may begin with a request for one page, before that page is taken to be their cause. */
export const OUTAGE_ROUNDS = 5;

/** One request that has ended. */
export interface Attempt {
  result: FetchResult;
  /** The machine slept, or this worker withdrew the request, so a failure proves nothing. */
  interrupted: boolean;
  /** How long the site asks us to stay away. */
  retryAfterMs: number | null;
}

/** How a URL has fared in this run. Instants are in time awake. */
export interface Tries {
  /** Failures that were its own. */
  charged: number;
  /** Times that it could not be reached although robots.txt could. */
  misses: number;
  /** Outages of its origin that began as it failed. */
  outages: number;
  /** Free resends since it last failed. */
  resends: number;
  /** When it last failed, if that was since the last outage. */
  failedAt: number | null;
}

export const UNTRIED: Tries = { charged: 0, misses: 0, outages: 0, resends: 0, failedAt: null };

/** How the URL's origin stands as the request ends. */
export interface OriginFacts {
  /** It is down, has been down since the request started, or has been given up for this run. */
  inOutage: boolean;
  /** It has answered in this run. */
  hasAnswered: boolean;
  /** When the latest request that it answered well was started. */
  upAt: number;
  /** What is left of the wait that its host has asked for. */
  askedMs: number;
  /** The 429s and 503s in a row before this request, and how long ago the first was. */
  refusals: number;
  refusingMs: number;
}

export type Charge =
  | { kind: "retry"; tries: Tries; pauseMs: number }
  /** No tries are left, and the failure goes into the page's record. */
  | { kind: "final" };

type Judgement =
  | Charge
  /** It says nothing of the page or the origin: ask again, at no cost. */
  | { kind: "repeat"; tries: Tries }
  /** The page or the origin is at fault. robots.txt is asked for, to tell which. */
  | { kind: "origin-in-doubt"; tries: Tries }
  /** The origin will not serve us in this run. */
  | { kind: "retire"; why: "paused" | "refusing"; failure: Failure };

export type RetryLimits = Pick<Settings, "retries" | "patienceMs">;

/** What a request that failed in a way that may pass means. The first case that fits decides. */
export function judgeFailure(
  attempt: Attempt,
  tries: Tries,
  origin: OriginFacts,
  limits: RetryLimits,
  now: number,
): Judgement {
  const { result } = attempt;
  const trouble = troubleOf(result);
  if (attempt.interrupted || origin.inOutage) return { kind: "repeat", tries };
  if (wantsResend(result) && tries.resends < FREE_RESENDS) {
    return { kind: "repeat", tries: { ...tries, resends: tries.resends + 1 } };
  }

  const asked = trouble === "refused" && askedTooLong(origin.askedMs, limits);
  if (asked) return { kind: "retire", why: "paused", failure: asked };
  const refused = trouble === "refused" && refusedTooLong(result, origin, limits);
  if (refused) return { kind: "retire", why: "refusing", failure: refused };

  const failed = { ...tries, resends: 0, failedAt: now };
  // An error status from a site that is known to be up costs the page a try. It costs the last try only if the site has
  // answered well since the page last failed.
  const isOwn =
    tries.charged >= limits.retries
      ? tries.failedAt !== null && origin.upAt > tries.failedAt
      : origin.hasAnswered || isSignOfLife(attempt);
  if ((trouble === "refused" || trouble === "server") && isOwn) return chargeRetry(result, failed, limits);
  return { kind: "origin-in-doubt", tries: failed };
}

/** Spends a try on a failure that is known to be the page's own. */
export function chargeRetry(result: FetchResult, tries: Tries, { retries }: Pick<RetryLimits, "retries">): Charge {
  if (tries.outages >= OUTAGE_ROUNDS) return { kind: "final" };
  if (troubleOf(result) === "unreachable") {
    const misses = tries.misses + 1;
    if (misses >= UNREACHABLE_ROUNDS) return { kind: "final" };
    return { kind: "retry", tries: { ...tries, misses }, pauseMs: retryPauseMs(1) };
  }
  const charged = tries.charged + 1;
  if (charged > retries) return { kind: "final" };
  return { kind: "retry", tries: { ...tries, charged }, pauseMs: retryPauseMs(charged) };
}

/** Gives back the tries that a URL has spent, since an outage has turned out to be the cause. */
export function forgiven({ outages }: Tries): Tries {
  return { ...UNTRIED, outages };
}

/** A bare 5xx may come from a gateway in front of a dead site, so it is no sign of life. */
export function isSignOfLife({ result, retryAfterMs }: Attempt): boolean {
  return result.status === 429 || retryAfterMs !== null;
}

export function askedTooLong(askedMs: number, { patienceMs }: Pick<RetryLimits, "patienceMs">): Failure | null {
  if (askedMs <= patienceMs) return null;
  return failure("busy", `it asked us to wait ${formatDuration(askedMs)}, which is longer than --patience`);
}

/** A failure from `askedTooLong`, as it is said of an origin that only shares the pause. */
export function ofHost({ kind, message }: Failure): Failure {
  return { kind, message: message.replace("it asked", "its host asked") };
}

/** One page that always gives 503 says nothing of its site, so it takes more refusals than one page has tries. */
function refusedTooLong(
  result: FetchResult,
  { refusals, refusingMs }: OriginFacts,
  limits: RetryLimits,
): Failure | null {
  if (refusals <= limits.retries || refusingMs < limits.patienceMs) return null;
  return failure("busy", `${errorOf(result)} for longer than --patience`);
}
