import pLimit from "p-limit";
import type { Hooks } from "../../../model/hooks.js";
import { dropParameters } from "../../../parse/url.js";
import { movesSeed } from "../../../policy/visit.js";
import type { Store } from "../../../store/store.js";
import type { CurrentRules } from "../../active-rules.js";
import type { FetchItem } from "../../fetch-item.js";
import type { Result } from "../../result.js";
import type { Concluded, Steered } from "../../visit/conclude.js";
import { Enqueued } from "./enqueued.js";
import { pageFor } from "./page.js";
import { fieldsIn, hasFieldsAmongOthers } from "./returned.js";

/** A mistake in a program is repeated for every page, and a few examples are enough to find it. */
const MOST_WARNINGS = 5;

export interface SteeringParts {
  hooks: Pick<Hooks, "onPage" | "follow" | "onWarning">;
  store: Pick<Store, "pages">;
  active: Pick<CurrentRules, "rules">;
  stopped: AbortSignal;
}

/**
 * Calls the program's `onPage` and `follow`, one call at a time, and no more once one has thrown. What they decide is
 * handed back, to commit with the page. Each method gives null if the run is ending, and the URL then stays due.
 */
export class Steering {
  readonly #inTurn = pLimit(1);
  #hasThrown = false;
  #warnings = 0;

  constructor(private readonly parts: SteeringParts) {}

  /** `onPage` comes first, so that `follow` can go by what it has seen. */
  page(visit: Concluded): Promise<Steered | null> {
    return this.#call(async () => {
      const handed = await this.#handOver(visit);
      const followed = await this.#followPage(visit, new Set(handed.enqueued));
      return followed && { ...handed, ...followed };
    });
  }

  /** Asks `follow` about the URLs in the results of a visit, but for those of a page, which `page` has asked about. */
  async results({ url: from }: FetchItem, results: readonly Result[]): Promise<Result[] | null> {
    const { follow, onPage } = this.parts.hooks;
    if (!follow) return [...results];
    const steered: Result[] = [];
    for (const result of results) {
      // These links come again with their page, and `onPage` has yet to see that.
      if (result.kind === "links" && onPage) continue;
      const urls = urlsIn(result);
      const refused = urls.length === 0 ? undefined : await this.#call(() => this.#refusedOf(urls, from));
      if (refused === null) return null;
      steered.push(refused ? { ...result, refused } : result);
    }
    return steered;
  }

  #call<Value>(work: () => Promise<Value | null>): Promise<Value | null> {
    return this.#inTurn(async () => {
      if (this.#hasThrown || this.parts.stopped.aborted) return null;
      try {
        return await work();
      } catch (error) {
        this.#hasThrown = true;
        throw error;
      }
    });
  }

  async #handOver(visit: Concluded): Promise<Pick<Steered, "enqueued" | "fields">> {
    const { hooks, store, active } = this.parts;
    const { onPage } = hooks;
    if (!onPage) return {};
    const { url } = visit.claim;
    const enqueued = new Enqueued(url);
    const handed = await pageFor(store, active.rules, visit, (urls) => enqueued.add(urls));
    let returned: unknown;
    try {
      returned = await onPage(handed.page);
    } finally {
      enqueued.close();
    }
    const { urls, problem } = enqueued.resolve(handed.page, active.rules.settings.render);
    if (problem !== null) this.#warn(problem);
    if (hasFieldsAmongOthers(returned, handed))
      this.#warn(`the fields that onPage returned for ${url} are not stored; return { fields } with no other key`);
    return { enqueued: urls, fields: fieldsIn(returned, handed) };
  }

  async #followPage(
    { claim, plan, extracted }: Concluded,
    enqueued: ReadonlySet<string>,
  ): Promise<Pick<Steered, "refused" | "accepted"> | null> {
    if (!this.parts.hooks.follow) return {};
    const { state, redirectTo } = plan.crawled;
    // A page that has not changed is not read, but the program may have changed its mind.
    const links = state === "ok" && !extracted ? await this.parts.store.pages.links(claim.id) : [];
    const stored = links.filter((url) => !enqueued.has(url));
    const isHop = redirectTo !== null && redirectTo !== claim.url && !movesSeed(claim, plan.crawled);
    const refused = await this.#refusedOf(isHop ? [redirectTo] : (extracted?.links ?? stored), claim.url);
    return refused && { refused, accepted: stored.filter((url) => !refused.has(url)) };
  }

  async #refusedOf(urls: readonly string[], from: string): Promise<Set<string> | null> {
    const { hooks, active, stopped } = this.parts;
    const { follow } = hooks;
    const { dropParams } = active.rules.settings;
    const refused = new Set<string>();
    for (const url of urls) {
      if (stopped.aborted) return null;
      if (!(await follow?.(dropParameters(url, dropParams), from))) refused.add(url);
    }
    return refused;
  }

  #warn(message: string): void {
    if (this.#warnings++ < MOST_WARNINGS) this.parts.hooks.onWarning?.(message);
  }
}

function urlsIn(result: Result): readonly string[] {
  if (result.kind === "sitemap") return result.entries.map(({ url }) => url);
  if (result.kind === "links") return result.found.links;
  return result.kind === "check" && result.claim.kind === "external" && result.redirectTo ? [result.redirectTo] : [];
}
