import TinyQueue from "tinyqueue";
import type { Room } from "../../policy/concurrency.js";
import { compareRanks } from "../../policy/order.js";
import { changesInMs, type Moment, nextStep, type Step } from "./next-step.js";
import type { OpenOrigin, OriginParts } from "./open-origin.js";
import type { PageReserve } from "./page-reserve.js";

/** Why no more requests start just now. */
export interface Standstill {
  /** In how long some origin will be ready by itself. */
  waitMs: number;
  /** A request could start if some origin had one, so more origins should be opened. */
  hungry: boolean;
  /** Some origin could go on if its results were committed. */
  wantsCommit: boolean;
  /** Some page waits for a budget that is spent. */
  overBudget: boolean;
}

/** What holds while there is no room for a request. */
export const FULL: Standstill = {
  waitMs: Number.POSITIVE_INFINITY,
  hungry: false,
  wantsCommit: false,
  overBudget: false,
};

export interface Choice {
  origin: OpenOrigin;
  step: Extract<Step, { kind: "fetch" | "robots" }>;
}

/** An origin's place in the scheduler. A heap entry that is no longer named here is dropped when it reaches the top. */
interface Place {
  /** Rises with each request, so that equal origins take turns. */
  turn: number;
  ready: Ready | null;
  timer: Timer | null;
}

interface Ready {
  origin: OpenOrigin;
  turn: number;
  isResponsive: boolean;
}

interface Timer {
  origin: OpenOrigin;
  at: number;
}

const byRank = (a: Ready, b: Ready): number => compareRanks(a.origin, b.origin) || a.turn - b.turn;

/**
 * Picks the best origin that may be contacted now. Origins that are ready are in a heap by rank, and those that wait in
 * a heap by time. An origin is looked at again only when its time comes or `refresh` says that it has changed.
 */
export class Scheduler {
  readonly #places = new Map<OpenOrigin, Place>();
  readonly #changed = new Set<OpenOrigin>();
  readonly #readyResponsive = new TinyQueue<Ready>([], byRank);
  readonly #readyOthers = new TinyQueue<Ready>([], byRank);
  readonly #timers = new TinyQueue<Timer>([], (a, b) => a.at - b.at);
  readonly #awaitingStore = new Set<OpenOrigin>();
  readonly #awaitingBudget = new Set<OpenOrigin>();
  /** The responsive origins that have work left. Part of `--concurrency` is reserved for them. */
  readonly #responsive = new Set<OpenOrigin>();
  #payingPriority = Number.NEGATIVE_INFINITY;
  #hadPages = true;
  #turns = 0;
  /** Origins that have had no turn go before all that have, in the order in which they were opened. */
  #firstTurns = Number.MIN_SAFE_INTEGER;

  readonly #awaitsNetwork = (origin: OpenOrigin): boolean =>
    !origin.robots.isPrivate && this.parts.online.holdsBack(origin);

  constructor(
    private readonly parts: Pick<OriginParts, "active" | "clock" | "stopwatch" | "budget" | "online">,
    private readonly reserve: PageReserve,
  ) {}

  get responsiveOrigins(): number {
    return this.#responsive.size;
  }

  add(origin: OpenOrigin): void {
    this.#places.set(origin, { turn: this.#firstTurns++, ready: null, timer: null });
    this.refresh(origin);
  }

