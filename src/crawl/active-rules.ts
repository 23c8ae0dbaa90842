import type { Clock } from "../model/clock.js";
import type { Timetable } from "../model/work.js";
import type { RevisitBudget } from "../policy/rates/revisit-budget.js";
import type { Rules } from "../rules.js";

/** What the stages read of the rules in force. Ask anew after each `await`, since an edit may have replaced them. */
export type CurrentRules = Pick<ActiveRules, "rules" | "scopeVersion" | "runId" | "timetable" | "runAt">;

export interface RunStart {
  runId: number;
  startedAt: number;
  /** How far the start of the run lies ahead of the clock. */
  aheadMs: number;
}

/** The rules that a run goes by, and what they make due at this moment. Only `run/updates.ts` changes them. */
export class ActiveRules {
  #rules: Rules;
  #scopeVersion: number | null = null;
  #revisitBudget: RevisitBudget | null = null;
  readonly #isWatch: boolean;

  constructor(
    rules: Rules,
    readonly start: RunStart,
    private readonly clock: Clock,
  ) {
    this.#rules = rules;
    this.#isWatch = rules.settings.watch;
  }

  get runId(): number {
    return this.start.runId;
  }

  get rules(): Rules {
    return this.#rules;
  }

  /** The version of the scope that `rules` stands for. */
  get scopeVersion(): number | null {
    return this.#scopeVersion;
  }

  /** Which revisits an `--adaptive` run can afford. Null if it has no budget to share out. */
  get revisitBudget(): RevisitBudget | null {
    return this.#revisitBudget;
  }

  replace(rules: Rules, scopeVersion: number): void {
    this.#rules = rules;
    this.#scopeVersion = scopeVersion;
  }

  setRevisitBudget(revisitBudget: RevisitBudget | null): void {
    this.#revisitBudget = revisitBudget;
  }

  timetable(): Timetable {
    const { runId: id, startedAt, aheadMs } = this.start;
    const run = this.#isWatch ? undefined : { id, startedAt };
    return this.#rules.recrawl.timetable(this.clock.now() + aheadMs, { run, revisitBudget: this.#revisitBudget });
  }

  /** The instant from which the age of a visit counts: the start of the run or, in a watch, the visit. */
  runAt(now = this.clock.now()): number {
    return this.#isWatch ? now : Math.min(this.start.startedAt, now);
  }
}
