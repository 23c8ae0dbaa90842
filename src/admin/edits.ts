import { Rules } from "../rules.js";
import type { Store } from "../store/store.js";
import { countEdit, editCount } from "./edit-count.js";
import { applyRules } from "./rescope.js";
import { storedSettings } from "./stored-settings.js";

/** Lets an edit take effect: in the crawl that is running, or else at once. */
export async function announceEdit(store: Store, cwd: string): Promise<void> {
  await countEdit(store);
  if (await store.runs.isRunning()) return;
  // Of several editors at once, the one that finishes last must have applied the latest settings.
  let edits: string;
  do {
    edits = await editCount(store);
    await applyRules(store, new Rules(store, await storedSettings(store, cwd)));
  } while (edits !== (await editCount(store)));
}
