import type { Clock } from "../clock.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";

/** What the methods of a `Crawler` are built on. */
export interface Parts {
  readonly clock: Clock;
  /** Where relative paths start. */
  readonly cwd: string;
  store(): Promise<Store>;
  /** The remembered settings, under those given to `openCrawler`. */
  settings(): Promise<Settings>;
}
