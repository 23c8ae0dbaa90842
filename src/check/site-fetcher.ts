import type { Fetcher, FetchRequest, FetchResult } from "../model/fetcher.js";
import type { Settings } from "../model/settings.js";
import { headerValue } from "../parse/http/headers.js";
import { declaredType, isHtml } from "../parse/http/media-type.js";
import { splitUrl } from "../parse/url.js";
import { isSuccess, redirectOf } from "../policy/outcome.js";
import { Rules } from "../rules.js";
import type { Store } from "../store/store.js";
import type { UrlRecord } from "../store/urls.js";
import type { Exclusions } from "./exclusions.js";

// What the crawl gets in place of a request that is held back. A failure would be taken for an outage, or a broken link.
const NOTHING: FetchResult = { kind: "response", status: 204, headers: {}, body: null };
const FORBIDS_ALL: FetchResult = {
  kind: "response",
  status: 200,
  headers: { "content-type": "text/plain" },
  body: Buffer.from("User-agent: *\nDisallow: /\n"),
};

const ASSET_NAME = /^[^?]*\.(?:css|m?js|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|mp[34]|webm|ogg)(?:$|\?)/i;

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

/** What answers have said that a crawl does not store, by the URL that was asked. */
export class Overheard {
  /** Redirects whose Location has a fragment. */
  readonly setsFragment = new Set<string>();
  /** Names of assets that were answered with HTML, as a server does that gives one page for all that it lacks. */
  readonly standIns = new Set<string>();

  note(url: string, result: FetchResult): void {
    if (result.kind !== "response") return;
    if (headerValue(result.headers, "location")?.includes("#")) this.setsFragment.add(url);
    if (isSuccess(result.status) && ASSET_NAME.test(splitUrl(url).target) && isHtml(declaredType(result.headers)))
      this.standIns.add(url);
  }
}

/**
 * A crawl asks every asset for its status, wherever it is and whatever `--exclude` says. A check must not, so this holds
 * those requests back. What a sign-in or a rendered page asks of other hosts passes.
 */
export function siteFetcher(
  network: Fetcher,
  store: Store,
  settings: Settings,
  exclusions: Exclusions,
  overheard: Overheard,
): Fetcher {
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
      if (await isWithheld(request)) return isRobots(url) ? FORBIDS_ALL : NOTHING;
      const { "if-none-match": etag, "if-modified-since": date, ...headers } = request.headers;
      // A sitemap that answers 304 would not tell us what it lists now.
      const isListing = (etag ?? date) !== undefined && isSitemap(await store.urls.url(url));
      const result = await network.fetch(isListing ? { ...request, headers } : request, signal);
      overheard.note(url, result);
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
