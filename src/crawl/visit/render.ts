import type { Browser, PageRequest } from "../../fetch/browser/browser.js";
import type { FetchResponse, FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import { declaredType, isHtml, sniffType } from "../../parse/http/media-type.js";
import { splitUrl } from "../../parse/url.js";
import { actionInRequest } from "../../policy/actions/requests.js";
import { troubleOf } from "../../policy/failure.js";
import { errorOf, isSuccess, redirectOf } from "../../policy/outcome.js";
import type { CurrentRules } from "../active-rules.js";
import type { Origin } from "../origin.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Downloader } from "./downloader.js";

/** What the browser says of itself, and what it could not honour through us. */
const NOT_FORWARDED = /^(?:host|cookie|user-agent|accept-encoding|content-length|connection|range|if-.*|sec-ch-.*)$/;

export interface RenderParts {
  active: Pick<CurrentRules, "rules">;
  stopwatch: Pick<Stopwatch, "read">;
  browser: Pick<Browser, "render">;
  downloader: Pick<Downloader, "download">;
}

/**
 * Gives a response as its scripts leave it, and any other result as it is.
 * All that the browser asks for goes through the crawl's own fetcher, and so obeys its rules.
 */
export async function render(
  origin: Origin,
  url: string,
  result: FetchResult,
  parts: RenderParts,
  onAction: () => void,
): Promise<FetchResult> {
  if (result.kind !== "response" || !isSuccess(result.status) || !result.body) return result;
  if (!isHtml(declaredType(result.headers) ?? sniffType(result.body))) return result;
  const { browser, stopwatch, active } = parts;
  const outages: string[] = [];
  const rendering = await browser.render({
    url,
    response: result,
    userAgent: active.rules.settings.userAgent,
    async serve(request) {
      const answer = await serve(origin, request, parts, onAction);
      const isOwn = request.url.startsWith(`${origin.url}/`);
      if (answer && isOwn && troubleOf(answer) !== null) outages.push(`${request.url} gave ${errorOf(answer)}`);
      return answer?.kind === "response" ? answer : null;
    },
    startClock() {
      const deadline = stopwatch.read() + origin.limits.timeoutMs;
      return () => stopwatch.read() >= deadline;
    },
  });
  if ("failure" in rendering) return { kind: "failure", code: rendering.failure, message: rendering.message };
  // What it shows without its own site's scripts or data would be taken for a change.
  if (outages[0]) return { kind: "failure", code: "reset", message: `the page is incomplete, since ${outages[0]}` };
  const refresh = rendering.sentTo === null ? result.headers.refresh : `0; url=${rendering.sentTo}`;
  const headers = { ...result.headers, refresh, "content-type": "text/html; charset=utf-8" };
  return { ...result, headers, body: Buffer.from(rendering.html) } satisfies FetchResponse;
}

/** Redirects are followed here, since the browser would not ask us about the next hop. */
async function serve(
  page: Origin,
  request: PageRequest,
  { active: { rules }, downloader }: RenderParts,
  onAction: () => void,
): Promise<FetchResult | null> {
  const bodyLimit = (): number => Math.max(rules.settings.maxBodyBytes, LIMITS.sitemapBytes);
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
    const result = (await downloader.download(own))?.result ?? null;
    const next = result && redirectOf(result, url);
    if (!next) return result;
    if (result.status !== 307 && result.status !== 308) [method, body] = ["GET", null];
    url = next;
  }
  return null;
}
