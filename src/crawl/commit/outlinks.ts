import { bucketOf } from "../../policy/schedule.js";
import type { Rules } from "../../rules.js";
import type { Found } from "../../store/batch.js";
import type { SeenCache } from "./seen-cache.js";

export type Outlink = Pick<Found, "depth" | "foundOn" | "hops" | "doubtful">;

/** Gathers the URLs seen in one batch, each once and by its best route. */
export class Outlinks {
  readonly #seen = new Map<string, Outlink>();
  readonly #roots = new Set<string>();

  constructor(private readonly recent: SeenCache) {}

  /** Gives the URL's id if this sighting can change nothing, and else the URL, which the batch will hold. */
  add(url: string, outlink: Outlink): number | string {
    const known = this.recent.get(url);
    if (known && known.depth <= outlink.depth && (known.settled || outlink.doubtful)) return known.id;
    const other = this.#seen.get(url);
    if (!other) this.#seen.set(url, outlink);
    else if (outlink.depth < other.depth || outlink.hops > other.hops || (other.doubtful && !outlink.doubtful)) {
      const best = outlink.depth < other.depth ? outlink : other;
      this.#seen.set(url, {
        ...best,
        hops: Math.max(outlink.hops, other.hops),
        doubtful: outlink.doubtful && other.doubtful,
      });
    }
    return url;
  }

  /** The target of a seed's redirect, which passes scope and patterns as the seed does. */
  addRoot(url: string, outlink: Outlink): void {
    this.#seen.set(url, outlink);
    this.#roots.add(url);
  }

  async admit(rules: Rules): Promise<Found[]> {
    const hostSeedsOf = await rules.hostSeedsFor(this.#seen.keys());
    return Array.from(this.#seen, ([url, { depth, foundOn, hops, doubtful }]) => {
      const hostSeeds = hostSeedsOf(url);
      const isRoot = this.#roots.has(url);
      const refusal = rules.scope.skipFor(url, depth, hostSeeds);
      const skip = isRoot && refusal !== "too-long" ? null : refusal;
      const rule = skip === null ? bucketOf(rules.recrawl.scheduleFor(url, isRoot, hostSeeds)) : "";
      return { url, depth, foundOn, hops, doubtful, skip, rule };
    });
  }
}
