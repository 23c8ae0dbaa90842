import type { Socket } from "node:net";
import type { FetchRequest, FetchResult } from "../../model/fetcher.js";
import type { BufferBudget } from "./body-buffer.js";
import type { Connection } from "./connection.js";
import { ACCEPT_ENCODING } from "./decode.js";
import { type Destination, type Dialer, PROXY_WANTS_CREDENTIALS, proxyFailure } from "./dialer.js";
import { Download, type DownloadOwner } from "./download.js";
import { failureIn, type FetchError } from "./failure.js";
import { LenientTransfer } from "./lenient.js";
import type { ConnectionPool } from "./pool.js";
import type { Proxy } from "./proxy.js";
import type { Breakage, Message } from "./transport.js";

const MAX_SLOPPY_ORIGINS = 10_000;

/** What the exchanges of one fetcher share. */
export interface Network {
  dialer: Dialer;
  pool: ConnectionPool;
  budget: BufferBudget;
  /** Origins that have sent what undici refuses, oldest first. */
  sloppyOrigins: Set<string>;
}

/** One request, from choosing a connection to its result. `settle` may be called again, and must heed only the first. */
export class Exchange implements DownloadOwner {
  readonly request: FetchRequest;
  readonly settle: (result: FetchResult) => void;
  readonly #network: Network;
  readonly #destination: Destination;
  readonly #origin: string;
  #dialing: AbortController | undefined;
  #download: Download | undefined;
  #reused = false;
  #failed = false;

  constructor(
    network: Network,
    request: FetchRequest,
    destination: Destination,
    settle: (result: FetchResult) => void,
  ) {
    this.request = request;
    this.settle = settle;
    this.#network = network;
    this.#destination = destination;
    this.#origin = destination.url.origin;
  }

  start(): void {
    const { pool, sloppyOrigins } = this.#network;
    const connection = sloppyOrigins.has(this.#origin) ? undefined : pool.take(this.#poolKey);
    this.#reused = connection !== undefined;
    if (connection) this.#send(connection);
    else this.#dial();
  }

  /** Ends the exchange at once, in whatever phase it is. */
  fail(error: FetchError): void {
    this.#failed = true;
    this.#dialing?.abort(error);
    if (this.#download) this.#download.fail(error);
    else this.settle({ kind: "failure", code: error.failure, message: error.message });
  }

  refusal(status: number): FetchError | null {
    const proxy = status === 407 ? this.#forwarder : null;
    return proxy && proxyFailure(proxy, PROXY_WANTS_CREDENTIALS);
  }

  recover(error: FetchError, breakage: Breakage): boolean {
    // A server may close an idle connection just as a request sets out on it.
    const closedUnderUs = breakage === "unanswered" && this.#reused;
    if (breakage === "sloppy") this.#noteSloppy();
    else if (!closedUnderUs) return false;
    if (this.request.sendOnce) {
      // The other idle connections are older still, so the next try gets a fresh one.
      this.#network.pool.closeIdleOf(this.#poolKey);
      this.settle({ kind: "failure", code: error.failure, message: error.message, mayResend: true });
      return true;
    }
    this.#reused = false;
    this.#download = undefined;
    this.#dial();
    return true;
  }

  /** A connection that was free to reach a private address must not serve a request that is not. */
  get #poolKey(): string {
    return this.request.allowPrivate ? `private ${this.#origin}` : this.#origin;
  }

  /** The proxy, if it reads the request. An https request passes through it unread. */
  get #forwarder(): Proxy | null {
    const { proxy, url } = this.#destination;
    return proxy && url.protocol === "http:" ? proxy : null;
  }

  #noteSloppy(): void {
    const origins = this.#network.sloppyOrigins.add(this.#origin);
    const [oldest] = origins;
    if (origins.size > MAX_SLOPPY_ORIGINS && oldest) origins.delete(oldest);
  }

  #dial(): void {
    this.#dialing = new AbortController();
    this.#network.dialer
      .dial(this.#destination, this.#dialing)
      .then((socket) => this.#useSocket(socket))
      .catch((error: unknown) => {
        const failure = failureIn("connect", error);
        // Idle connections are the one thing we can give back when the machine runs out of files.
        if (/\(E[MN]FILE\)$/.test(failure.message)) this.#network.pool.closeIdle();
        this.fail(failure);
      });
  }

  #useSocket(socket: Socket): void {
    this.#dialing = undefined;
    const { pool, sloppyOrigins } = this.#network;
    if (this.#failed) socket.destroy();
    else this.#send(sloppyOrigins.has(this.#origin) ? new LenientTransfer(socket) : pool.adopt(this.#poolKey, socket));
  }

  #send(transfer: Connection | LenientTransfer): void {
    this.#download = new Download(this, transfer, this.#network.budget);
    transfer.send(this.#message(), this.#download);
  }

  #message(): Message {
    const { href, protocol, host } = this.#destination.url;
    // `pathname + search` would lose the "?" of an empty query.
    const fragment = href.indexOf("#");
    const path = href.slice(href.indexOf("/", protocol.length + 2), fragment < 0 ? undefined : fragment);
    const headers = Object.assign({ host, "accept-encoding": ACCEPT_ENCODING }, this.request.headers);
    const proxy = this.#forwarder;
    const { method = "GET", body } = this.request;
    if (proxy) Object.assign(headers, proxy.headers);
    return { method, body, path: proxy ? this.#origin + path : path, headers };
  }
}
