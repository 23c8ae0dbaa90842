import { editCount } from "../../admin/edit-count.js";
import { applyRules } from "../../admin/rescope.js";
import type { Progress, StopReason } from "../../model/run.js";
import type { Settings } from "../../model/settings.js";
import { formatSize, MINUTE, SECOND } from "../../parse/units.js";
import { Rules } from "../../rules.js";
import type { Committer } from "../commit/committer.js";
import type { Lanes } from "../frontier/frontier.js";
import { nextRevisitBudget } from "../frontier/revisit-budget.js";
import type { Context } from "./context.js";
import { ProgressMeter } from "./progress.js";
import { Watch } from "./watch.js";

const PROGRESS_MS = 250;
export const BEAT_MS = SECOND;
const IDLE_PAGES_PER_BEAT = 200;
const RECOUNT_MS = 5 * MINUTE;
/** After so many origins in a row have failed to answer, one that did answer is asked whether it still does. */
const SUSPICIOUS_SILENCE = 4;

/** What a run needs of the session that it is part of. */
export interface Outside {
  /** Gives the settings as they are remembered now. */
  reload(): Promise<Settings>;
  /** Called now and then during a watch, when there may be changes to tell of. */
  onLull(): void;
}

/** What a run does by the clock: deadlines, progress, a sign of life, and a look at the disk and for outside edits. */
export class Rounds {
  /** Why the disk stopped the run. */
  diskProblem: string | null = null;
  readonly #meter: ProgressMeter;
  readonly #watch: Watch | null;
  #edits: string | null = null;
  #progressAt = 0;
  #beatAt = 0;
  #quietUntil = 0;
  #visited = 0;
  #others = 0;
  /** Counting what is due can take a while, which a short run is spared. */
  #recountAt = BEAT_MS;

  constructor(
    private readonly context: Context,
    private readonly lanes: Lanes,
    private readonly outside: Outside,
  ) {
    this.#meter = new ProgressMeter(context);
    this.#watch = context.rules.settings.watch ? new Watch(context, lanes, () => outside.onLull()) : null;
  }

