import { performance } from "node:perf_hooks";

/** Where a crawl gets the time. */
export interface Clock {
  /** Milliseconds since 1970, for all that is stored. It may jump. */
  now(): number;
  /** Milliseconds from any start, for gaps and deadlines. It never goes back. */
  monotonic(): number;
  /** Calls `wake` once `ms` have passed by `monotonic`, and gives a function that cancels the call. */
  after(ms: number, wake: () => void): () => void;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(ms, wake) {
    const timer = setTimeout(wake, Math.min(Math.ceil(ms), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};
