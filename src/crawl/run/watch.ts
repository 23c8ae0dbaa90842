import type { Clock } from "../../model/clock.js";
import { formatDuration, MINUTE, SECOND } from "../../parse/units.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import type { Frontier } from "../frontier/frontier.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Stats } from "./stats.js";

export interface WatchParts {
  store: Pick<Store, "runs" | "frontier">;
  active: CurrentRules;
  clock: Pick<Clock, "now">;
  stopwatch: Stopwatch;
  frontier: Frontier;
  stats: Stats;
  /** Called now and then, when there may be changes to tell of. */
  onLull(): void;
}

/** What `--watch` adds to a run: it looks for work again whenever some falls due. */
export class Watch {
  #nextWorkAt: number | null = null;
  #releases = -1;
  #visited = 0;
  #lullAt = 0;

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

    const isLull = !frontier.isOpen || awakeMs - this.#lullAt >= MINUTE;
    if (!isLull || stats.tally.visited === this.#visited) return;
    this.#visited = stats.tally.visited;
    this.#lullAt = awakeMs;
    await store.frontier.closeBaselines();
    this.parts.onLull();
  }

  waitingFor(): string {
    const ms = (this.#nextWorkAt ?? Number.POSITIVE_INFINITY) - this.parts.clock.now();
    if (ms > 100 * 365 * 24 * 60 * MINUTE) return "a new seed or a requeue, since nothing will fall due";
    return `the next visit, in ${formatDuration(Math.max(SECOND, Math.ceil(ms / SECOND) * SECOND))}`;
  }
}
