import type { Failure } from "../model/failure.js";
import type { Settings } from "../model/settings.js";
import { MINUTE, SECOND } from "../parse/units.js";

type Limits = Pick<Settings, "retries" | "patienceMs">;

/** Whether an origin can be reached, and for how long to keep asking. Instants are in time awake. */
export class OriginHealth {
  /** It has answered in this run, or has asked us to come back. */
  patient: boolean;
  /** Why it cannot be reached; null if it can, undefined if it has not been tried. */
  failure: Failure | null | undefined;
  /** Rises with each outage, so that a request can tell that it lived through one. */
  outages = 0;
  nextProbeAt = Number.NEGATIVE_INFINITY;
  #downSince: number | null = null;
  #misses = 0;
  #busySince: number | null = null;
  #refusals = 0;

  constructor(answered: boolean) {
    this.patient = answered;
  }

  get isDown(): boolean {
    return this.#downSince !== null;
  }

  /** robots.txt, or a page while the origin was not in doubt, was answered. */
  answered(): void {
    this.patient = true;
    this.failure = null;
    this.#downSince = null;
    this.#misses = 0;
    this.nextProbeAt = Number.NEGATIVE_INFINITY;
  }

  /** A try came to nothing. Gives false once the origin is to be left. One that we slept through is not held against it. */
  missed(failure: Failure, now: number, slept: boolean, { retries, patienceMs }: Limits): boolean {
    if (this.#downSince === null) this.outages++;
    this.#downSince ??= now;
    this.failure = failure;
    if (!slept) this.#misses++;
    const downMs = now - this.#downSince;
    const pauseMs = Math.min(SECOND * 2 ** Math.max(0, this.#misses - 1), downMs < MINUTE ? 4 * SECOND : 15 * SECOND);
    this.nextProbeAt = now + (this.patient ? Math.min(pauseMs, patienceMs - downMs) : pauseMs);
    return slept || (this.patient ? downMs < patienceMs : this.#misses <= retries);
  }

  /** A page was refused with 429 or 503. Gives false once that has been so of several pages, for too long. */
  refused(now: number, { retries, patienceMs }: Limits): boolean {
    this.#busySince ??= now;
    return ++this.#refusals <= retries + 1 || now - this.#busySince < patienceMs;
  }

  served(): void {
    this.#busySince = null;
    this.#refusals = 0;
  }
}
