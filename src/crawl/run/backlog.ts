import type { Workload } from "../../policy/forecast/time-left.js";
import type { Outside } from "../../store/pages.js";
import type { Store } from "../../store/store.js";
import type { CurrentRules } from "../active-rules.js";
import type { Frontier } from "../frontier/frontier.js";
import type { OpenOrigin } from "../frontier/open-origin.js";
import type { Stats } from "./stats.js";

export interface BacklogParts {
  store: Pick<Store, "pages">;
  active: Pick<CurrentRules, "runId" | "timetable">;
  frontier: Pick<Frontier, "standing">;
  stats: Pick<Stats, "counted" | "left">;
}

const NONE_OUTSIDE: Outside = { left: [], largest: [] };

/** The pages that are queued or due, by origin: as the store last counted them, less those that were done since. */
export class Backlog {
  /** Null before the first count. */
  #due: Map<number, number> | null = null;
  /** For each origin that was open at the count, its backlog then and all that it had done before. */
  #open = new WeakMap<OpenOrigin, number>();
  #largest: Outside["largest"] = [];
  /** The pages of origins that the run has given up. */
  #leftBehind = 0;
  #total = 0;

  constructor(private readonly parts: BacklogParts) {}

  /** The backlog has grown by a quarter since it was counted, and needs a new count. That cannot happen very often. */
  get isOutgrown(): boolean {
    return this.#due !== null && this.parts.stats.left > 1.25 * this.#total;
  }

  /** It reads an index entry for each page that is due. */
  async count(): Promise<void> {
    const { store, active, frontier, stats } = this.parts;
    const { origins, isCrowded } = frontier.standing;
    const timetable = active.timetable();
    const due = await store.pages.due(timetable, false);
    const queued = await store.pages.queuedOn(origins.map(({ id }) => id));
    const { left, largest } = isCrowded ? await store.pages.outside(active.runId, timetable.now) : NONE_OUTSIDE;
    stats.counted([...due.values()].reduce((sum, pages) => sum + pages, await store.pages.queued()));
    this.#total = stats.left;
    this.#due = due;
    this.#open = new WeakMap(
      origins.map((origin, n) => [origin, this.#on(origin.id, queued[n] ?? 0) + doneBy(origin)]),
    );
    this.#largest = largest;
    this.#leftBehind = left.reduce((sum, origin) => sum + this.#on(origin.id, origin.queued), 0);
  }

  /** This worker's part: its open origins, and its share of any that wait outside. Null before the first count. */
  work(workers: number): Pick<Workload, "hosts" | "pages"> | null {
    if (this.#due === null) return null;
    const { stats, frontier } = this.parts;
    const { standing } = frontier;
    const hosts = standing.loads((origin) => {
      const pages = this.#open.get(origin) ?? this.#on(origin.id, origin.lease.queued);
      return Math.max(origin.queue.paid, pages - doneBy(origin));
    });
    const held = hosts.reduce((sum, { pages }) => sum + pages, 0);
    if (!standing.isCrowded) return { hosts, pages: held };

    const open = new Set(standing.origins.map(({ id }) => id));
    let wanted = stats.left - this.#leftBehind;
    for (const { id, host, priority, queued } of this.#largest) {
      const pages = this.#on(id, queued);
      const load = standing.loadOutside(host, priority, pages);
      // What is over the host's own budget will not be visited.
      wanted -= pages - load.pages;
      if (!open.has(id)) hosts.push(load);
    }
    return { hosts, pages: Math.max(held, wanted / workers) };
  }

  #on(originId: number, queued: number): number {
    return queued + (this.#due?.get(originId) ?? 0);
  }
}

/** The pages that it has stored under this lease. */
function doneBy({ pagesStarted, queue }: OpenOrigin): number {
  return pagesStarted - queue.paid;
}
