import type { Budget } from "../../policy/budget.js";
import type { OpenOrigin } from "./open-origin.js";

/** Keeps `--max-pages` for the known backlog of higher priorities, which may have to wait for their hosts. */
export class PageReserve {
  /** For each origin: its pages queued or due when they were last counted, and how many are kept for it now. */
  readonly #origins = new Map<OpenOrigin, { backlog: number; kept: number }>();
  readonly #keptByPriority = new Map<number, number>();

  constructor(private readonly budget: Budget) {}

  /** Origins below this priority may not spend the budget. */
  get payingPriority(): number {
    let kept = 0;
    for (const [priority, pages] of [...this.#keptByPriority].sort(([a], [b]) => b - a)) {
      kept += pages;
      if (kept >= this.budget.pagesLeft) return priority;
    }
    return Number.NEGATIVE_INFINITY;
  }

  /** `backlog` includes the pages in hand. */
  setBacklog(origin: OpenOrigin, backlog: number): void {
    this.#origins.set(origin, { backlog, kept: this.#origins.get(origin)?.kept ?? 0 });
    this.update(origin);
  }

  update(origin: OpenOrigin): void {
    const entry = this.#origins.get(origin);
    if (!entry) return;
    const { queue, host, limits, priority } = origin;
    const hasWork = queue.nextFresh !== undefined || queue.supply !== "exhausted";
    const wanted = Math.min(entry.backlog - queue.paid, this.budget.hostPagesLeft(host.name, limits));
    const kept = hasWork && !origin.health.isDown && !origin.isLeaving ? Math.max(0, wanted) : 0;
    const total = (this.#keptByPriority.get(priority) ?? 0) + kept - entry.kept;
    if (total > 0) this.#keptByPriority.set(priority, total);
    else this.#keptByPriority.delete(priority);
    entry.kept = kept;
  }

  remove(origin: OpenOrigin): void {
    this.setBacklog(origin, 0);
    this.#origins.delete(origin);
  }
}
