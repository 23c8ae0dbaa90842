import type { SettingOptions } from "../config/options.js";
import type { Source } from "../report/source.js";
import type { Plan } from "../report/status/plan.js";
import type { Store } from "../store/store.js";

/** What the methods that read are built on. Each loads its own code, so that a short command starts soon. */
export interface Parts {
  /** Where relative paths start. */
  readonly cwd: string;
  store(): Promise<Store>;
  /** Its settings are the remembered ones, overridden by those given to `openCrawler` and then by `over`. */
  source(over?: SettingOptions): Promise<Source>;
  /** Unlike the others, it makes no database. */
  plan(over: SettingOptions, everyMs: number | undefined): Promise<Plan>;
}
