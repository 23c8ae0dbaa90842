import type { Clock } from "../../model/clock.js";
import { SECOND } from "../../parse/units.js";
import type { Store } from "../../store/store.js";
import { Alarm } from "./alarm.js";

interface StopParts {
  store: Pick<Store, "runs">;
  clock: Clock;
  signal: AbortSignal | undefined;
  onStop?(): void;
}

/**
 * Gives `work` a signal that aborts with the caller's, or once `crawlite stop` has asked for that. It goes by a timer of
 * its own, since the engine's loop may be in a long sweep.
 */
export async function heedingStop<T>(parts: StopParts, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { store, clock, signal } = parts;
  // Not AbortSignal.any, which leaks on a long-lived signal (nodejs/node#55351). A watch calls this after every lull.
  const stopped = new AbortController();
  const stop = (): void => stopped.abort();
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  let isOver = false;
  const alarm = new Alarm(clock, () => void look());
  async function look(): Promise<void> {
    // If the store fails, `work` will find that out too, and handles it.
    const isAsked = await store.runs.isAskedToStop().catch(() => false);
    if (isOver || stopped.signal.aborted) return;
    if (!isAsked) return alarm.ringWithin(SECOND);
    stop();
    parts.onStop?.();
  }
  try {
    await look();
    return await work(stopped.signal);
  } finally {
    isOver = true;
    alarm.cancel();
    signal?.removeEventListener("abort", stop);
  }
}
