import type { Clock } from "../../model/clock.js";
import { DiskFullError } from "../../model/errors.js";
import { PassingSet } from "../../model/passing.js";
import type { StopReason } from "../../model/run.js";
import { SECOND } from "../../parse/units.js";
import type { Budget } from "../../policy/budget.js";
import type { ActiveRules, CurrentRules } from "../active-rules.js";
import type { FetchItem, VisitEnd } from "../fetch-item.js";
import type { Frontier } from "../frontier/frontier.js";
import type { Stopwatch } from "../stopwatch.js";
import { Alarm, batched } from "./alarm.js";
import type { Commits } from "./commits.js";
import type { Housekeeping } from "./housekeeping.js";
import type { Rounds } from "./rounds.js";
import type { Updates } from "./updates.js";
import type { Visits } from "./visits.js";

/** The longest that a deadline goes unchecked, while any origin is open and while none is. */
const TICK_MS = 100;
const IDLE_TICK_MS = 250;
/** How long requests in flight may take to finish once the run is to stop. */
const GRACE_MS = SECOND;

export interface EngineParts {
  active: CurrentRules & Pick<ActiveRules, "revisitBudget">;
  clock: Clock;
  stopwatch: Stopwatch;
  budget: Pick<Budget, "pagesLeft">;
  frontier: Frontier;
  visits: Visits;
  commits: Commits;
  updates: Updates;
  housekeeping: Housekeeping;
  rounds: Rounds;
}

/** Why a run ended: null if it ran out of work that it could do. */
export interface Ending {
  stop: StopReason | null;
  /** What was wrong, if the disk stopped it. */
  diskProblem: string | null;
}

/**
 * Drives a run. Visits start the moment that they can, also while the store is busy. All that writes to the store is done
 * by the loop in `run`, one thing after another, so that none of it sees another half done.
 */
