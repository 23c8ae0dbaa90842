import type { Slowdown } from "../politeness.js";

/** How much of its weight all that came before keeps with each page, so that the latest 50 or so decide. */
const KEPT = 0.98;
/**
 * One refusal slows about so many requests, and so does a rise in latency until it has become what is usual. Only if
 * more are slowed is that the host's pace.
 */
const PASSING_SLOWDOWN: Record<Slowdown, number> = { refusals: 10, latency: 25 };

/** One request that has ended. */
interface Paced {
  /** It was the first try at a page. Retries, files and checks are what pages cost besides. */
  isPage: boolean;
  isAnswered: boolean;
  tookMs: number;
  delayMs: number;
  /** The gap that refusals or slow answers have added; 0 if there is none. */
  slowedMs: number;
  slowedBy: Slowdown;
  perHost: number;
}

/** How long a page takes on one host, if that waits for no other. */
export class Pace {
  #ms = 0;
  #pages = 0;
  #slowed = 0;
  #answerMs: number | null = null;

  /** Null before the first page. */
  get pageMs(): number | null {
    return this.#pages > 0 ? this.#ms / this.#pages : null;
  }

  /** How long its answers usually take; 0 before the first. */
  get answerMs(): number {
    return this.#answerMs ?? 0;
  }

  add({ isPage, isAnswered, tookMs, delayMs, slowedMs, slowedBy, perHost }: Paced): void {
    const isLasting = slowedMs > delayMs && ++this.#slowed > PASSING_SLOWDOWN[slowedBy];
    if (isPage) {
      this.#ms *= KEPT;
      this.#pages = this.#pages * KEPT + 1;
    }
    this.#ms += Math.max(isLasting ? slowedMs : delayMs, tookMs / perHost);
    if (isAnswered) this.#answerMs = 0.8 * (this.#answerMs ?? tookMs) + 0.2 * tookMs;
  }
}
