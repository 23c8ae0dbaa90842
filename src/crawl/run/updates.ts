import { editCount, requeueCount } from "../../admin/edit-count.js";
import { liftedSince } from "../../admin/pauses.js";
import { applyRules } from "../../admin/rescope.js";
import type { Hooks } from "../../model/hooks.js";
import type { Settings } from "../../model/settings.js";
import type { Budget } from "../../policy/budget.js";
import { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";
import type { ActiveRules } from "../active-rules.js";
import type { Frontier } from "../frontier/frontier.js";
import { nextRevisitBudget } from "../frontier/revisit-budget.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Commits } from "./commits.js";
import type { Stats } from "./stats.js";

export interface UpdatesParts extends Pick<Hooks, "signal"> {
  store: Store;
  active: ActiveRules;
  stopwatch: Pick<Stopwatch, "read">;
  budget: Pick<Budget, "pagesLeft">;
  frontier: Frontier;
  commits: Commits;
  stats: Stats;
  reload(): Promise<Settings>;
}

/** Keeps the rules of a run up to date: after edits from outside, a seed's redirect, or a revisit budget that is used up. */
export class Updates {
  #edits: string | null = null;
  #requeues = 0;
  #lifts = 0;

  constructor(private readonly parts: UpdatesParts) {}

  /** Takes in what other commands have changed, and says whether there was any. The first call always finds some. */
  async followEdits(): Promise<boolean> {
    const { store, active, frontier, commits, stats } = this.parts;
    const edits = await editCount(store);
    if (edits === this.#edits) return false;
    const isFirstLook = this.#edits === null;
    const requeues = await requeueCount(store);
    // A requeue does not make origins close. Each would first finish its retries and slow requests, while the requeued
    // pages waited.
    const isOnlyRequeues = !isFirstLook && Number(edits) - Number(this.#edits) === requeues - this.#requeues;
    this.#edits = edits;
    this.#requeues = requeues;
    await commits.flush();
    commits.expectLowered();
    const { lifts, hosts } = await liftedSince(store, this.#lifts);
    this.#lifts = lifts;
    await frontier.liftPauses(hosts);
    if (!isFirstLook) await frontier.retryRetired();
    // The settings are read after the count, also the first time, so that no edit can fall between the two unseen.
    await this.#follow(await this.parts.reload(), !isOnlyRequeues);
    active.setRevisitBudget(null);
    await this.revisitMore();
    stats.counted(await store.pages.queued());
    return true;
  }

  /** Takes in the roots that a seed's redirect has added, or whatever else a commit has found to have changed the scope. */
  async followScope(): Promise<void> {
    if (!this.parts.commits.takeScopeChange() || (await this.followEdits())) return;
    await this.#follow(this.parts.active.rules.settings, false);
  }

  /** Lets more pages in, if the run is adaptive and has budget left. Says whether it did. */
  async revisitMore(): Promise<boolean> {
    const { store, active, budget, frontier } = this.parts;
    const { pagesLeft } = budget;
    const facts = { now: active.start.startedAt, pagesLeft, before: active.revisitBudget };
    const next = pagesLeft > 0 && (await nextRevisitBudget(store, active.rules, facts));
    if (!next) return false;
    active.setRevisitBudget(next);
    await store.sweep.mark("worth");
    frontier.lookAgain();
    return true;
  }

  async #follow(settings: Settings, makeWay: boolean): Promise<void> {
    const { store, active, frontier, stopwatch, signal } = this.parts;
    const scopeVersion = await store.sweep.scopeVersion();
    active.replace(new Rules(store, settings), scopeVersion);
    await applyRules(store, active.rules, () => signal?.aborted === true || stopwatch.read() >= settings.maxTimeMs);
    await frontier.followRules(makeWay);
  }
}
