import type { Settings } from "../model/settings.js";
import type { Store } from "../store/store.js";

/** What a report is made from. */
export interface Source {
  store: Store;
  settings: Settings;
  now: number;
}
