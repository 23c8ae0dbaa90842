import pLimit from "p-limit";
import type { Clock } from "../model/clock.js";
import type { Settings } from "../model/settings.js";
import type { Store } from "../store/store.js";

/** The `onChange` command of one run. Its calls never overlap, in this worker or across workers. */
export interface OnChange {
  /** Runs the command if there are changes that it has not had. Gives what went wrong. */
  run(): Promise<string | null>;
  /** Waits for the calls that have been made. */
  idle(): Promise<null>;
}

interface Run {
  store: Store;
  settings: Settings;
  clock: Clock;
  cwd: string;
  signal: AbortSignal | undefined;
}

export async function startOnChange({ store, settings, clock, cwd, signal }: Run): Promise<OnChange> {
  const command = settings.onChange;
  if (command === null) return { run: async () => null, idle: async () => null };
  const { runHook, startHook } = await import("../crawl/run/notify.js");
  await startHook(store);
  const inOrder = pLimit(1);
  const call = () => runHook({ store, settings, now: clock.now() }, command, cwd, signal);
  return {
    run: () => inOrder(() => (signal?.aborted ? null : store.runs.inTurn(call, signal))),
    idle: () => inOrder(() => null),
  };
}
