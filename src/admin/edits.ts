import type { Settings } from "../model/settings.js";
import { Rules } from "../rules.js";
import type { Store } from "../store/store.js";
import { countEdit } from "./edit-count.js";
import { applyRules } from "./rescope.js";

/** Lets an edit take effect: in the crawl that is running, or else at once. */
export async function announceEdit(store: Store, settings: Settings): Promise<void> {
  await countEdit(store);
  if (!(await store.runs.isRunning())) await applyRules(store, new Rules(store, settings));
}
