import type { Store } from "../../../src/store/store.js";
import type { Bench } from "./bench.js";

export interface Opened {
  store: Store;
  /** Another connection to the same crawl, such as a second process would have. */
  openAgain: () => Promise<Store>;
}

export type ContractTest = (
  name: string,
  body: (bench: Bench, openAgain: Opened["openAgain"]) => Promise<void>,
) => void;
