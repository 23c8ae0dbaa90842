import type { SettingOptions } from "../config/options.js";
import type { CrawledPage, Follow, VisitEvent } from "../model/hooks.js";
import type { Progress } from "../model/run.js";

export interface CrawlOptions extends SettingOptions {
  /** Stops the run cleanly, with `stoppedBy: "signal"`. */
  signal?: AbortSignal | undefined;
  /** Decides on each link. It can keep a URL out, and cannot let in one that the settings or robots.txt keep out. */
  follow?: Follow | undefined;
  /**
   * Awaited before its page commits. It may return `{ fields }`, with no other key, to store them with the page. If it
   * throws, the run stops with that error and the page stays due.
   */
  onPage?: ((page: CrawledPage) => unknown) | undefined;
  onVisit?: ((visit: VisitEvent) => void) | undefined;
  /** Called about four times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with what a person should know at once, a sentence each: a bad seed line, a host that is waited for. */
  onWarning?: ((message: string) => void) | undefined;
}
