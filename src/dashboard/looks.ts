import type { Crawler, Look } from "../index.js";
import { MINUTE } from "../parse/units.js";

/** Whoever comes back sooner, or reloads, is still at the same look. */
const AWAY_MS = 30 * MINUTE;

/** Knows which changes are news. A look lasts from the dashboard's start, or from someone's return, until they leave. */
export class Looks {
  #previous: Look | null = null;
  #presentAt = Number.NEGATIVE_INFINITY;

  /** `now` has to go on while the machine sleeps. */
  constructor(
    private readonly crawler: Pick<Crawler, "lastLook" | "look">,
    private readonly now: () => number = Date.now,
  ) {}

  /**
   * Where the look before this one ended. Each call shows that someone is at the dashboard, and so prolongs this look.
   */
  async previous(): Promise<Look | null> {
    if (this.now() - this.#presentAt > AWAY_MS) this.#previous = await this.crawler.lastLook();
    this.#presentAt = this.now();
    return this.#previous;
  }

  /** What has been seen is no news at the next look or, with `endsLook`, from now on. */
  async see(changeId: number, endsLook: boolean): Promise<void> {
    await this.previous();
    const look = await this.crawler.look(changeId);
    if (endsLook) this.#previous = look;
  }
}
