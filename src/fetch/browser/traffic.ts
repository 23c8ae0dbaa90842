import { setMaxListeners } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import type { Page, Request, Route } from "playwright-core";
import type { FetchResponse } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { Headers } from "../../model/page.js";
import { shortHash } from "../../parse/hash.js";
import type { CookieBridge } from "./cookie-bridge.js";
import type { RenderJob } from "./render-job.js";

const TYPES: Record<string, Exchange["type"]> = {
  script: "code",
  stylesheet: "code",
  xhr: "data",
  fetch: "data",
  eventsource: "events",
};
const NOT_PASSED_ON =
  /^(?:content-(?:encoding|length)|transfer-encoding|connection|set-cookie|refresh|content-disposition)$/;
/** They are stored with the page. */
const MOST_NEEDS = 32;

/** A request of the page's. Instants are by `performance.now()`. */
export interface Exchange {
  readonly url: string;
  readonly type: "code" | "data" | "events";
  /** The same for requests that differ only in their numbers and values, as the turns of a poll do. */
  readonly kind: string;
  /** Another of its kind had been answered before it was made. */
  readonly isRepeat: boolean;
  /** Null while it is held back. */
  sentAt: number | null;
  readonly askedAt: number;
  readonly cut: AbortController;
  endedAt: number | null;
}

/** Answers all that one page asks for, and keeps account of it. */
export class Traffic {
  readonly #exchanges: Exchange[] = [];
  readonly #ended = new AbortController();
  #asked = 0;
  #hasDocument = false;
  #sentTo: string | null = null;
  #held: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly page: Page,
    private readonly job: RenderJob,
    private readonly cookies: CookieBridge,
  ) {
    setMaxListeners(0, this.#ended.signal);
  }

  get exchanges(): readonly Readonly<Exchange>[] {
    return this.#exchanges;
  }

  get sentTo(): string | null {
    return this.#sentTo;
  }

  /** The kinds of data that the page has had in full. A poll or a stream is not among them, since one stays open. */
  get needs(): string[] {
    const data = this.#exchanges.filter(({ type }) => type === "data");
    const kinds = new Set(data.map(({ kind }) => kind));
    for (const { kind, endedAt, cut } of data) if (endedAt === null || cut.signal.aborted) kinds.delete(kind);
    return [...kinds].slice(0, MOST_NEEDS).sort();
  }

  async answer(route: Route): Promise<void> {
    const request = route.request();
    if (request.isNavigationRequest() && request.frame() === this.page.mainFrame()) return this.#navigate(route);
    const type = TYPES[request.resourceType()];
    if (!type || ++this.#asked > LIMITS.browserRequests) return route.abort();
    const [url, kind] = [request.url(), kindOf(request)];
    const isRepeat = this.#exchanges.some((other) => other.kind === kind && other.endedAt !== null);
    const cut = new AbortController();
    const exchange: Exchange = {
      url,
      type,
      kind,
      isRepeat,
      cut,
      askedAt: performance.now(),
      sentAt: null,
      endedAt: null,
    };
    this.#exchanges.push(exchange);
    await this.#held;
    exchange.sentAt = performance.now();
    const { signal } = this.#ended;
    await this.cookies.sync();
    const message = { url, method: request.method(), headers: request.headers(), body: request.postDataBuffer() };
    const response = await this.job.serve({ ...message, signal, cut: cut.signal });
    // To refuse it now would have the page show an error just before it is read.
    if (signal.aborted) return;
    await this.cookies.syncIfStale();
    await (response ? fulfil(route, response) : route.abort()).finally(() => (exchange.endedAt = performance.now()));
  }

  /**
   * Holds new requests back until a scroll is over, so that what it loads does not depend on how fast answers come, and
   * until `delayMs` after the last answer.
   */
  holdDuring(scroll: Promise<void>, delayMs: number): Promise<void> {
    const dueAt = Math.max(0, ...this.#exchanges.map(({ endedAt }) => (endedAt === null ? 0 : endedAt + delayMs)));
    const delay = pause(Math.max(0, dueAt - performance.now()), null, { signal: this.#ended.signal });
    this.#held = Promise.allSettled([scroll, delay]);
    return scroll;
  }

  /** Drops the requests that are open, and makes no more. */
  end(): void {
    this.#ended.abort();
  }

  #navigate(route: Route): Promise<void> {
    if (!this.#hasDocument) {
      this.#hasDocument = true;
      return fulfil(route, this.job.response);
    }
    // A 204 leaves the page where it is. Where it wanted to go is a link like any other.
    this.#sentTo = route.request().url();
    return route.fulfill({ status: 204 });
  }
}

/** A hash, since an address may hold a secret. */
function kindOf(request: Request): string {
  const { origin, pathname, searchParams } = new URL(request.url());
  const path = pathname.split("/").map((segment) => (/\d/.test(segment) ? "*" : segment));
  const names = [...searchParams.keys()].filter((name) => !/\d/.test(name)).sort();
  return shortHash([request.method(), origin, path.join("/"), ...names].join(" ")).slice(0, 8);
}

function fulfil(route: Route, { status, headers, body }: FetchResponse): Promise<void> {
  return route.fulfill({ status, headers: flattened(headers), body: Buffer.from(body ?? []) });
}

function flattened(headers: Headers): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value = []]) =>
      NOT_PASSED_ON.test(name) ? [] : [[name, [value].flat().join(", ")]],
    ),
  );
}
