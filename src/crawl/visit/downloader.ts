import { getEventListeners } from "node:events";
import type { Clock } from "../../model/clock.js";
import { messageOf } from "../../model/errors.js";
import { type Fetcher, type FetchRequest, type FetchResult, LARGE_BODY_BYTES } from "../../model/fetcher.js";
import type { Validators } from "../../model/page.js";
import { PassingSet } from "../../model/passing.js";
import type { Settings } from "../../model/settings.js";
import { domainOf } from "../../parse/domain.js";
import { headerValues, retryAfterMs } from "../../parse/http/headers.js";
import { formatDuration, SECOND } from "../../parse/units.js";
import { splitUrl, withoutRoute } from "../../parse/url.js";
import { troubleOf } from "../../policy/failure.js";
import type { HostSeeds } from "../../policy/host-seeds.js";
import { refusalBodyLimit } from "../../policy/outcome.js";
import type { CurrentRules } from "../active-rules.js";
import type { Download, Turn } from "../fetch-item.js";
import type { Origin } from "../origin.js";
import type { Stopwatch } from "../stopwatch.js";

const ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
const WITHDRAWN: FetchResult = { kind: "failure", code: "connect", message: "the lease on its host was in doubt" };
/** For how long in all one download may wait for memory. A server would not keep its connection for ever. */
const LONGEST_PAUSE_MS = 15 * SECOND;
/** Each time that so much more of a file has come, its deadline starts anew. */
const PROGRESS_BYTES = 64 * 1024;

export interface DownloadRequest
  extends Pick<FetchRequest, "url" | "bodyLimit" | "bodySink" | "truncate" | "cut" | "method" | "body"> {
  /** The origin that it is made for, whose cookies and timeout apply. `url` may lie elsewhere. */
  origin: Pick<Origin, "url" | "domain" | "cookies" | "limits">;
  /** Of the host of `url`. */
  hostSeeds: Pick<HostSeeds, "named" | "trusts">;
  /** Null for a request that a page makes in the browser. */
  turn: Turn | null;
  validators?: Validators | null | undefined;
  /** Withdraws the request. */
  signal?: AbortSignal;
  /** These override the crawl's own headers. */
  headers?: Record<string, string>;
}

export interface DownloaderParts {
  fetcher: Fetcher;
  active: Pick<CurrentRules, "rules">;
  clock: Clock;
  stopwatch: Stopwatch;
  /** False while another worker may have taken this one's hosts. */
  holdsLeases(): boolean;
  /** Null unless answers are waiting for memory. Then it resolves when none is. */
  backlog(): Promise<void> | null;
}

interface Open {
  /** In time awake. */
  deadline: number;
  timeoutMs: number;
  bytes: number;
  pausedMs: number;
  pause: { since: number; end(): void } | null;
  end(result: FetchResult | null): void;
}

/** Makes requests. Each gets its headers and cookies, and has one deadline. */
export class Downloader {
  readonly #open = new PassingSet<Open>();
  /** A new signal costs a tenth of a request, so one that was never used is used again. */
  readonly #spare: AbortController[] = [];
  #withoutTurn = 0;
  #isClosed = false;

  constructor(private readonly parts: DownloaderParts) {}

  /** The requests in flight. */
  get size(): number {
    return this.#open.size;
  }

  /** Those of them that the frontier does not know of. */
  get withoutTurn(): number {
    return this.#withoutTurn;
  }

