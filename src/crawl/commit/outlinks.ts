import { ownMarks } from "../../model/link-marks.js";
import { dropParameters } from "../../parse/url.js";
import { bucketOf } from "../../policy/schedule.js";
import type { Rules } from "../../rules.js";
import type { Found } from "../../store/batch.js";
import type { SeenCache } from "./seen-cache.js";

export type Route = Pick<Found, "depth" | "foundOn" | "hops" | "doubtful" | "marks">;

/** Gathers the URLs seen in one batch, each once and by its best route. */
export class Outlinks {
  readonly #seen = new Map<string, Route>();
  readonly #roots = new Set<string>();

  constructor(
    private readonly cache: SeenCache,
    private readonly dropParams: readonly string[],
  ) {}

  /** Gives the URL's id if this link can change nothing, and else the URL, which the batch will hold. */
  add(link: string, route: Route): number | string {
    const url = dropParameters(link, this.dropParams);
    const known = this.cache.get(url);
    if (known && known.depth <= route.depth && (known.settled || route.doubtful) && (known.marks & ~route.marks) === 0)
      return known.id;
    const other = this.#seen.get(url);
    if (!other) this.#seen.set(url, route);
    else if (
      route.depth < other.depth ||
      route.hops > other.hops ||
      (other.doubtful && !route.doubtful) ||
      other.marks & ~route.marks
    ) {
      const best = route.depth < other.depth ? route : other;
      this.#seen.set(url, {
        ...best,
        hops: Math.max(route.hops, other.hops),
        doubtful: route.doubtful && other.doubtful,
        marks: route.marks & other.marks,
      });
    }
    return url;
  }

  /**
   * The target of a redirect, without dropped parameters. They are kept if the redirect only changes those, since the
   * site then insists on them.
   */
  targetOf(from: string, to: string): string {
    const plain = dropParameters(to, this.dropParams);
    return plain === dropParameters(from, this.dropParams) ? to : plain;
  }

  /** `url` is what `targetOf` gave. One that has kept its parameter goes to the store, which may have set it aside. */
  addTarget(url: string, route: Route): void {
    if (url === dropParameters(url, this.dropParams)) this.add(url, route);
    else this.#seen.set(url, route);
  }

  /** The target of a seed's redirect, which passes scope and patterns as the seed does. */
  addRoot(url: string, route: Route): void {
    this.#seen.set(url, route);
    this.#roots.add(url);
  }

  async admit(rules: Rules): Promise<Found[]> {
    const hostSeedsOf = await rules.hostSeedsFor(this.#seen.keys());
    return Array.from(this.#seen, ([url, { depth, foundOn, hops, doubtful, marks }]) => {
      const hostSeeds = hostSeedsOf(url);
      const isRoot = this.#roots.has(url);
      const refusal = rules.scope.skipFor(url, depth, hostSeeds, ownMarks(marks));
      const skip = isRoot && refusal !== "too-long" ? null : refusal;
      const rule = skip === null ? bucketOf(rules.recrawl.scheduleFor(url, isRoot, hostSeeds)) : "";
      return { url, depth, foundOn, hops, doubtful, marks, skip, rule };
    });
  }
}
