import type { PageRequest } from "../../fetch/browser/render-job.js";
import type { FetchRequest, FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import { declaredType } from "../../parse/http/media-type.js";
import { splitUrl } from "../../parse/url.js";
import { actionInRequest } from "../../policy/actions/requests.js";
import { redirectOf } from "../../policy/outcome.js";
import type { CurrentRules } from "../active-rules.js";
import type { Origin } from "../origin.js";
import type { Downloader } from "./downloader.js";

/** What the browser says of itself, and what it could not honour through us. */
const NOT_FORWARDED = /^(?:host|cookie|user-agent|accept-encoding|content-length|connection|range|if-.*|sec-ch-.*)$/;
/** The start of one of these makes sense without the rest. */
const STREAM = /^(?:text\/event-stream|application\/(?:x-ndjson|ndjson|jsonl|json-seq|stream\+json))$/;

export interface PageRequestParts {
  active: Pick<CurrentRules, "rules">;
  downloader: Pick<Downloader, "download">;
}

export function isStream(headers: Headers | undefined): boolean {
  return headers !== undefined && STREAM.test(declaredType(headers) ?? "");
}

/**
 * Makes a request of a rendered page under the crawl's rules, or gives null to refuse it. Redirects are followed here,
 * since the browser would not ask us about the next hop.
 */
export async function servePageRequest(
  page: Origin,
  request: PageRequest,
  { active: { rules }, downloader }: PageRequestParts,
  onAction: () => void,
): Promise<FetchResult | null> {
  const cut = new AbortController();
  const bodyLimit: FetchRequest["bodyLimit"] = (_, headers) => {
    if (isStream(headers)) request.cut.addEventListener("abort", () => cut.abort());
    return Math.max(rules.settings.maxBodyBytes, LIMITS.sitemapBytes);
  };
  let { url, method, body } = request;
  for (let hops = 0; hops <= LIMITS.redirectHops && /^https?:/.test(url); hops++) {
    const { origin, target } = splitUrl(url);
    if (origin === page.url && page.robotsRules?.blockedBy(target)) return null;
    if (actionInRequest({ url, method, body }, rules.settings.hasCredentials) !== null && !rules.scope.isContent(url)) {
      onAction();
      return null;
    }
    const hostSeeds = (await rules.hostSeedsFor([url]))(url);
    // A script's own credentials are for the origin that it sent them to.
    const isElsewhere = !request.url.startsWith(`${origin}/`);
    const headers = Object.fromEntries(
      Object.entries(request.headers).filter(
        ([name]) => !NOT_FORWARDED.test(name) && !(isElsewhere && name === "authorization"),
      ),
    );
    // It is part of its page's visit, and takes no turn of its own.
    const own = { origin: page, url, hostSeeds, turn: null, bodyLimit, method, headers, body: body ?? undefined };
    const result = (await downloader.download({ ...own, signal: request.signal, cut: cut.signal }))?.result ?? null;
    const next = result && redirectOf(result, url);
    if (!next) return result;
    if (result.status !== 307 && result.status !== 308) [method, body] = ["GET", null];
    url = next;
  }
  return null;
}