  /** Gives null if the run stopped first, or the request was withdrawn. */
  async download(wanted: DownloadRequest): Promise<Download | null> {
    if (this.#isClosed || wanted.signal?.aborted) return null;
    const { active, clock, stopwatch } = this.parts;
    const { settings } = active.rules;
    const { origin, turn, signal } = wanted;
    const url = withoutRoute(wanted.url);
    const hasJar = url.startsWith(`${origin.url}/`) || domainOf(splitUrl(url).host) === origin.domain;
    let headersAt = null as number | null;
    let isStreamed = false;
    let sentAt = clock.monotonic();
    const request: FetchRequest = {
      url,
      method: wanted.method,
      body: wanted.body,
      headers: headersFor(wanted, hasJar ? origin.cookies.header(url) : undefined, settings),
      allowPrivate: settings.allowPrivate || wanted.hostSeeds.named,
      allowPrivateIssuers: settings.allowPrivate,
      truncate: wanted.truncate,
      cut: wanted.cut,
      sendOnce: turn !== null,
      bodyLimit(status, headers) {
        headersAt = clock.monotonic();
        return wanted.bodyLimit(status, headers);
      },
      bodySink:
        wanted.bodySink &&
        ((status, headers) => {
          const sink = wanted.bodySink?.(status, headers) ?? null;
          isStreamed = sink !== null;
          return sink;
        }),
      // The process may have been stopped since the request was started, and the host be another worker's by now.
      onSent: () => {
        sentAt = clock.monotonic();
        if (!turn || this.parts.holdsLeases()) turn?.sent();
        else open.end(WITHDRAWN);
      },
      onData: (bytes) => {
        turn?.received(bytes);
        open.bytes += bytes;
        if (isStreamed) return this.#noteProgress(open);
        // A page in the browser holds memory until its own requests have ended.
        return turn && open.bytes >= LARGE_BODY_BYTES ? this.#pauseIfBehind(open) : undefined;
      },
    };
    const { timeoutMs } = origin.limits;
    const deadline = stopwatch.read() + timeoutMs;
    const open: Open = { deadline, timeoutMs, bytes: 0, pausedMs: 0, pause: null, end: () => undefined };
    const { naps } = stopwatch;
    if (!turn) this.#withoutTurn++;
    const withdraw = (): void => open.end(null);
    signal?.addEventListener("abort", withdraw);
    const raced = await this.#race(request, open);
    signal?.removeEventListener("abort", withdraw);
    if (!turn) this.#withoutTurn--;
    if (!raced) return null;
    const result = asRefusal(raced) ?? raced;

    stopwatch.read();
    const interrupted = stopwatch.naps !== naps || result === WITHDRAWN;
    // A program's own fetcher may not say when the headers came.
    const answeredAt = headersAt ?? (result.kind === "response" ? clock.monotonic() : null);
    const responseMs = answeredAt === null || interrupted ? null : Math.round(answeredAt - sentAt);
    const ended = { result, interrupted, headersAt, responseMs, retryAfterMs: null };
    if (result.kind === "failure") return ended;
    if (hasJar) origin.cookies.accept(url, headerValues(result.headers, "set-cookie"));
    const trouble = troubleOf(result);
    const mayAsk = trouble === "refused" || trouble === "server";
    return mayAsk ? { ...ended, retryAfterMs: retryAfterMs(result.headers, clock.now()) } : ended;
  }

  /** Ends the requests that are past their deadline, and the pauses that have lasted long enough. */
  expire(): void {
    const awakeMs = this.parts.stopwatch.read();
    for (const open of this.#open) {
      if (open.pause && open.pausedMs + awakeMs - open.pause.since >= LONGEST_PAUSE_MS) open.pause.end();
      if (open.pause || awakeMs < open.deadline + open.pausedMs) continue;
      const message = `no complete answer within --timeout (${formatDuration(open.timeoutMs)})`;
      open.end({ kind: "failure", code: "timeout", message });
    }
  }

  /** Drops the requests in flight, and makes no more. */
  close(): void {
    this.#isClosed = true;
    for (const open of this.#open) open.end(null);
  }

  /** A file may take any time, as long as it keeps coming. */
  #noteProgress(open: Open): undefined {
    if (open.bytes < PROGRESS_BYTES) return;
    open.bytes = 0;
    open.deadline = this.parts.stopwatch.read() + open.timeoutMs;
  }

  /** The time that a download waits for us does not count against its deadline. */
  #pauseIfBehind(open: Open): Promise<void> | undefined {
    const backlog = open.pause || open.pausedMs >= LONGEST_PAUSE_MS ? null : this.parts.backlog();
    if (!backlog) return undefined;
    const { stopwatch } = this.parts;
    const since = stopwatch.read();
    return new Promise<void>((end) => {
      open.pause = { since, end };
      void backlog.then(end);
    }).then(() => {
      open.pausedMs += stopwatch.read() - since;
      open.pause = null;
    });
  }

  /** Does not rely on the fetcher, which may be the user's, to heed its signal or not to throw. */
  #race(request: FetchRequest, open: Open): Promise<FetchResult | null> {
    return new Promise((resolve) => {
      const controller = this.#spare.pop() ?? new AbortController();
      const { signal } = controller;
      const settle = (result: FetchResult | null): boolean => {
        resolve(result);
        return this.#open.delete(open);
      };
      open.end = (result) => settle(result) && controller.abort();
      this.#open.add(open);
      const fetch = async () => this.parts.fetcher.fetch(request, signal);
      fetch().then(
        (result) => settle(result) && getEventListeners(signal, "abort").length === 0 && this.#spare.push(controller),
        (error: unknown) => settle({ kind: "failure", code: "connect", message: messageOf(error) }),
      );
    });
  }
}

/** A response that refuses us counts as a refusal even if its body could not be read. */
function asRefusal(result: FetchResult): FetchResult | null {
  if (result.kind !== "failure" || result.mayResend || refusalBodyLimit(result.status ?? 0) === 0) return null;
  return { kind: "response", status: result.status ?? 0, headers: result.headers ?? {}, body: null };
}

function headersFor(wanted: DownloadRequest, cookie: string | undefined, settings: Settings): Record<string, string> {
  const { url, hostSeeds, validators } = wanted;
  const headers: Record<string, string> = { "user-agent": settings.userAgent, accept: ACCEPT };
  if (hostSeeds.trusts(url)) Object.assign(headers, settings.headers);
  if (cookie) headers.cookie = headers.cookie ? mergeCookies(headers.cookie, cookie) : cookie;
  if (validators?.etag) headers["if-none-match"] = validators.etag;
  if (validators?.lastModified) headers["if-modified-since"] = validators.lastModified;
  return Object.assign(headers, wanted.headers);
}

/** The user's own Cookie header wins over the jar, which may hold a guest's session from an earlier run. */
function mergeCookies(own: string, fromJar: string): string {
  const nameOf = (pair: string): string => pair.slice(0, pair.indexOf("=")).trim();
  const taken = new Set(own.split(";").map(nameOf));
  return [own, ...fromJar.split("; ").filter((pair) => !taken.has(nameOf(pair)))].join("; ");
}
