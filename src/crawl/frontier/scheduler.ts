import { splitUrl } from "../../parse/url.js";
import { hasBudget } from "../../policy/budget.js";
import { compareRanks } from "../../policy/order.js";
import type { Result } from "../commit/write-buffer.js";
import type { Context } from "../run/context.js";
import { needsRobots, probe } from "../visit/robots.js";
import { unreadSitemap } from "../visit/sitemap.js";
import { attempt } from "../visit/visit.js";
import type { Task } from "./fetch-item.js";
import type { Lanes } from "./frontier.js";
import type { Lane } from "./origin-queue.js";
import { isGivenUp, leave, leaveIfAskedTooLong, leaveIfDelayIsEndless } from "./retire.js";

/** How long a lane that waits for its turn is passed over, though its budget or its pace may have changed. */
const LOOK_AGAIN_MS = 250;

/** `store` stands for a step that cannot be known before the next commit or claim. */
type Step = Task | "probe" | "store";

/** What a pass over the lanes left undone. */
export interface Standstill {
  /** In how long some lane will be ready by itself. */
  waitMs: number;
  /** A request could start if some lane had one. */
  hungry: boolean;
  /** Lanes that could go on but for the store. */
  starved: Lane[];
  /** Some page waits for a budget that is spent. */
  overBudget: boolean;
}

/** Starts requests: always on the best lane that may be contacted now. It never waits. */
export class Dispatcher {
  #turns = 0;
  #state: Standstill = { waitMs: 0, hungry: false, starved: [], overBudget: false };
  #now = 0;
  #awake = 0;

  constructor(
    private readonly context: Context,
    private readonly lanes: Lanes,
    /** Takes each piece of work that is started. */
    private readonly watch: (work: Promise<void>) => void,
    /** Called when a request ends, so that the next can start before this one's response is read. */
    private readonly onAnswer: () => void,
  ) {}

