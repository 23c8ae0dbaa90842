import type { Answer } from "./api.js";
import { follow, POLL_MS } from "./live.js";

export type Activity = Answer<"activity">;

type Listener = (activity: Activity | null) => void;

const listeners = new Set<Listener>();
let latest: Activity | null = null;

function tell(activity: Activity | null): void {
  latest = activity;
  for (const listener of listeners) listener(activity);
}

/** Tells `listener` of the crawl's activity now and whenever it changes; null while the server does not answer. */
export function onActivity(listener: Listener, signal?: AbortSignal): void {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
  if (latest) listener(latest);
}

export function watchActivity(fail: (error: unknown) => void): void {
  const feed = { query: {}, signal: new AbortController().signal, everyMs: POLL_MS };
  void follow("activity", feed, tell, (error) => {
    tell(null);
    fail(error);
  });
}

export function stateOf({ running, progress }: Activity): "Running" | "Waiting" | "Idle" {
  return !running ? "Idle" : progress?.waitingFor ? "Waiting" : "Running";
}
