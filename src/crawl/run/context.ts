import type { CrawlOptions } from "../../api/types.js";
import type { Browser } from "../../fetch/browser/browser.js";
import type { Clock } from "../../model/clock.js";
import type { Timetable } from "../../model/work.js";
import type { Budget } from "../../policy/budget.js";
import type { RevisitBudget } from "../../policy/rates/revisit-budget.js";
import type { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import type { Pending } from "../commit/write-buffer.js";
import type { PdfExtractor } from "../extract/pdf.js";
import type { ExtractPool } from "../extract/pool.js";
import type { Requests } from "../visit/downloader.js";
import type { Vetting } from "../visit/quarantine.js";
import type { Log } from "./stats.js";
import type { Stopwatch } from "./stopwatch.js";

export type Hooks = Pick<CrawlOptions, "signal" | "onPage" | "onVisit" | "onProgress" | "onWarning">;

/** What the parts of one run share. */
export interface Context {
  readonly runId: number;
  readonly startedAt: number;
  readonly store: Store;
  readonly clock: Clock;
  readonly stopwatch: Stopwatch;
  readonly requests: Requests;
  readonly readers: ExtractPool;
  readonly pdfs: PdfExtractor;
  readonly browser: Browser;
  readonly budget: Budget;
  readonly pending: Pending;
  readonly vetting: Vetting;
  readonly log: Log;
  readonly hooks: Hooks;
  /** Replaced when the settings or the seeds change. */
  rules: Rules;
  /** The version of the scope that `rules` stands for. */
  scopeVersion: number | null;
  /** The run is ending, and takes no further results. */
  abandoned: boolean;
  /** The tail of the line of calls to `onPage`, which run one at a time. */
  handover: Promise<unknown>;
  /** What an adaptive run is spending its budget on. */
  revisitBudget: RevisitBudget | null;
  timetable(): Timetable;
  /** The instant from which the age of a visit counts: the start of the run or, in a watch, the visit. */
  runAt(now: number): number;
}