  remove(origin: OpenOrigin): void {
    this.#places.delete(origin);
    for (const set of [this.#changed, this.#awaitingStore, this.#awaitingBudget, this.#responsive]) set.delete(origin);
  }

  refresh(origin: OpenOrigin): void {
    if (!this.#places.has(origin)) return;
    this.#changed.add(origin);
    if (origin.isResponsive && !origin.isSpent) this.#responsive.add(origin);
    else this.#responsive.delete(origin);
  }

  /** Sends an origin to the back of the line of its equals. */
  tookTurn(origin: OpenOrigin): void {
    const place = this.#places.get(origin);
    if (!place) return;
    place.turn = ++this.#turns;
    place.ready = null;
    this.refresh(origin);
  }

  choose(room: Exclude<Room, "none">): Choice | Standstill {
    const moment = this.#catchUp();
    const responsive = this.#top(this.#readyResponsive, moment);
    const other = room === "any" ? this.#top(this.#readyOthers, moment) : null;
    // Retiring an origin changes the budget, and with it what others may do.
    if (this.#changed.size > 0) return this.choose(room);
    const best = responsive && (!other || byRank(responsive.ready, other.ready) < 0) ? responsive : other;
    const starved = [...this.#awaitingStore];
    // The store answers in a moment, so an origin that waits only for that keeps its precedence.
    if (best && !starved.some((origin) => compareRanks(origin, best.origin) < 0)) return best;

    const overBudget = this.#awaitingBudget.size > 0 && !this.#hadPages;
    return {
      waitMs: (this.#nextTimer()?.at ?? Number.POSITIVE_INFINITY) - moment.monotonic,
      hungry: room === "any" && starved.length === 0 && !overBudget,
      wantsCommit: starved.some(({ queue }) => queue.uncommitted > 0),
      overBudget,
    };
  }

  /** Files every origin that has changed, or whose time has come, under what it can do now. */
  #catchUp(): Moment {
    const { active, clock, stopwatch, budget } = this.parts;
    const monotonic = clock.monotonic();
    for (let timer = this.#nextTimer(); timer && timer.at <= monotonic; timer = this.#nextTimer()) {
      this.#placeOf(timer.origin).timer = null;
      this.#changed.add(timer.origin);
    }
    for (const origin of this.#changed) this.reserve.update(origin);
    const { payingPriority } = this.reserve;
    if (payingPriority !== this.#payingPriority || budget.pagesLeft > 0 !== this.#hadPages) {
      for (const origin of this.#awaitingBudget) this.#changed.add(origin);
      this.#payingPriority = payingPriority;
      this.#hadPages = budget.pagesLeft > 0;
    }
    const awake = stopwatch.read();
    const online = awake - this.parts.online.offlineMs;
    const { settings } = active.rules;
    const moment = { monotonic, awake, online, awaitsNetwork: this.#awaitsNetwork, settings, budget, payingPriority };
    const changed = [...this.#changed];
    this.#changed.clear();
    for (const origin of changed) this.#file(origin, moment);
    return moment;
  }

  #file(origin: OpenOrigin, moment: Moment): Step {
    const place = this.#placeOf(origin);
    const step = nextStep(origin, moment);
    if (step.kind === "retire") origin.retire(step.why, step.failure);
    if (step.kind === "store") this.#awaitingStore.add(origin);
    else this.#awaitingStore.delete(origin);
    if (step.kind === "budget") this.#awaitingBudget.add(origin);
    else this.#awaitingBudget.delete(origin);

    if (step.kind === "fetch" || step.kind === "robots") {
      const { isResponsive } = origin;
      place.timer = null;
      if (place.ready?.isResponsive === isResponsive) return step;
      place.ready = { origin, turn: place.turn, isResponsive };
      (isResponsive ? this.#readyResponsive : this.#readyOthers).push(place.ready);
      return step;
    }
    const at = moment.monotonic + changesInMs(origin, step, moment);
    if (!Number.isFinite(at)) place.timer = null;
    else if (!place.timer || at < place.timer.at) this.#timers.push((place.timer = { origin, at }));
    return step;
  }

  /** The best origin in a heap that is still ready. The budget or the time may have changed since it was put there. */
  #top(heap: TinyQueue<Ready>, moment: Moment): (Choice & { ready: Ready }) | null {
    for (let ready = heap.peek(); ready; ready = heap.peek()) {
      const { origin } = ready;
      const place = this.#places.get(origin);
      if (place?.ready === ready) {
        const step = this.#file(origin, moment);
        if (step.kind === "fetch" || step.kind === "robots") return { origin, step, ready };
        place.ready = null;
      }
      heap.pop();
    }
    return null;
  }

  #nextTimer(): Timer | undefined {
    for (let timer = this.#timers.peek(); timer; timer = this.#timers.peek()) {
      if (this.#places.get(timer.origin)?.timer === timer) return timer;
      this.#timers.pop();
    }
    return undefined;
  }

  #placeOf(origin: OpenOrigin): Place {
    const place = this.#places.get(origin);
    if (!place) throw new Error(`${origin.url} is not scheduled`);
    return place;
  }
}
