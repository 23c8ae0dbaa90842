import pLimit from "p-limit";
import type { Clock } from "../model/clock.js";
import type { Settings } from "../model/settings.js";
import type { Store } from "../store/store.js";

/** The `onChange` command of one run. Its calls never overlap, in this worker or across workers. */
export interface OnChange {
  /** Finds out which pages are copies, and runs the command if there are changes that it has not had. Gives what went wrong. */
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
  const { settleChanges } = await import("../crawl/run/settle.js");
  const hook = command === null ? null : await import("../crawl/run/notify.js");
  await hook?.startHook(store);
  const inOrder = pLimit(1);
  const call = async (): Promise<string | null> => {
    const source = { store, settings, now: clock.now() };
    await settleChanges(source, signal);
    if (!hook || command === null || signal?.aborted) return null;
    return store.runs.inTurn(() => hook.runHook(source, command, cwd, signal), signal);
  };
  return { run: () => inOrder(() => (signal?.aborted ? null : call())), idle: () => inOrder(() => null) };
}
