import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Answer } from "../api.js";
import { poll } from "./polling.js";

const STALLED = "The database does not answer, so what is shown may be out of date.";

type Activity = Answer<"activity">;

export const ActivityContext = createContext<Activity | null>(null);

/** The latest that is known of the crawl as a whole. No view is drawn before that. */
export function useActivity(): Activity {
  const activity = useContext(ActivityContext);
  if (!activity) throw new Error("a view was drawn before the first answer");
  return activity;
}

/** For the one component that provides it. */
export function usePolledActivity(): { activity: Activity | null; error: unknown } {
  const [state, setState] = useState<{ activity: Activity | null; error: unknown }>({ activity: null, error: null });
  useEffect(() => {
    const fail = (error: unknown): void => setState(({ activity }) => ({ activity, error }));
    void poll({
      name: "activity",
      query: {},
      again: "always",
      signal: new AbortController().signal,
      show: (activity) => setState({ activity, error: null }),
      fail,
      stall: () => fail(new Error(STALLED)),
    });
  }, []);
  return state;
}

/** Differs whenever the crawl has stored something. */
export function revisionOf({
  seeds,
  crawled,
  queued,
  failed,
  skipped,
  lastChangeId,
  progress,
  runs,
}: Activity): string {
  return [seeds, crawled, queued, failed, skipped, lastChangeId, progress?.visited, runs[0]?.endedAt].join();
}

export function stateOf({ running, progress }: Activity): "Running" | "Waiting" | "Idle" {
  return !running ? "Idle" : progress?.waitingFor ? "Waiting" : "Running";
}
