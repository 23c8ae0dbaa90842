import type { Fetcher, FetchRequest, FetchResult } from "../model/fetcher.js";
import type { Settings } from "../model/settings.js";
import { splitUrl } from "../parse/url.js";
import { redirectOf } from "../policy/outcome.js";
import { Rules } from "../rules.js";
import type { Store } from "../store/store.js";
import type { UrlRecord } from "../store/urls.js";
import type { Exclusions } from "./exclusions.js";

/** The one failure that says that nothing was sent, and that a crawl holds against no host. */
const WITHHELD: FetchResult = { kind: "failure", code: "private-address", message: "it is no part of this check" };

/** Which origins are the site's. The seed's redirect may add one while the crawl runs. */
export class SiteOrigins {
  readonly #own = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {}

  async has(url: string): Promise<boolean> {
    const { origin } = splitUrl(url);
    if (this.#own.has(origin)) return true;
    const rules = new Rules(this.store, this.settings);
    if (rules.scope.coversOrigin(url, (await rules.hostSeedsFor([url]))(url))) this.#own.add(origin);
    return this.#own.has(origin);
  }
}

/**
 * A crawl asks every asset for its status, wherever it is and whatever `--exclude` says. A check must not, so this holds
 * those requests back. What a sign-in or a rendered page asks of other hosts passes.
 */
export function siteFetcher(network: Fetcher, store: Store, settings: Settings, exclusions: Exclusions): Fetcher {
  const origins = new SiteOrigins(store, settings);
  /** Where the site's own robots.txt has been redirected to. */
  const robotsHops = new Set<string>();
  const isWithheld = async ({ url, sendOnce }: FetchRequest): Promise<boolean> => {
    if (!sendOnce || robotsHops.has(url)) return false;
    if (isRobots(url)) return !(await origins.has(url));
    if (!exclusions.excludes(url) && (await origins.has(url))) return false;
    return (await store.urls.url(url))?.isChecked === true;
  };
  return {
    async fetch(request, signal) {
      const { url } = request;
      if (await isWithheld(request)) return WITHHELD;
      const { "if-none-match": etag, "if-modified-since": date, ...headers } = request.headers;
      // A sitemap that answers 304 would not tell us what it lists now.
      const isListing = (etag ?? date) !== undefined && isSitemap(await store.urls.url(url));
      const result = await network.fetch(isListing ? { ...request, headers } : request, signal);
      const next = isRobots(url) || robotsHops.has(url) ? redirectOf(result, url) : null;
      if (next !== null) robotsHops.add(next);
      return result;
    },
  };
}

/** A seed that has proved to be one keeps its role, but has no state. */
export function isSitemap(record: UrlRecord | null): boolean {
  return record !== null && (record.role === "listing" || (record.isSeed && record.state === null));
}

function isRobots(url: string): boolean {
  return splitUrl(url).target === "/robots.txt";
}
