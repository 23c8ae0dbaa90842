import { once } from "node:events";
import type { Browser } from "../../fetch/browser/browser.js";
import { nameOfRequest, type RenderedPage } from "../../fetch/browser/render-job.js";
import type { FetchFailure, FetchResponse, FetchResult } from "../../model/fetcher.js";
import type { PageClaim } from "../../model/work.js";
import { headerValue } from "../../parse/http/headers.js";
import { declaredType, isHtml, sniffType } from "../../parse/http/media-type.js";
import { Routes } from "../../parse/routes.js";
import { escapeHeaderBytes, normalizeUrl, routeIn, withoutRoute } from "../../parse/url.js";
import { readPageNotes } from "../../policy/change/notes.js";
import { troubleOf } from "../../policy/failure.js";
import { errorOf, isSuccess } from "../../policy/outcome.js";
import { namesSignIn } from "../../policy/walls/sign-in.js";
import type { Rules } from "../../rules.js";
import type { Origin } from "../origin.js";
import type { Stopwatch } from "../stopwatch.js";
import { isStream, type PageRequestParts, servePageRequest } from "./page-request.js";
import { type ComparedPage, failed, type ReadPage } from "./page-state.js";

export interface RenderParts extends PageRequestParts {
  stopwatch: Pick<Stopwatch, "read">;
  browser: Pick<Browser, "render">;
}

/** A page as its scripts have left it. */
export interface Rendered extends Pick<RenderedPage, "needs" | "unmet" | "unanswered"> {
  kind: "rendered";
  response: FetchResponse;
  /** The requests of its scripts that were held back as actions. */
  actions: number;
  /** It has set a cookie and asked to be loaded again with it. */
  wantsReload: boolean;
}

/** Gives null if the result is no page for a browser. All that the browser asks for obeys the crawl's rules. */
export async function render(
  origin: Origin,
  { url, previous }: PageClaim,
  result: FetchResult,
  parts: RenderParts,
): Promise<Rendered | FetchFailure | null> {
  if (result.kind !== "response" || !isSuccess(result.status) || !result.body) return null;
  if (!isHtml(declaredType(result.headers) ?? sniffType(result.body))) return null;
  const { userAgent, waitFor } = parts.active.rules.settings;
  const outages: string[] = [];
  let actions = 0;
  const rendering = await parts.browser.render({
    url,
    response: result,
    userAgent,
    cookies: origin.cookies,
    waitFor,
    needs: readPageNotes(previous?.notes).needs ?? [],
    timeoutMs: origin.limits.timeoutMs,
    delayMs: Math.max(origin.limits.delayMs, origin.robotsRules?.crawlDelayMs ?? 0),
    async serve(request) {
      const askedAt = parts.stopwatch.read();
      const answer = await servePageRequest(origin, request, parts, () => actions++);
      const isOwn = request.url.startsWith(`${origin.url}/`);
      const isLive = request.headers.accept === "text/event-stream" || isStream(answer?.headers);
      // A long poll that the page has stopped waiting for may yet run out of time while the page is scrolled.
      const isLate =
        answer?.kind === "failure" &&
        answer.code === "timeout" &&
        parts.stopwatch.read() - askedAt >= origin.limits.timeoutMs;
      if (answer && isOwn && !isLive && !isLate && troubleOf(answer) !== null)
        outages.push(`${nameOfRequest(request.url)} gave ${errorOf(answer)}`);
      // Like one that is open, it gets no answer at all.
      if (isLate && !request.signal.aborted) await once(request.signal, "abort");
      return answer?.kind === "response" ? answer : null;
    },
    isSpoiled: () => outages.length > 0,
    now: () => parts.stopwatch.read(),
  });
  if (outages[0]) return incomplete(outages[0]);
  if ("failure" in rendering) return { kind: "failure", code: rendering.failure, message: rendering.message };
  const { html, sentTo, hasSetCookies, needs, unmet, unanswered } = rendering;
  const refresh = sentTo === null ? result.headers.refresh : `0; url=${sentTo}`;
  const headers = { ...result.headers, refresh, "content-type": "text/html; charset=utf-8" };
  const wantsReload = hasSetCookies && sentTo !== null && normalizeUrl(sentTo) === withoutRoute(url);
  const response = { ...result, headers, body: Buffer.from(html) };
  return { kind: "rendered", response, actions, wantsReload, needs, unmet, unanswered };
}

/** What a page shows without its own site's scripts or data would be taken for a change. */
export function incomplete(since: string): FetchFailure {
  return { kind: "failure", code: "reset", message: `the page is incomplete, since ${since}` };
}

/** A page that lacks what `--wait-for` names has failed, unless it is a wall or gone, which says more. */
export function judgeRendered(page: ComparedPage, { unmet, needs }: Rendered): ComparedPage {
  if (page.outcome.kind !== "content") return page;
  if (unmet !== null && !page.isSignInForm)
    return {
      ...failed(page, { kind: "require-selector", message: `wait-for: ${unmet}` }),
      difference: null,
      standIn: undefined,
    };
  return page.standIn ? page : { ...page, notes: { ...page.notes, needs: needs.length > 0 ? needs : undefined } };
}

/** A redirect leads to the route that it names, or else takes the page's own along (RFC 9110, section 10.2.2). */
export function withRedirectedRoute(page: ReadPage, { headers = {} }: FetchResult, { settings }: Rules): ReadPage {
  const { outcome, claim } = page;
  if (outcome.kind !== "redirect" || outcome.to === null || settings.render.length === 0) return page;
  const location = escapeHeaderBytes(headerValue(headers, "location") ?? "");
  // A sign-in page is the same page, whichever route has led to it.
  const route = namesSignIn(outcome.to) ? "" : routeIn(location.includes("#") ? location : claim.url);
  return { ...page, outcome: { ...outcome, to: new Routes(settings.render).pageOf(outcome.to + route) } };
}
