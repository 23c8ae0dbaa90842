import { formatDuration, MINUTE, SECOND } from "../../parse/units.js";
import type { Lanes } from "../frontier/frontier.js";
import type { Context } from "./context.js";

/** What `--watch` adds to a run: it looks for work again whenever some falls due. */
export class Watch {
  #nextWorkAt: number | null = null;
  #releases = -1;
  #visited = 0;
  #lullAt = 0;

  constructor(
    private readonly context: Context,
    private readonly lanes: Lanes,
    private readonly onLull: () => void,
  ) {}

  async look(awakeMs: number): Promise<void> {
    const { store, runId, log, stopwatch } = this.context;
    const { lanes } = this;
    const { now } = this.context.timetable();
    if (stopwatch.wentBack) {
      await store.runs.forgetFuture(now);
      await store.frontier.endRests(runId);
      stopwatch.wentBack = false;
      lanes.lookAgain();
    }
    const isDue = this.#nextWorkAt !== null && now >= this.#nextWorkAt;
    if (isDue) lanes.lookAgain();
    if (isDue || lanes.releases !== this.#releases) {
      this.#releases = lanes.releases;
      const at = await store.frontier.nextWorkAt(runId);
      // Work that is due and was not leased is in a lane already, or waits for room.
      this.#nextWorkAt = at !== null && isDue && at <= now ? now + SECOND : at;
    }

    const isLull = lanes.open.size === 0 || awakeMs - this.#lullAt >= MINUTE;
    if (!isLull || log.tally.visited === this.#visited) return;
    this.#visited = log.tally.visited;
    this.#lullAt = awakeMs;
    await store.frontier.closeBaselines();
    this.onLull();
  }

  waitingFor(): string {
    const ms = (this.#nextWorkAt ?? Number.POSITIVE_INFINITY) - this.context.clock.now();
    if (ms > 100 * 365 * 24 * 60 * MINUTE) return "a new seed or a requeue, since nothing will fall due";
    return `the next visit, in ${formatDuration(Math.max(SECOND, Math.ceil(ms / SECOND) * SECOND))}`;
  }
}
