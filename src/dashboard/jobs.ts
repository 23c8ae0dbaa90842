import { setTimeout as sleep } from "node:timers/promises";

/** The answer of a read that may be slow. Until it is `done`, it is what is known so far, and is to be asked for again. */
export interface SoFar<Value> {
  done: boolean;
  value: Value;
}

/** It may `show` what it has so far, and should end soon after its signal. */
type Work<Value> = (show: (value: Value) => void, signal: AbortSignal) => Promise<Value>;

interface Job {
  value: unknown;
  failure: { error: unknown } | null;
  ended: Promise<void>;
  /** Null while it runs. */
  staleAt: number | null;
  askedAt: number;
  stop: AbortController;
}

const WAIT_MS = 400;
/**
 * A result is reused for this many times as long as it took to get, so that a page that keeps asking for it costs
 * little.
 */
const REST = 50;
const LONGEST_REST_MS = 60_000;
/** No page is waiting any more for a job that has not been asked for in so long. */
const FORGOTTEN_MS = 5000;

/** Runs slow reads in the background, so that every request is answered at once. */
export class Jobs {
  readonly #jobs = new Map<string, Job>();

  /** Reads with equal names, as JSON, share one job. */
  async get<Value>(name: unknown, work: Work<Value>, blank: Value): Promise<SoFar<Value>> {
    const key = JSON.stringify(name);
    this.#tidy(key);
    const job = this.#jobs.get(key) ?? this.#start(key, work, blank);
    job.askedAt = performance.now();
    await Promise.race([job.ended, sleep(WAIT_MS, undefined, { ref: false })]);
    // Whoever asks again gets a new job.
    if (job.stop.signal.aborted) return { done: false, value: blank };
    if (job.failure) {
      this.#jobs.delete(key);
      throw job.failure.error;
    }
    const done = job.staleAt !== null;
    if (done) job.askedAt = Number.NEGATIVE_INFINITY;
    return { done, value: job.value as Value };
  }

  /** Stops all jobs, and forgets their results. */
  clear(): void {
    for (const { stop } of this.#jobs.values()) stop.abort();
    this.#jobs.clear();
  }

  #start<Value>(key: string, work: Work<Value>, blank: Value): Job {
    const startedAt = performance.now();
    const stop = new AbortController();
    const show = (value: Value): void => void (job.value = value);
    const ended = Promise.resolve()
      .then(() => work(show, stop.signal))
      .then(show, (error: unknown) => void (job.failure = { error }))
      .then(() => {
        const now = performance.now();
        job.staleAt = now + Math.min(LONGEST_REST_MS, REST * (now - startedAt));
      });
    const job: Job = { value: blank, failure: null, ended, staleAt: null, askedAt: startedAt, stop };
    this.#jobs.set(key, job);
    return job;
  }

  #tidy(wanted: string): void {
    const now = performance.now();
    for (const [key, { staleAt, askedAt, stop }] of this.#jobs) {
      const isAwaited = now - askedAt < FORGOTTEN_MS;
      if (isAwaited || (staleAt === null ? key === wanted : now < staleAt)) continue;
      stop.abort();
      this.#jobs.delete(key);
    }
  }
}
