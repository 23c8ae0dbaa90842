import { setImmediate } from "node:timers/promises";

/** Lets the process serve others between two steps of a long report, and ends the report if it has been aborted. */
export async function pause(signal: AbortSignal | undefined): Promise<void> {
  await setImmediate();
  signal?.throwIfAborted();
}

export type Pace = () => Promise<void>;

const STRETCH_MS = 20;

/** For steps of unknown cost, such as reading a page: it pauses only once they have taken a while. */
export function pacer(signal: AbortSignal | undefined): Pace {
  let pausedAt = performance.now();
  return async () => {
    signal?.throwIfAborted();
    if (performance.now() - pausedAt < STRETCH_MS) return;
    await pause(signal);
    pausedAt = performance.now();
  };
}
