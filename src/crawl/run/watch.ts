import type { Clock } from "../../model/clock.js";
import { formatDuration, MINUTE, SECOND } from "../../parse/units.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import type { Frontier } from "../frontier/frontier.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Outages } from "./outages/outages.js";
import type { Stats } from "./stats.js";

const SLOW_LOOK_MS = SECOND / 4;

export interface WatchParts {
  store: Pick<Store, "runs" | "frontier">;
  active: CurrentRules;
  clock: Pick<Clock, "now">;
  stopwatch: Stopwatch;
  frontier: Frontier;
  stats: Stats;
  outages: Pick<Outages, "look" | "lookIfFull">;
  /** Called now and then, when there may be changes to tell of. */
  onLull(): void;
}

/** What `--watch` adds to a run: it looks for work again whenever some falls due. */
export class Watch {
  #nextWorkAt: number | null = null;
  #releases = -1;
  #visited = 0;
  #lullAt = 0;
  /** What had been done at the last look at the outages, when that was, and the earliest time for the next. */
  #outages = { work: -1, at: 0, nextAt: 0 };

  constructor(private readonly parts: WatchParts) {}

  async look(awakeMs: number): Promise<void> {
    const { store, active, frontier, stats, stopwatch } = this.parts;
    const { runId } = active;
    const { now } = active.timetable();
    if (stopwatch.takeWentBack()) {
      await store.runs.forgetFuture(now);
      await frontier.retryRetired();
    }
    const isDue = this.#nextWorkAt !== null && now >= this.#nextWorkAt;
    if (isDue) frontier.lookAgain();
    if (isDue || frontier.releases !== this.#releases) {
      this.#releases = frontier.releases;
      const at = await store.frontier.nextWorkAt(runId);
      // Work that is due and was not leased is in the frontier already, or waits for room.
      this.#nextWorkAt = at !== null && isDue && at <= now ? now + SECOND : at;
    }

    const hasTold = await this.#lookAtOutages(awakeMs);
    const isLull = !frontier.isOpen || awakeMs - this.#lullAt >= MINUTE;
    if (!hasTold && (!isLull || stats.tally.visited === this.#visited)) return;
    this.#visited = stats.tally.visited;
    this.#lullAt = awakeMs;
    await store.frontier.closeBaselines();
    this.parts.onLull();
  }

  /** An origin that does not answer has no visits, and is only released. Says whether `down` or `up` was told. */
  async #lookAtOutages(awakeMs: number): Promise<boolean> {
    const { active, frontier, outages, stats, stopwatch } = this.parts;
    const { settings } = active.rules;
    const work = stats.tally.visited + frontier.releases;
    const { at, nextAt } = this.#outages;
    const isLull = !frontier.isOpen || awakeMs - at >= MINUTE;
    if (!isLull || work === this.#outages.work || awakeMs < nextAt) return outages.lookIfFull(settings);
    const startedAt = stopwatch.read();
    const hasTold = await outages.look(settings);
    const now = stopwatch.read();
    // With many outages a look takes a while, and may have a fiftieth of the time.
    const tookMs = now - startedAt;
    this.#outages = { work, at: now, nextAt: tookMs > SLOW_LOOK_MS ? now + 50 * tookMs : 0 };
    return hasTold;
  }

  waitingFor(): string {
    const ms = (this.#nextWorkAt ?? Number.POSITIVE_INFINITY) - this.parts.clock.now();
    if (ms > 100 * 365 * 24 * 60 * MINUTE) return "a new seed or a requeue, since nothing will fall due";
    return `the next visit, in ${formatDuration(Math.max(SECOND, Math.ceil(ms / SECOND) * SECOND))}`;
  }
}