  /** Gives the reason if the run has to stop. */
  async makeIfDue(committer: Committer): Promise<StopReason | null> {
    const { context, lanes } = this;
    const { stopwatch, requests, hooks, store, clock } = context;
    const awake = stopwatch.read();
    requests.expire(awake);
    if (awake >= context.rules.settings.maxTimeMs) return "max-time";
    await this.#watchNetwork();
    await this.#watch?.look(awake);
    if (hooks.onProgress && awake >= this.#progressAt) {
      this.#progressAt = awake + PROGRESS_MS;
      hooks.onProgress(this.#progress());
    }
    if (awake < this.#beatAt) return null;
    this.#beatAt = awake + BEAT_MS;
    if (await this.#diskIsShort()) return "disk";
    await this.followEdits(committer);
    if (awake >= this.#recountAt) await this.#recount();
    await this.#keepCompany();
    await this.#tidyIfIdle();
    // A watch that has nothing to do lets the disk sleep.
    if (lanes.open.size > 0 || awake >= this.#quietUntil) {
      await store.runs.beat(context.runId, clock.now(), this.#progress());
      this.#quietUntil = this.#watch && lanes.open.size === 0 ? awake + MINUTE : 0;
    }
    return null;
  }

  /** Lets more pages in, if the run is adaptive and has budget left. Says whether it did. */
  async spendMore(): Promise<boolean> {
    const { context } = this;
    const { store, rules, budget, revisitBudget: before, startedAt: now } = context;
    const revisitBudget =
      budget.pagesLeft > 0 && (await nextRevisitBudget(store, rules, { now, pagesLeft: budget.pagesLeft, before }));
    if (!revisitBudget) return false;
    context.revisitBudget = revisitBudget;
    await store.sweep.mark("worth");
    this.lanes.lookAgain();
    return true;
  }

  #progress(): Progress {
    const progress = this.#meter.read(this.lanes.open.values());
    return this.#watch && this.lanes.open.size === 0 ? { ...progress, waitingFor: this.#watch.waitingFor() } : progress;
  }

  /** Takes in the roots that a seed's redirect has added, or whatever else has changed the scope. */
  async followRoots(committer: Committer): Promise<void> {
    if (!(await this.followEdits(committer))) await this.#follow(this.context.rules.settings, false);
  }

  /** Says whether other workers hold work or have left some, in which case this one stays. */
  async looksForWorkOfOthers(): Promise<boolean> {
    const { unfinished } = await this.lanes.clusterState();
    if (unfinished) this.lanes.lookAgain();
    return unfinished;
  }

  async #keepCompany(): Promise<void> {
    const { others, surplus } = await this.lanes.clusterState();
    // One more look after the last has gone, for what it left.
    if (others + this.#others > 0) this.lanes.share(surplus);
    if (others !== this.#others) this.#recountAt = 0;
    this.#others = others;
  }

  /** Takes in what other commands have changed, and says whether there was any. */
  async followEdits(committer: Committer): Promise<boolean> {
    const edits = await editCount(this.context.store);
    const isFirstLook = this.#edits === null;
    if (edits === this.#edits) return false;
    this.#edits = edits;
    await committer.commitPending();
    committer.anyLowered = true;
    if (!isFirstLook) await this.#endRests();
    await this.#follow(isFirstLook ? this.context.rules.settings : await this.outside.reload(), true);
    this.context.revisitBudget = null;
    await this.spendMore();
    this.context.log.left = await this.context.store.pages.queued();
    this.#recountAt = Math.max(BEAT_MS, this.context.stopwatch.read());
    return true;
  }

  async #follow(settings: Settings, makeWay: boolean): Promise<void> {
    const { context } = this;
    context.scopeVersion = await context.store.sweep.scopeVersion();
    context.rules = new Rules(context.store, settings);
    const isStopping = (): boolean =>
      context.hooks.signal?.aborted === true || context.stopwatch.read() >= settings.maxTimeMs;
    await applyRules(context.store, context.rules, isStopping);
    await this.lanes.applyRules(makeWay);
  }

  async #watchNetwork(): Promise<void> {
    const { log } = this.context;
    if (log.silence >= SUSPICIOUS_SILENCE && log.witness?.leaving === null) {
      log.witness.mustProbe = true;
      log.silence = 0;
    }
    if (log.recovered && log.anyLeft) await this.#endRests();
    log.recovered = false;
  }

  async #endRests(): Promise<void> {
    const { log, store, runId } = this.context;
    await store.frontier.endRests(runId);
    log.forgetLeft();
    this.lanes.lookAgain();
  }

  async #diskIsShort(): Promise<boolean> {
    const { store, rules } = this.context;
    const { minFreeBytes } = rules.settings;
    const free = await store.upkeep.freeBytes();
    if (free === null || free >= minFreeBytes) return false;
    const sizes = `${formatSize(free)} is free beside ${store.name}, under --min-free (${formatSize(minFreeBytes)})`;
    this.diskProblem = `the disk is nearly full: ${sizes}. Free some space or lower --min-free, and run again.`;
    return true;
  }

  /** A slow crawl stores its pages one by one, and has the time to pack them tightly afterwards. */
  async #tidyIfIdle(): Promise<void> {
    const { visited } = this.context.log.tally;
    const pages = visited - this.#visited;
    this.#visited = visited;
    if (pages > 0 && pages < IDLE_PAGES_PER_BEAT) await this.context.store.upkeep.tidy();
  }

  async #recount(): Promise<void> {
    const { store, log, stopwatch } = this.context;
    const startedAt = stopwatch.read();
    const due = await store.pages.due(this.context.timetable(), false);
    log.left = [...due.values()].reduce((sum, pages) => sum + pages, await store.pages.queued());
    // What other workers do shows only in a count, which may take a hundredth of the time.
    const now = stopwatch.read();
    this.#recountAt = now + (this.#others > 0 ? Math.min(RECOUNT_MS, 100 * (now - startedAt)) : RECOUNT_MS);
  }
}
