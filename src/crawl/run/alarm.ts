import type { Clock } from "../../model/clock.js";

/**
 * One timer that serves many deadlines, by keeping the earliest. It may ring early, which is cheaper than setting it
 * anew each time.
 */
export class Alarm {
  #at = Number.POSITIVE_INFINITY;
  #cancel: (() => void) | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  ringWithin(ms: number): void {
    const at = this.clock.monotonic() + ms;
    if (at >= this.#at) return;
    this.cancel();
    this.#at = at;
    this.#cancel = this.clock.after(ms, () => {
      this.#at = Number.POSITIVE_INFINITY;
      this.ring();
    });
  }

  cancel(): void {
    this.#cancel?.();
    this.#at = Number.POSITIVE_INFINITY;
  }
}

/** Gives a function that schedules `work`, unless it is scheduled already. */
export function batched(schedule: (work: () => void) => unknown, work: () => void): () => void {
  let isScheduled = false;
  const run = (): void => {
    isScheduled = false;
    work();
  };
  return () => {
    if (!isScheduled) schedule(run);
    isScheduled = true;
  };
}