export class Engine {
  readonly #working = new PassingSet<Promise<void>>();
  #stop: StopReason | null = null;
  #failure: { error: unknown } | null = null;
  #isWindingDown = false;
  #wake: (() => void) | null = null;
  #nudged = false;
  readonly #dispatchSoon = batched(
    (work) => Promise.resolve().then(work),
    () => this.#dispatch(),
  );
  /** The loop looks once at all the answers that came together. */
  readonly #wakeSoon = batched(setImmediate, () => this.#endRest());
  /** These ring when an origin's wait is over, when the loop's pause is over, and when deadlines are to be checked. */
  readonly #ready: Alarm;
  readonly #rested: Alarm;
  readonly #ticker: Alarm;

  constructor(private readonly parts: EngineParts) {
    this.#ready = new Alarm(parts.clock, () => this.nudge());
    this.#rested = new Alarm(parts.clock, () => this.#endRest());
    this.#ticker = new Alarm(parts.clock, () => this.#tick());
  }

  stop(why: StopReason): void {
    this.#stop ??= why;
    this.nudge();
  }

  /** Something has changed, so more visits may be able to start. */
  nudge(): void {
    this.#nudged = true;
    this.#dispatchSoon();
    this.#wakeSoon();
  }

  async run(): Promise<Ending> {
    this.#ticker.ringWithin(TICK_MS);
    try {
      while (!this.#isEnding) {
        this.#nudged = false;
        const didWork = await this.#serveStore();
        this.#releaseQuarantined();
        this.#dispatch();
        if (this.#nudged) continue;
        if (didWork) {
          // Lets answers in.
          if (this.parts.visits.requests > 0) await this.#rest(0);
        } else if (!this.#isOver()) await this.#rest(this.#tickMs);
        else if (this.#stop !== null || !(await this.#findsMore())) break;
      }
    } catch (error) {
      this.#failure ??= { error };
    }
    await this.#windDown();
    if (!this.#failure) return { stop: this.#stop, diskProblem: this.parts.housekeeping.diskProblem };
    if (this.#failure.error instanceof DiskFullError) return { stop: "disk", diskProblem: this.#failure.error.message };
    throw this.#failure.error;
  }

  /** Starts every visit that may start now. */
  #dispatch(): void {
    if (this.#isEnding) return;
    const { frontier, visits } = this.parts;
    try {
      for (let item; (item = frontier.next(visits.browserRequests)); ) this.#follow(item, visits.start(item));
    } catch (error) {
      this.#failure ??= { error };
    }
    frontier.standing.stoodStill(frontier.standstill.hungry);
    this.#ready.ringWithin(frontier.standstill.waitMs);
  }

  /** Passes the end of a visit on to the frontier and to the write buffer. */
  #follow(item: FetchItem, visiting: Promise<VisitEnd>): void {
    const { frontier, visits, commits } = this.parts;
    const work = visiting
      .then((end) => {
        if ("results" in end) commits.add(item.origin, end.results);
        for (const final of frontier.finished(item, end)) this.#follow(final, visits.start(final));
      })
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => {
        visits.ended(item);
        this.#working.delete(work);
        this.nudge();
      });
    this.#working.add(work);
  }

  #releaseQuarantined(): void {
    const { frontier, visits } = this.parts;
    for (const { item, end } of visits.release((origin) => this.#isEnding || frontier.isSpent(origin)))
      this.#follow(item, end);
  }

  /** Does what needs the store, and says whether there was any. */
  async #serveStore(): Promise<boolean> {
    const { frontier, commits, updates, housekeeping } = this.parts;
    this.#checkTime();
    if (!this.#isEnding && !(await housekeeping.doWhatIsDue())) this.#stop ??= "disk";
    if (this.#isEnding) return true;

    const isIdle = this.#working.size === 0 && frontier.standstill.waitMs === Number.POSITIVE_INFINITY;
    const committed = await commits.commitIfDue(isIdle || frontier.wantsCommit);
    await updates.followScope();
    return (await frontier.replenish()) || committed;
  }

  /** Goes by a timer of its own, so that deadlines hold while the loop is in a long sweep or waits for the store. */
  #tick(): void {
    const { frontier, visits } = this.parts;
    visits.expireRequests();
    this.#checkTime();
    frontier.listen(TICK_MS);
    this.#dispatch();
    this.#ticker.ringWithin(this.#tickMs);
  }

  #checkTime(): void {
    const { stopwatch, active } = this.parts;
    if (stopwatch.read() >= active.rules.settings.maxTimeMs && !this.#isEnding) this.stop("max-time");
  }

  get #tickMs(): number {
    return this.parts.frontier.isOpen ? TICK_MS : IDLE_TICK_MS;
  }

  get #isEnding(): boolean {
    return this.#stop !== null || this.#failure !== null || this.#isWindingDown;
  }

  #isOver(): boolean {
    const { frontier, commits, budget, active } = this.parts;
    if (this.#working.size > 0 || !commits.isEmpty) return false;
    const { watch } = active.rules.settings;
    // An adaptive run could always spend more, and so could a watch.
    const wouldGoOn = frontier.isEmpty && budget.pagesLeft <= 0 && (watch || active.revisitBudget !== null);
    if (wouldGoOn || frontier.isOverBudget) this.#stop ??= "max-pages";
    return this.#stop !== null || (frontier.isEmpty && !watch);
  }

  /** The frontier has run dry. Says whether an edit, the revisit budget, another worker or the network may yet fill it. */
  async #findsMore(): Promise<boolean> {
    const { updates, frontier, budget, rounds } = this.parts;
    if (await rounds.isResting()) {
      await this.#rest(IDLE_TICK_MS);
      return true;
    }
    if ((await updates.followEdits()) || (await updates.revisitMore())) return true;
    if (!(await frontier.clusterState()).unfinished) return rounds.wantsAnother();
    frontier.lookAgain();
    if (budget.pagesLeft <= 0) this.#stop ??= "max-pages";
    else await this.#rest(IDLE_TICK_MS);
    return true;
  }

  #rest(mostMs: number): Promise<void> {
    const { clock, commits } = this.parts;
    return new Promise((resolve) => {
      this.#wake = resolve;
      this.#rested.ringWithin(Math.min(mostMs, Math.max(0, commits.dueAt - clock.monotonic())));
    });
  }

  #endRest(): void {
    this.#wake?.();
    this.#wake = null;
  }

  /** Keeps what has been fetched, lets go of the rest, and leaves every origin ready for the next run. */
  async #windDown(): Promise<void> {
    const { frontier, visits, commits, stopwatch } = this.parts;
    this.#isWindingDown = true;
    const keep = (work: Promise<unknown>): Promise<unknown> =>
      work.catch((error: unknown) => (this.#failure ??= { error }));
    const letFinish = async (): Promise<void> => {
      const end = stopwatch.read() + GRACE_MS;
      while (this.#working.size > 0 && !this.#failure && stopwatch.read() < end) {
        await keep(commits.flush());
        if (this.#working.size > 0) await this.#rest(TICK_MS);
      }
    };
    await letFinish();
    // After a signal, a page in quarantine stays due. At any other end it gets its verdict now, or a crawl whose runs
    // have a small budget would never decide on it.
    if (!this.#failure && this.#stop !== "signal") {
      this.#releaseQuarantined();
      await letFinish();
    }
    for (const alarm of [this.#ready, this.#rested, this.#ticker]) alarm.cancel();
    visits.abandon();
    await keep(commits.flush());
    await visits.close();
    while (this.#working.size > 0) await Promise.all(this.#working);
    frontier.interrupt();
    await keep(commits.flush());
    await keep(frontier.close());
  }
}
