import { DiskFullError } from "../../model/errors.js";
import type { StopReason } from "../../model/run.js";
import { SECOND } from "../../parse/units.js";
import { Committer } from "../commit/committer.js";
import type { Lanes } from "../frontier/frontier.js";
import { Dispatcher, type Standstill } from "../frontier/scheduler.js";
import { Alarm } from "./alarm.js";
import type { Context } from "./context.js";
import type { Rounds } from "./housekeeping.js";

/** The longest that deadlines go unchecked. */
const TICK_MS = 100;
const IDLE_TICK_MS = 250;
/** How long requests in flight may take to finish once the run is to stop. */
const GRACE_MS = SECOND;

/**
 * The crawl loop. Requests start from callbacks, the moment one can; all that needs the store (commit, release, lease,
 * claim) is done here, one thing after another, so that none of it sees another half done.
 */
export class Loop {
  readonly #committer: Committer;
  readonly #dispatcher: Dispatcher;
  readonly #working = new Set<Promise<void>>();
  #stop: StopReason | null = null;
  #failure: { error: unknown } | null = null;
  #still: Standstill = { waitMs: 0, hungry: false, starved: [], overBudget: false };
  #wake: (() => void) | null = null;
  #nudged = false;
  #dispatchIsDue = false;
  /** Rings when some lane is ready by itself. */
  readonly #ready: Alarm;
  readonly #tick: Alarm;

  constructor(
    private readonly context: Context,
    private readonly lanes: Lanes,
    private readonly rounds: Rounds,
  ) {
    const nudge = (): void => this.#nudge();
    this.#committer = new Committer(context, lanes);
    this.#dispatcher = new Dispatcher(context, lanes, (work) => this.#watch(work), nudge);
    this.#ready = new Alarm(context.clock, nudge);
    this.#tick = new Alarm(context.clock, () => this.#wake?.());
    context.requests.onSent = nudge;
  }

  stop(why: StopReason): void {
    this.#stop ??= why;
    this.#nudge();
  }

