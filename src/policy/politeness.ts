import type { StoredPoliteness } from "../model/origin.js";
import { DAY, MINUTE, SECOND } from "../parse/units.js";

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = MINUTE;
const BACKOFF_KEPT_MS = 10 * LONGEST_BACKOFF_MS;
const LONGEST_RETRY_AFTER_MS = DAY;
const LONGEST_SLOW_GAP_MS = 30 * SECOND;
/** A gap that has shrunk below this is dropped. */
const NEGLIGIBLE_MS = 50;

export type Slowdown = "refusals" | "latency";

/** When the next request to one host may start. Instants are monotonic, but for those that are stored. */
export class Politeness {
  #inFlight = 0;
  /** Requests that have yet to reach the wire. */
  #connecting = 0;
  #startedAt = Number.NEGATIVE_INFINITY;
  #gapMs = 0;
  #askedUntil = Number.NEGATIVE_INFINITY;
  #backoffMs = 0;
  #backedOffAt = Number.NEGATIVE_INFINITY;
  #usualLatencyMs: number | null = null;
  #slowRounds = 0;
  #slowAt = Number.NEGATIVE_INFINITY;
  #slowGapMs = 0;

  get inFlight(): number {
    return this.#inFlight;
  }

  /** Takes in what the store knows. `usedAt` is the latest instant at which a request may have gone unrecorded. */
  restore(stored: StoredPoliteness | null, usedAt: number | null, wallNow: number, now: number): void {
    const since = (at: number): number => now - Math.max(0, wallNow - at);
    if (usedAt !== null) this.#startedAt = Math.max(this.#startedAt, since(usedAt));
    if (!stored) return;
    this.#startedAt = Math.max(this.#startedAt, since(stored.pacedAt));
    if (stored.asked) this.#askedUntil = Math.max(this.#askedUntil, since(stored.pacedAt) + stored.waitMs);
    if (now - this.#startedAt < BACKOFF_KEPT_MS) this.#backoffMs = Math.max(this.#backoffMs, stored.backoffMs);
  }

  /** `delayMs` is the longer of our delay and the site's. */
  readyAt(delayMs: number, perHost: number): number {
    const gapMs = Math.max(delayMs, this.#backoffMs, this.#slowGapMs);
    // A request that is still connecting would otherwise arrive together with the next.
    if (this.#inFlight >= perHost || (gapMs > 0 && this.#connecting > 0)) return Number.POSITIVE_INFINITY;
    return Math.max(this.#startedAt + gapMs, this.#askedUntil);
  }

  /** What is left of a wait that the site asked for. */
  askedMs(now: number): number {
    return Math.max(0, this.#askedUntil - now);
  }

  /** The gap that refusals or slow answers call for. */
  get slowedMs(): number {
    return Math.max(this.#backoffMs, this.#slowGapMs);
  }

  get slowedBy(): Slowdown {
    return this.#slowGapMs > this.#backoffMs ? "latency" : "refusals";
  }

  get slowedDown(): boolean {
    return this.slowedMs > 0;
  }

  /** Whether a request that has yet to reach the wire holds up the next. */
  get waitsForSending(): boolean {
    return this.#gapMs > 0 || this.slowedDown;
  }

  start(now: number, delayMs: number): void {
    this.#inFlight++;
    this.#connecting++;
    this.#startedAt = now;
    this.#gapMs = delayMs;
  }

  sent(now: number): void {
    this.#connecting--;
    this.#startedAt = now;
  }

  end(wasSent: boolean): void {
    this.#inFlight--;
    if (!wasSent) this.#connecting--;
  }

  /** A Retry-After. A shorter one does not cut an earlier wait short. */
  asked(now: number, retryAfterMs: number): void {
    this.#askedUntil = Math.max(this.#askedUntil, now + Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
  }

  /** Drops a Retry-After and a back-off, and says whether there was either. The gap since the last request holds. */
  lift(now: number): boolean {
    const wasHeld = this.askedMs(now) > 0 || this.#backoffMs > 0;
    this.#askedUntil = Number.NEGATIVE_INFINITY;
    this.#backoffMs = 0;
    return wasHeld;
  }

  /** A 429 or 503. Requests that were already on their way when the host was slowed do not slow it again. */
  refused(sentAt: number, now: number): void {
    if (sentAt < this.#backedOffAt) return;
    this.#backedOffAt = now;
    const doubled = 2 * Math.max(this.#backoffMs, this.#gapMs);
    this.#backoffMs = Math.min(LONGEST_BACKOFF_MS, Math.max(FIRST_BACKOFF_MS, doubled));
  }

  /** Any other answer. One slow page proves nothing; slow answers one after another mean a host under load. */
  served(sentAt: number, now: number): void {
    this.#backoffMs = shrunk(this.#backoffMs, 0.75);
    const latencyMs = now - sentAt;
    const usualMs = this.#usualLatencyMs ?? latencyMs;
    const isSlow = latencyMs > Math.max(3 * usualMs, usualMs + 200);
    // Slow to rise, or a latency that creeps up would carry what is usual along with it.
    this.#usualLatencyMs = usualMs + (latencyMs - usualMs) * (latencyMs > usualMs ? 0.02 : 0.1);
    if (!isSlow) {
      this.#slowRounds = 0;
      this.#slowGapMs = shrunk(this.#slowGapMs, 0.5);
    } else if (sentAt >= this.#slowAt) {
      this.#slowAt = now;
      if (++this.#slowRounds >= 2) this.#slowGapMs = Math.min(1.5 * latencyMs, LONGEST_SLOW_GAP_MS);
    }
  }

  stored(wallNow: number, now: number): StoredPoliteness {
    const backoffMs = Math.round(this.#backoffMs);
    const askedMs = Math.ceil(this.askedMs(now));
    if (askedMs > 0) return { pacedAt: wallNow, waitMs: askedMs, asked: true, backoffMs };
    const pacedAt = Math.ceil(wallNow - Math.min(now - this.#startedAt, DAY));
    return { pacedAt, waitMs: Math.round(Math.max(this.#gapMs, backoffMs)), asked: false, backoffMs };
  }
}

/** When a stored Retry-After ends; null if it has. */
export function endOfPause(stored: StoredPoliteness | null, wallNow: number): number | null {
  const resumesAt = stored?.asked ? Math.min(stored.pacedAt, wallNow) + stored.waitMs : wallNow;
  return resumesAt > wallNow ? resumesAt : null;
}

/** Whether the next run would still go slowly for the host's refusals. */
export function isBackedOff({ backoffMs, pacedAt }: StoredPoliteness, wallNow: number): boolean {
  return backoffMs > 0 && wallNow - pacedAt < BACKOFF_KEPT_MS;
}

function shrunk(gapMs: number, factor: number): number {
  return gapMs * factor < NEGLIGIBLE_MS ? 0 : gapMs * factor;
}
