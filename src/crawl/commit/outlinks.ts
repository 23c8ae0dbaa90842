import type { Rules } from "../../rules.js";
import type { Found } from "../../store/batch.js";
import type { RecentUrls } from "./seen-cache.js";

export type Sighting = Pick<Found, "depth" | "foundOn" | "hops" | "doubtful">;

/** Gathers the URLs seen in one batch, each once and by its best route. */
export class Sightings {
  readonly #seen = new Map<string, Sighting>();
  readonly #roots = new Set<string>();

  constructor(private readonly recent: RecentUrls) {}

  /** Gives the URL's id if this sighting can change nothing, and else the URL, which the batch will hold. */
  add(url: string, sighting: Sighting): number | string {
    const known = this.recent.get(url);
    if (known && known.depth <= sighting.depth && (known.settled || sighting.doubtful)) return known.id;
    const other = this.#seen.get(url);
    if (!other) this.#seen.set(url, sighting);
    else if (sighting.depth < other.depth || sighting.hops > other.hops || (other.doubtful && !sighting.doubtful)) {
      const best = sighting.depth < other.depth ? sighting : other;
      this.#seen.set(url, {
        ...best,
        hops: Math.max(sighting.hops, other.hops),
        doubtful: sighting.doubtful && other.doubtful,
      });
    }
    return url;
  }

  /** The target of a seed's redirect, which passes scope and patterns as the seed does. */
  addRoot(url: string, sighting: Sighting): void {
    this.#seen.set(url, sighting);
    this.#roots.add(url);
  }

  async admit(rules: Rules): Promise<Found[]> {
    const standingOf = await rules.standings(this.#seen.keys());
    return Array.from(this.#seen, ([url, { depth, foundOn, hops, doubtful }]) => {
      const standing = standingOf(url);
      const isRoot = this.#roots.has(url);
      const refusal = rules.scope.skipFor(url, depth, standing);
      const skip = isRoot && refusal !== "too-long" ? null : refusal;
      const rule = skip === null ? rules.recrawl.ruleFor(url, isRoot, standing) : "";
      return { url, depth, foundOn, hops, doubtful, skip, rule };
    });
  }
}