  dispatch(): Standstill {
    const { requests, pending, clock, stopwatch, hooks, store } = this.context;
    const { concurrency, pdf, render } = this.context.rules.settings;
    // What waits for a slow `onPage`, PDF or browser would all be fetched again after a kill.
    const mostUnread = hooks.onPage || pdf || render.length > 0 ? Math.min(concurrency, 8) : 128;
    this.#state = { waitMs: Number.POSITIVE_INFINITY, hungry: false, starved: [], overBudget: false };
    if (!store.frontier.holdsLeases()) return { ...this.#state, waitMs: LOOK_AGAIN_MS };
    while (requests.size < concurrency && !pending.isCrowded(mostUnread)) {
      this.#now = clock.monotonic();
      this.#awake = stopwatch.read();
      const next = this.#best();
      if (!next) break;
      this.#start(next.lane, next.step);
    }
    return this.#state;
  }

  #best(): { lane: Lane; step: Task | "probe" } | null {
    const state = this.#state;
    const starved: Lane[] = [];
    const payingPriority = this.#lowestPayingPriority();
    let best: { lane: Lane; step: Task | "probe" } | null = null;
    for (const lane of this.lanes.open.values()) {
      if (this.#now < lane.lookAgainAt) {
        state.waitMs = Math.min(state.waitMs, lane.pacedUntil - this.#now);
        continue;
      }
      const step = this.#stepOf(lane, lane.priority >= payingPriority);
      if (step === "store") starved.push(lane);
      else if (step && (!best || (compareRanks(lane, best.lane) || lane.turn - best.lane.turn) < 0))
        best = { lane, step };
    }
    state.starved = starved;
    state.hungry = best === null && starved.length === 0 && !state.overBudget;
    // The store answers in a moment, so a lane that waits only for that keeps its precedence.
    const rival = best?.lane;
    return rival && starved.some((lane) => compareRanks(lane, rival) < 0) ? null : best;
  }

  /** What the lane can do now. If it can do something later, that goes into `waitMs`. */
  #stepOf(lane: Lane, mayPay: boolean): Step | null {
    if (lane.probing || lane.isTrying || isGivenUp(lane)) return null;
    const step = lane.mustProbe ? "probe" : this.#workOf(lane, mayPay);
    if (!step) return null;
    const ownMs = step === "probe" ? lane.health.nextProbeAt - this.#awake : 0;
    const waitMs = Math.max(lane.politeness.readyAt(lane.delayMs, lane.limits.perHost) - this.#now, ownMs);
    if (waitMs <= 0) return step;
    // The wait may have been asked of another origin on the same host.
    if (leaveIfAskedTooLong(this.context, lane)) return null;
    if (step !== "store" && leaveIfDelayIsEndless(this.context, lane)) return null;
    this.#state.waitMs = Math.min(this.#state.waitMs, waitMs);
    if (Number.isFinite(waitMs)) {
      lane.pacedUntil = this.#now + waitMs;
      lane.lookAgainAt = this.#now + Math.min(waitMs, LOOK_AGAIN_MS);
    }
    return null;
  }

  #workOf(lane: Lane, mayPay: boolean): Step | null {
    const { budget, rules } = this.context;
    const { nextAgain, nextReady, host, limits } = lane;
    if ((nextAgain || nextReady) && budget.hostTimeIsUp(host, limits, this.#awake)) {
      leave(this.context, lane, "max-time");
      return null;
    }
    if (nextAgain && nextAgain.notBefore <= this.#awake) {
      return nextAgain.outages > 0 && lane.inFlight > 0 ? null : nextAgain;
    }
    if (nextAgain) this.#state.waitMs = Math.min(this.#state.waitMs, nextAgain.notBefore - this.#awake);
    if (lane.leaving !== null) return null;
    if (!nextReady || lane.outdated) return lane.needsClaims || lane.uncommitted > 0 ? "store" : null;
    if (lane.uncommitted > 0 && rules.settings.order === "dfs") return "store";
    if (nextReady.paid) return nextReady;

    if (budget.pagesLeft <= 0) this.#state.overBudget = true;
    else if (budget.hostPagesLeft(host, limits) <= 0) {
      if (!lane.isBusy) leave(this.context, lane, "max-pages");
    } else if (mayPay) {
      // What a seed or a sitemap says may go before a stale page, or be a better use of a budget.
      const { claim } = nextReady;
      const mayYield = claim.role === "page" && !claim.leads && (claim.previous || hasBudget(rules.settings, limits));
      if (mayYield && lane.sourcesOut > 0) return "store";
      return mayYield && lane.sourcesInFlight > 0 ? null : nextReady;
    }
    return null;
  }

  /** `--max-pages` is kept for the known backlog of higher priorities; lanes below the one returned may not spend it. */
  #lowestPayingPriority(): number {
    const { budget } = this.context;
    if (!Number.isFinite(budget.pagesLeft)) return Number.NEGATIVE_INFINITY;
    const waiting = [...this.lanes.open.values()].filter(
      (lane) => lane.backlog > 0 && !lane.health.isDown && !lane.leaving,
    );
    let kept = 0;
    for (const lane of waiting.sort(compareRanks)) {
      if (!lane.nextReady && lane.exhausted) continue;
      kept += Math.max(0, Math.min(lane.backlog - lane.paid, budget.hostPagesLeft(lane.host, lane.limits)));
      if (kept >= budget.pagesLeft) return lane.priority;
    }
    return Number.NEGATIVE_INFINITY;
  }

  #start(lane: Lane, step: Task | "probe"): void {
    const { context } = this;
    if (step === "probe" || needsRobots(context, lane)) {
      lane.turn = ++this.#turns;
      // Starts the host's clock, or a long Crawl-delay would come before its time budget.
      context.budget.spend(0, lane.host, lane.limits, this.#awake);
      this.watch(probe(context, lane));
      return;
    }
    lane.take(step);
    const refusal = this.#refusalOf(lane, step);
    if (refusal) {
      context.pending.add(lane, step, refusal);
      return;
    }
    if (!step.paid) {
      step.paid = true;
      lane.paid++;
      lane.pagesStarted++;
      context.budget.spend(1, lane.host, lane.limits, this.#awake);
    }
    lane.turn = ++this.#turns;
    this.watch(attempt(context, lane, step, this.onAnswer));
  }

  /** The checks that are made as late as can be, since what they rest on changes during a run. */
  #refusalOf(lane: Lane, { claim, url, paid }: Task): Result | null {
    const { context } = this;
    const rule = lane.robots?.rules?.blockedBy(splitUrl(url).target);
    const skip = lane.robots?.state === "private" ? "private-address" : rule ? "robots" : null;
    if (claim.role === "check")
      return skip && { kind: "check", claim, status: null, redirectTo: null, failure: { kind: skip, message: skip } };
    if (claim.role === "sitemap") return skip && unreadSitemap(context, claim, skip, claim.source !== "feed");
    if (rule && claim.seedId !== null) context.log.blockedSeeds.add(`${url} (${rule})`);
    if (skip) return { kind: "skip", placement: { id: claim.id, skip, rule: null } };
    const isCut = claim.doubtful && !paid && context.rules.settings.trapGuard && lane.guard.cuts(url, claim.depth);
    return isCut ? { kind: "cut", id: claim.id } : null;
  }
}
