import type { Leases, LeaseParts } from "./leases.js";
import type { OpenOrigin, OriginParts } from "./open-origin.js";

/** Keeps `--max-pages` for the known backlog of higher priorities, which may have to wait for their hosts. */
export class PageReserve {
  /** For each origin: its pages queued or due when they were last counted, and how many are kept for it now. */
  readonly #origins = new Map<OpenOrigin, { backlog: number; kept: number }>();
  readonly #keptByPriority = new Map<number, number>();

  constructor(private readonly parts: Pick<LeaseParts, "store"> & Pick<OriginParts, "active" | "budget">) {}

  /** Origins below this priority may not spend the budget. */
  get payingPriority(): number {
    let kept = 0;
    for (const [priority, pages] of [...this.#keptByPriority].sort(([a], [b]) => b - a)) {
      kept += pages;
      if (kept >= this.parts.budget.pagesLeft) return priority;
    }
    return Number.NEGATIVE_INFINITY;
  }

  /** Counts the backlog of those of these origins that pages may have to be kept for. */
  async count(origins: Iterable<OpenOrigin>, leases: Pick<Leases, "lowestPriority">): Promise<void> {
    const { store, budget, active } = this.parts;
    if (!Number.isFinite(budget.pagesLeft)) return;
    const { lowestPriority } = leases;
    for (const origin of origins) {
      if (origin.priority <= lowestPriority) continue;
      const limit = budget.pagesLeft + origin.queue.inHand.size;
      this.#setBacklog(origin, await store.frontier.backlog(origin.id, active.timetable(), limit));
    }
  }

  update(origin: OpenOrigin): void {
    const entry = this.#origins.get(origin);
    if (!entry) return;
    const { queue, host, limits, priority } = origin;
    const hasWork = queue.nextFresh !== undefined || queue.supply !== "exhausted";
    const wanted = Math.min(entry.backlog - queue.paid, this.parts.budget.hostPagesLeft(host.name, limits));
    const kept = hasWork && !origin.health.isDown && !origin.isLeaving ? Math.max(0, wanted) : 0;
    const total = (this.#keptByPriority.get(priority) ?? 0) + kept - entry.kept;
    if (total > 0) this.#keptByPriority.set(priority, total);
    else this.#keptByPriority.delete(priority);
    entry.kept = kept;
  }

  remove(origin: OpenOrigin): void {
    this.#setBacklog(origin, 0);
    this.#origins.delete(origin);
  }

  /** `backlog` includes the pages in hand. */
  #setBacklog(origin: OpenOrigin, backlog: number): void {
    this.#origins.set(origin, { backlog, kept: this.#origins.get(origin)?.kept ?? 0 });
    this.update(origin);
  }
}
