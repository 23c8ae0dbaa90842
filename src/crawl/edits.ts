import { Rules } from "../rules.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import { applyRules } from "./sweep.js";

const EDITS = "edits";

/** Changes whenever seeds, settings or due times are edited from outside a run, which polls it. */
export async function editCount(store: Store): Promise<string> {
  return (await store.meta.get(EDITS)) ?? "0";
}

/** Lets an edit take effect: in the crawl that is running, or else at once. */
export async function announceEdit(store: Store, settings: Settings): Promise<void> {
  await store.meta.update(EDITS, (count) => String(Number(count ?? 0) + 1));
  if (!(await store.runs.isRunning())) await applyRules(store, new Rules(store, settings));
}
