import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

export interface Reply {
  status?: number;
  /** The content type is HTML unless named here; `undefined` leaves a header out. */
  headers?: OutgoingHttpHeaders;
  body?: string | Uint8Array;
}

/** `nth` counts the requests for this path, from 1. A handler that returns nothing answers, or hangs, by itself. */
export type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
  nth: number,
) => Route | void | Promise<Route | void>;
export type Route = string | Reply | Handler;

/** By path with its query, else by path alone, else `"*"`, which does not cover robots.txt and sitemap.xml. */
export type Routes = Record<string, Route>;

export interface SeenRequest {
  path: string;
  /** By `performance.now()`. */
  at: number;
  headers: IncomingHttpHeaders;
}

const NOT_PAGES = new Set(["/robots.txt", "/sitemap.xml"]);
const NOT_FOUND: Reply = { status: 404, body: "Not found" };
const ADDRESSES = 250 * 250;

// Every worker walks the addresses from a start of its own, and the port tells apart the rare two that meet.
let nextAddress = randomInt(ADDRESSES);

function ownAddress(): string {
  const n = nextAddress++ % ADDRESSES;
  return `127.0.${1 + Math.floor(n / 250)}.${1 + (n % 250)}`;
}

/** A real web site on loopback that logs what it is asked. */
export class Site {
  latencyMs = 0;
  readonly requests: SeenRequest[] = [];
  /** How many connections it has accepted. */
  connections = 0;
  hostname = ownAddress();
  port = 0;

  readonly #routes = new Map<string, Route>();
  readonly #counts = new Map<string, number>();
  readonly #server = createServer({ maxHeaderSize: 1024 * 1024 }, (request, response) => {
    void this.#answer(request, response);
  }).on("connection", () => this.connections++);

  /** With the port, as in a URL. */
  get host(): string {
    return `${this.hostname}:${this.port}`;
  }

  get origin(): string {
    return `http://${this.host}`;
  }

  get pageRequests(): string[] {
    return this.requests.map(({ path }) => path).filter((path) => !NOT_PAGES.has(path));
  }

  url(path = "/"): string {
    return this.origin + path;
  }

  serve(routes: Routes): void {
    for (const [path, route] of Object.entries(routes)) this.#routes.set(path, route);
  }

  /** The pages asked for, sorted. Clears the log. */
  takePages(): string[] {
    const pages = this.pageRequests.sort();
    this.requests.length = 0;
    return pages;
  }

  /** Listens again on the same address and port. */
  async start(): Promise<void> {
    if (this.#server.listening) return;
    try {
      await once(this.#server.listen(this.port, this.hostname), "listening");
    } catch (error) {
      // macOS binds no loopback address but the first.
      if ((error as NodeJS.ErrnoException).code !== "EADDRNOTAVAIL") throw error;
      this.hostname = "127.0.0.1";
      await once(this.#server.listen(this.port, this.hostname), "listening");
    }
    this.port = (this.#server.address() as AddressInfo).port;
  }

  /** Refuses new connections and breaks the open ones. */
  async stop(): Promise<void> {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "/";
    const nth = (this.#counts.get(path) ?? 0) + 1;
    this.#counts.set(path, nth);
    this.requests.push({ path, at: performance.now(), headers: request.headers });
    if (this.latencyMs > 0) await sleep(this.latencyMs);

    let route: Route | void = this.#find(path);
    while (typeof route === "function") route = await route(request, response, nth);
    if (route === undefined) return;

    const { status = 200, headers = {}, body = "" }: Reply = typeof route === "string" ? { body: route } : route;
    response.statusCode = status;
    response.setHeader("content-type", "text/html; charset=utf-8");
    for (const [name, value] of Object.entries(headers)) {
      if (value === undefined) response.removeHeader(name);
      else response.setHeader(name, value);
    }
    // Given a string, Node would write the headers in the body's encoding and not as latin1.
    response.end(Buffer.from(body));
  }

  #find(path: string): Route {
    const routed = this.#routes.get(path) ?? this.#routes.get(path.replace(/\?.*/, ""));
    return routed ?? (NOT_PAGES.has(path) ? undefined : this.#routes.get("*")) ?? NOT_FOUND;
  }
}

/** Starts a site that is stopped when the current test ends. */
export async function startSite(routes: Routes = {}): Promise<Site> {
  const site = new Site();
  site.serve(routes);
  await site.start();
  onTestFinished(() => site.stop());
  return site;
}
