import { getEventListeners } from "node:events";
import type { PageRequest } from "../../fetch/browser/browser.js";
import type { Clock } from "../../model/clock.js";
import { messageOf } from "../../model/errors.js";
import type { Fetcher, FetchRequest, FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Validators } from "../../model/page.js";
import type { Settings } from "../../model/settings.js";
import { domainOf } from "../../parse/domain.js";
import { headerValues, retryAfterMs } from "../../parse/http/headers.js";
import { formatDuration } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { troubleOf } from "../../policy/failure.js";
import type { HostSeeds } from "../../policy/host-seeds.js";
import type { Lane } from "../frontier/origin-queue.js";
import type { Stopwatch } from "../run/stopwatch.js";

const ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
const WITHDRAWN: FetchResult = { kind: "failure", code: "connect", message: "the lease on its host was in doubt" };

export interface Ask extends Pick<FetchRequest, "url" | "bodyLimit" | "truncate"> {
  hostSeeds: HostSeeds;
  validators: Validators | null;
  /** It has failed before, and has growing pauses of its own. */
  isRepeat?: boolean;
  /** robots.txt is mostly a static file, whose speed says nothing of a site's pages. */
  isRobots?: boolean;
}

interface Aside extends PageRequest {
  hostSeeds: HostSeeds;
}

export interface Answer {
  result: FetchResult;
  /** The machine slept while it was on its way, so a failure proves nothing. */
  slept: boolean;
  /** How long the site asks us to stay away. */
  retryAfterMs: number | null;
}

interface Open {
  request: FetchRequest;
  deadline: number;
  end(result: FetchResult | null): void;
  timeoutMs: number;
}

/** The requests in flight. Each gets its headers and cookies, counts toward its host's pace, and has one deadline. */
export class Requests {
  readonly #open = new Set<Open>();
  /** A new signal costs a tenth of a request, so one that was never used is used again. */
  readonly #spare: AbortController[] = [];

  constructor(
    private readonly fetcher: Fetcher,
    private readonly clock: Clock,
    private readonly stopwatch: Stopwatch,
    private readonly holdsLeases: () => boolean,
  ) {}

  get size(): number {
    return this.#open.size;
  }

  /** Takes its place in the pace before it returns. Gives null if the run stopped first. */
  async send(lane: Lane, ask: Ask, settings: Settings): Promise<Answer | null> {
    const { clock, stopwatch } = this;
    const { politeness } = lane;
    const hasJar = ask.url.startsWith(`${lane.origin}/`) || domainOf(splitUrl(ask.url).host) === lane.domain;
    const deadline = stopwatch.read() + lane.limits.timeoutMs;
    const { naps } = stopwatch;
    const timing = { sentAt: clock.monotonic(), wasSent: false, headersAt: 0, ended: false };
    const request: FetchRequest = {
      url: ask.url,
      headers: headersFor(ask, hasJar ? lane.jar.header(ask.url) : undefined, settings),
      allowPrivate: settings.allowPrivate || ask.hostSeeds.named,
      truncate: ask.truncate,
      bodyLimit(status, headers) {
        timing.headersAt = clock.monotonic();
        return ask.bodyLimit(status, headers);
      },
      onSent: () => {
        if (timing.wasSent || timing.ended) return;
        // The process may have been stopped since the request was started, and the host be another worker's by now.
        if (!this.holdsLeases()) return this.#withdraw(request);
        timing.wasSent = true;
        timing.sentAt = clock.monotonic();
        politeness.sent(timing.sentAt);
        if (politeness.waitsForSending) this.onSent();
      },
    };
    politeness.start(timing.sentAt, lane.delayMs);
    const result = await this.#race(request, deadline, lane.limits.timeoutMs);
    timing.ended = true;
    politeness.end(timing.wasSent);
    if (!result) return null;

    stopwatch.read();
    const answer: Answer = { result, slept: stopwatch.naps !== naps || result === WITHDRAWN, retryAfterMs: null };
    if (result.kind === "failure") return answer;
    if (hasJar) lane.jar.accept(ask.url, headerValues(result.headers, "set-cookie"));
    const trouble = troubleOf(result);
    if (trouble === "refused" || trouble === "server") answer.retryAfterMs = retryAfterMs(result.headers, clock.now());
    if (answer.retryAfterMs !== null) politeness.asked(clock.monotonic(), answer.retryAfterMs);
    if (ask.isRobots) return answer;
    if (trouble === "refused") {
      // A few pages that always give 503 must not bring their whole host to a standstill.
      if (result.status === 429 || !ask.isRepeat) politeness.refused(timing.sentAt, clock.monotonic());
    } else if (!answer.slept) {
      politeness.served(timing.sentAt, timing.headersAt || clock.monotonic());
    }
    return answer;
  }