  /** Gives what stopped it, or null if it ran out of work that it could do. */
  async run(): Promise<StopReason | null> {
    try {
      while (!this.#isEnding()) {
        this.#nudged = false;
        const didWork = await this.#serve();
        this.#vet();
        this.#dispatch();
        if (!didWork && !this.#nudged && this.#isOver()) {
          if (this.#stop !== null || !(await this.#findsMore())) break;
          continue;
        }
        if (!this.#nudged && (!didWork || this.context.requests.size > 0))
          await this.#rest(didWork ? 0 : this.lanes.open.size > 0 ? TICK_MS : IDLE_TICK_MS);
      }
    } catch (error) {
      this.#failure ??= { error };
    }
    await this.#windDown();
    if (this.#failure?.error instanceof DiskFullError) this.rounds.diskProblem = this.#failure.error.message;
    else if (this.#failure) throw this.#failure.error;
    return this.#failure ? "disk" : this.#stop;
  }

  async #findsMore(): Promise<boolean> {
    const { rounds, context } = this;
    if ((await rounds.followEdits(this.#committer)) || (await rounds.spendMore())) return true;
    if (!(await rounds.looksForWorkOfOthers())) return false;
    if (context.budget.pagesLeft <= 0) this.#stop ??= "max-pages";
    else await this.#rest(IDLE_TICK_MS);
    return true;
  }

  /** Starts to conclude the pages that were held back, as far as they can be. */
  #vet(): void {
    const { vetting, stopwatch } = this.context;
    if (vetting.isEmpty) return;
    for (const work of vetting.release(this.lanes.open.values(), stopwatch.read(), this.#isEnding())) this.#watch(work);
  }

  #isEnding(): boolean {
    return this.#stop !== null || this.#failure !== null;
  }

  /** Does what needs the store, and says whether there was any. */
  async #serve(): Promise<boolean> {
    const { lanes, rounds } = this;
    const { pending, clock } = this.context;
    const committer = this.#committer;
    const { starved, hungry } = this.#still;
    const stop = await rounds.makeIfDue(committer);
    if (stop) this.#stop ??= stop;
    if (this.#isEnding()) return true;

    const isIdle = this.#working.size === 0 && this.#still.waitMs === Number.POSITIVE_INFINITY;
    const isWanted = starved.some((lane) => pending.hasResultsOf(lane)) || lanes.finished().length > 0;
    const commits = !pending.isEmpty && (isWanted || isIdle || clock.monotonic() >= pending.dueAt);
    // Chosen first: a lane that finishes during the commit may have more to commit.
    const finished = commits || pending.isEmpty ? lanes.finished() : [];
    if (commits) await committer.commitPending();
    const lowers = committer.anyLowered;
    if (lowers) await committer.passOnLowered();
    if (committer.rootsChanged) await rounds.followRoots(committer);
    committer.rootsChanged = false;

    const released = finished.filter((lane) => lane.isFinished);
    if (released.length > 0) await lanes.release(released);
    const leases = lanes.wantsLease(hungry);
    if (leases) await lanes.lease(hungry);
    const claims = await lanes.refill(hungry);
    return commits || lowers || leases || claims || released.length > 0;
  }

  #isOver(): boolean {
    const { lanes } = this;
    if (this.#working.size > 0 || !this.context.pending.isEmpty) return false;
    if (this.#still.overBudget && ![...lanes.open.values()].some((lane) => lane.isBusy)) this.#stop ??= "max-pages";
    const { budget, rules } = this.context;
    const isDry = lanes.open.size === 0 && !lanes.mayLease;
    // An adaptive run could always spend more, and so could a watch.
    if (isDry && budget.pagesLeft <= 0 && (rules.settings.watch || this.context.revisitBudget))
      this.#stop ??= "max-pages";
    return this.#stop !== null || (isDry && !rules.settings.watch);
  }

  #dispatch(): void {
    if (this.#isEnding()) return;
    this.#still = this.#dispatcher.dispatch();
    this.#ready.ringWithin(this.#still.waitMs);
  }

  /** Something has changed. Requests start at once, even while the loop waits for the store. */
  #nudge(): void {
    this.#nudged = true;
    if (this.#dispatchIsDue) return;
    this.#dispatchIsDue = true;
    queueMicrotask(() => {
      this.#dispatchIsDue = false;
      try {
        this.#dispatch();
      } catch (error) {
        this.#failure ??= { error };
      }
      this.#wake?.();
    });
  }

  #watch(work: Promise<void>): void {
    const watched = work
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => {
        this.#working.delete(watched);
        this.#nudge();
      });
    this.#working.add(watched);
  }

  #rest(mostMs: number): Promise<void> {
    const { clock, pending } = this.context;
    return new Promise((resolve) => {
      this.#wake = resolve;
      this.#tick.ringWithin(Math.min(mostMs, Math.max(0, pending.dueAt - clock.monotonic())));
    });
  }

  /** Keeps what has been fetched, lets go of the rest, and leaves every origin ready for the next run. */
  async #windDown(): Promise<void> {
    const { context, lanes } = this;
    const { requests, stopwatch } = context;
    this.#ready.cancel();
    const keep = (work: () => Promise<void>): Promise<void> =>
      work().catch((error: unknown) => void (this.#failure ??= { error }));
    const commit = (): Promise<void> => keep(() => this.#committer.commitPending());
    const letFinish = async (): Promise<void> => {
      const end = stopwatch.read() + GRACE_MS;
      while (this.#working.size > 0 && !this.#failure && stopwatch.read() < end) {
        await commit();
        if (this.#working.size > 0) await this.#rest(TICK_MS);
      }
    };
    await letFinish();
    // After a signal, a page that is in doubt stays due. A run with a small budget has to decide, or it never would.
    if (!this.#failure && this.#stop !== "signal") {
      this.#vet();
      await letFinish();
    }
    this.#tick.cancel();
    context.abandoned = true;
    requests.abandon();
    context.pdfs.close();
    await commit();
    await context.browser.close();
    await Promise.all(this.#working);
    await commit();
    await keep(() => lanes.release([...lanes.open.values()]));
  }
}
