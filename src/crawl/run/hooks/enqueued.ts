import { inspect } from "node:util";
import { UsageError } from "../../../model/errors.js";
import type { CrawledPage } from "../../../model/hooks.js";
import { LIMITS } from "../../../model/limits.js";
import { Routes } from "../../../parse/routes.js";
import { withCommas } from "../../../parse/units.js";
import { normalizeUrl } from "../../../parse/url.js";

/** Gathers what one call of `onPage` gives to `page.enqueue`. */
export class Enqueued {
  readonly #given: string[] = [];
  #isClosed = false;

  constructor(private readonly pageUrl: string) {}

  /** It throws for a mistake in the program only. Text may be the site's, which must not be able to stop the crawl. */
  add(urls: unknown): void {
    if (this.#isClosed) {
      throw new UsageError(
        `page.enqueue was called after onPage had finished with ${this.pageUrl}. Await the work that calls it.`,
      );
    }
    for (const url of isList(urls) ? urls : [urls]) {
      if (url === null || url === undefined) continue;
      if (typeof url !== "string" && !(url instanceof URL)) {
        const what = inspect(url, { depth: -1, breakLength: Number.POSITIVE_INFINITY });
        throw new UsageError(`page.enqueue takes URLs, and was given ${what} for ${this.pageUrl}.`);
      }
      if (this.#given.push(String(url)) > LIMITS.linksPerPage) return;
    }
  }

  /** What is added from now on could not commit with the page. */
  close(): void {
    this.#isClosed = true;
  }

  /** Resolves them as links of the page. `problem` tells of what is left out. */
  resolve(page: CrawledPage, render: readonly string[]): { urls: string[]; problem: string | null } {
    const given = this.#given.slice(0, LIMITS.linksPerPage);
    const base = given.every((url) => URL.canParse(url)) ? this.pageUrl : this.#baseOf(page);
    const routes = new Routes(render);
    const urls = given.map((url) => routes.normalize(url, base));
    const bad = given[urls.indexOf(null)];
    let leftOut = bad === undefined ? null : `${JSON.stringify(bad.slice(0, 100))}, which is no http or https URL`;
    if (this.#given.length > given.length) leftOut = `all but the first ${withCommas(given.length)} URLs`;
    return {
      urls: [...new Set(urls.filter((url) => url !== null))],
      problem: leftOut && `on ${this.pageUrl}, page.enqueue left out ${leftOut}`,
    };
  }

  #baseOf(page: CrawledPage): string {
    const element = /<base\s/i.test(page.body ?? "") ? page.document.querySelector("base[href]") : null;
    return normalizeUrl(element?.getAttribute("href") ?? "", this.pageUrl) ?? this.pageUrl;
  }
}

function isList(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}