  /** A request that a page makes in the browser. It is part of that page's visit, and takes no turn of its own. */
  async sendAside(lane: Lane, aside: Aside, settings: Settings): Promise<FetchResult | null> {
    const { url, hostSeeds, method, body } = aside;
    const hasJar = domainOf(splitUrl(url).host) === lane.domain;
    const own = headersFor({ url, hostSeeds, validators: null }, hasJar ? lane.jar.header(url) : undefined, settings);
    const request: FetchRequest = {
      url,
      method,
      body: body ?? undefined,
      headers: { ...own, ...aside.headers },
      allowPrivate: settings.allowPrivate || hostSeeds.named,
      bodyLimit: () => Math.max(settings.maxBodyBytes, LIMITS.sitemapBytes),
    };
    const { timeoutMs } = lane.limits;
    const result = await this.#race(request, this.stopwatch.read() + timeoutMs, timeoutMs);
    if (hasJar && result?.kind === "response") lane.jar.accept(url, headerValues(result.headers, "set-cookie"));
    return result;
  }

  /** Called when a request reaches the wire, which may free its host for the next. */
  onSent: () => void = () => undefined;

  /** Ends the requests that are past their deadline. */
  expire(awakeMs: number): void {
    for (const open of this.#open) {
      if (awakeMs < open.deadline) continue;
      const message = `no complete answer within --timeout (${formatDuration(open.timeoutMs)})`;
      open.end({ kind: "failure", code: "timeout", message });
    }
  }

  abandon(): void {
    for (const open of this.#open) open.end(null);
  }

  #withdraw(request: FetchRequest): void {
    for (const open of this.#open) if (open.request === request) open.end(WITHDRAWN);
  }

  /** Does not rely on the fetcher, which may be the user's, to heed its signal or not to throw. */
  #race(request: FetchRequest, deadline: number, timeoutMs: number): Promise<FetchResult | null> {
    return new Promise((resolve) => {
      const controller = this.#spare.pop() ?? new AbortController();
      const settle = (result: FetchResult | null): void => {
        this.#open.delete(open);
        resolve(result);
      };
      const open: Open = {
        request,
        deadline,
        timeoutMs,
        end(result) {
          settle(result);
          controller.abort();
        },
      };
      this.#open.add(open);
      const fetch = async () => this.fetcher.fetch(request, controller.signal);
      const answered = (result: FetchResult): void => {
        const { signal } = controller;
        settle(result);
        if (!signal.aborted && getEventListeners(signal, "abort").length === 0) this.#spare.push(controller);
      };
      fetch().then(answered, (error: unknown) =>
        settle({ kind: "failure", code: "connect", message: messageOf(error) }),
      );
    });
  }
}

function headersFor(
  { url, hostSeeds, validators }: Pick<Ask, "url" | "hostSeeds" | "validators">,
  cookie: string | undefined,
  settings: Settings,
): Record<string, string> {
  const headers: Record<string, string> = { "user-agent": settings.userAgent, accept: ACCEPT };
  if (hostSeeds.trusts(url)) Object.assign(headers, settings.headers);
  if (cookie) headers.cookie = headers.cookie ? mergeCookies(headers.cookie, cookie) : cookie;
  if (validators?.etag) headers["if-none-match"] = validators.etag;
  if (validators?.lastModified) headers["if-modified-since"] = validators.lastModified;
  return headers;
}

/** The user's own Cookie header wins over the jar, which may hold a guest's session from an earlier run. */
function mergeCookies(own: string, fromJar: string): string {
  const nameOf = (pair: string): string => pair.slice(0, pair.indexOf("=")).trim();
  const taken = new Set(own.split(";").map(nameOf));
  return [own, ...fromJar.split("; ").filter((pair) => !taken.has(nameOf(pair)))].join("; ");
}
