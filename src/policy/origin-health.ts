import type { Failure } from "../model/failure.js";
import { MINUTE, SECOND } from "../parse/units.js";
import { ofHost, type OriginFacts, type RetryLimits } from "./failure.js";

/** One bad page says nothing of its site. So many different ones in a row are worth showing. */
const FAILING_PAGES = 3;

/** The requests that have failed since a page was last answered. The instants are those at which they started. */
interface Streak {
  pages: number;
  since: number;
  latestAt: number;
  latest: Failure;
}

/** Whether an origin can be reached, and for how long to keep asking. Instants are in time awake. */
export class OriginHealth {
  #hasAnswered: boolean;
  #failure: Failure | null | undefined;
  #outages = 0;
  #upAt = Number.NEGATIVE_INFINITY;
  #nextProbeAt = Number.NEGATIVE_INFINITY;
  #downSince: number | null = null;
  #misses = 0;
  #refusingSince: number | null = null;
  #refusals = 0;
  #streak: Streak | null = null;
  #longestAskedMs = 0;
  #hostPause: Failure | null = null;

  constructor(hasAnswered: boolean) {
    this.#hasAnswered = hasAnswered;
  }

  /** It has answered in this run, or has asked us to come back. Only then is it waited for. */
  get hasAnswered(): boolean {
    return this.#hasAnswered;
  }

  /** Why it cannot be reached; null if it can, undefined if it has not been tried. */
  get failure(): Failure | null | undefined {
    return this.#failure;
  }

  /** The pause that it was left for, if another port of its host or an earlier run was asked for that. */
  get hostPause(): Failure | null {
    return this.#hostPause;
  }

  /** Rises with each outage, so that a request can tell that it lived through one. */
  get outages(): number {
    return this.#outages;
  }

  get hasServed(): boolean {
    return this.#upAt > Number.NEGATIVE_INFINITY;
  }

  /** When the latest request that it answered well was started. */
  get upAt(): number {
    return this.#upAt;
  }

  get nextProbeAt(): number {
    return this.#nextProbeAt;
  }

  get isDown(): boolean {
    return this.#downSince !== null;
  }

  /**
   * What to show a person as wrong with it. This covers more than `failure` does, since robots.txt may answer while no
   * page does.
   */
  symptom(now: number): { failure: Failure; since: number } | null {
    const streak = this.#streak;
    if (this.#failure) return { failure: this.#failure, since: streak?.since ?? this.#downSince ?? now };
    if (!streak) return null;
    const hasHung = streak.latest.kind === "timeout" && this.#upAt < streak.latestAt;
    return hasHung || streak.pages >= FAILING_PAGES ? { failure: streak.latest, since: streak.since } : null;
  }

  /** For a request that started when `outages` was as given. */
  facts(outages: number, now: number): Omit<OriginFacts, "askedMs"> {
    return {
      inOutage: this.isDown || outages !== this.#outages,
      hasAnswered: this.#hasAnswered,
      upAt: this.#upAt,
      refusals: this.#refusals,
      refusingMs: now - (this.#refusingSince ?? now),
    };
  }

  /** robots.txt, or a page while the origin was not down, was answered. */
  answered(): void {
    this.forgive();
    this.#hasAnswered = true;
    this.#failure = null;
  }

  /** Its tries so far say nothing of it, and it counts as untried. */
  forgive(): void {
    this.#failure = undefined;
    this.#downSince = null;
    this.#misses = 0;
    this.#nextProbeAt = Number.NEGATIVE_INFINITY;
  }

  /** A request that started at this instant has ended well. Only a page ends a series of refusals. */
  served(startedAt: number, isPage: boolean): void {
    this.#upAt = Math.max(this.#upAt, startedAt);
    if (!isPage) return;
    this.#streak = null;
    this.#refusingSince = null;
    this.#refusals = 0;
  }

  /** A request for a page has failed in a way that may pass. Only its first failure adds a page to the streak. */
  failed(failure: Failure, startedAt: number, isItsFirst: boolean): void {
    const { pages = 0, since = startedAt } = this.#streak ?? {};
    this.#streak = { pages: pages + Number(isItsFirst), since, latestAt: startedAt, latest: failure };
  }

  /** A page was refused with 429 or 503. */
  refused(now: number): void {
    this.#refusingSince ??= now;
    this.#refusals++;
  }

  /** It sent a Retry-After for robots.txt. */
  askedToReturn(): void {
    this.#hasAnswered = true;
  }

  /** robots.txt could not be had. Gives false once the origin is to be retired. An interrupted try does not count. */
  missed(failure: Failure, now: number, interrupted: boolean, { retries, patienceMs }: RetryLimits): boolean {
    if (this.#downSince === null) this.#outages++;
    this.#downSince ??= now;
    this.#failure = failure;
    if (!interrupted) this.#misses++;
    const downMs = now - this.#downSince;
    const pauseMs = Math.min(SECOND * 2 ** Math.max(0, this.#misses - 1), downMs < MINUTE ? 4 * SECOND : 15 * SECOND);
    this.#nextProbeAt = now + (this.#hasAnswered ? Math.min(pauseMs, patienceMs - downMs) : pauseMs);
    return interrupted || (this.#hasAnswered ? downMs < patienceMs : this.#misses <= retries);
  }

  /** It sent this Retry-After. */
  askedToWait(ms: number): void {
    this.#longestAskedMs = Math.max(this.#longestAskedMs, ms);
  }

  /** Its host's pause is too long to wait for. That is its own failure only if it has asked for such a pause itself. */
  paused(failure: Failure, { patienceMs }: Pick<RetryLimits, "patienceMs">): void {
    if (this.#longestAskedMs > patienceMs) this.turnedAway(failure);
    else this.#hostPause = ofHost(failure);
  }

  /** It can be reached, but will not serve us in this run. */
  turnedAway(failure: Failure): void {
    this.#failure = failure;
  }
}
