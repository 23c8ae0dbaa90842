import type { Socket } from "node:net";
import { Client, type Dispatcher } from "undici";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { cannotSend, cutShort, failureIn, type FetchError, headersTooLarge } from "./failure.js";
import { IDLE_MS, type IdleListener } from "./idle-sockets.js";
import { type Breakage, headersFrom, type Message, type Receiver } from "./transport.js";

export interface Http1Request {
  origin: string;
  message: Message;
  receiver: Receiver;
  idle: IdleListener;
  /** Called if no connection is free. Null withdraws the request, and its receiver then hears nothing from here. */
  dial(): Promise<Socket | null>;
}

/** undici's timeouts are off, since they count only idle time. */
const OPTIONS: Client.Options = {
  maxHeaderSize: LIMITS.headerBytes,
  headersTimeout: 0,
  bodyTimeout: 0,
  keepAliveTimeout: IDLE_MS,
  keepAliveMaxTimeout: 3 * IDLE_MS,
};

/**
 * Keeps connections alive between requests. undici's own Agent frees one only a turn after its response, so a
 * crawl at full speed would either open a second one or wait that turn on every request.
 */
export class Http1Pool {
  readonly #free = new Map<string, Connection[]>();

  /** Takes the connection of `key` that was used last, which the server is the least likely to have closed. */
  send(key: string, request: Http1Request): void {
    const connection: Connection =
      this.#free.get(key)?.pop() ??
      new Connection(request.origin, {
        onFree: () => this.#free.get(key)?.push(connection) ?? this.#free.set(key, [connection]),
        onClose: () => this.#forget(key, connection),
      });
    connection.send(request);
  }

  #forget(key: string, connection: Connection): void {
    const others = this.#free.get(key)?.filter((other) => other !== connection) ?? [];
    if (others.length > 0) this.#free.set(key, others);
    else this.#free.delete(key);
  }
}

/** An undici client, which gets its socket from the request that needs one. */
class Connection {
  readonly #client: Client;
  #socket: Socket | undefined;
  #handler: Handler | undefined;

  constructor(
    origin: string,
    private readonly pool: { onFree(): void; onClose(): void },
  ) {
    this.#client = new Client(origin, {
      connect: (_, onConnected) => {
        this.#handler?.connect().then(
          (socket) => onConnected(null, (this.#socket = socket.once("close", () => pool.onClose()))),
          (error: Error) => onConnected(error, null),
        );
      },
      ...OPTIONS,
    });
  }

  send(request: Http1Request): void {
    this.#handler = new Handler(request, () => {
      this.#handler = undefined;
      this.pool.onFree();
    });
    if (this.#socket) this.#handler.reuse(this.#socket);
    this.#client.dispatch(request.message, this.#handler);
  }
}

const WITHDRAWN = new Error("the request was withdrawn");

/** These callbacks give headers as bytes, and take data as it is read, so a slow reader cannot lose a response. */
class Handler implements Dispatcher.DispatchHandler {
  readonly #request: Http1Request;
  readonly #onFree: () => void;
  #socket: Socket | undefined;
  #reused = false;
  #phase: "waiting" | "head" | "body" = "waiting";
  #resume = () => {};

  constructor(request: Http1Request, onFree: () => void) {
    this.#request = request;
    this.#onFree = onFree;
  }

  reuse(socket: Socket): void {
    this.#socket = socket;
    this.#reused = true;
    this.#request.idle.onBusy(socket);
  }

  async connect(): Promise<Socket> {
    this.#reused = false;
    const socket = await this.#request.dial();
    if (!socket) throw WITHDRAWN;
    return (this.#socket = socket);
  }

  onConnect(abort: () => void): void {
    if (!this.#request.receiver.onSend({ resume: () => this.#resume(), cancel: () => abort() })) abort();
  }

  onResponseStarted(): void {
    this.#phase = "head";
  }

  onHeaders(status: number, raw: Buffer[], resume: () => void): boolean {
    if (status < 200) return true;
    this.#phase = "body";
    this.#resume = resume;
    this.#request.receiver.onHead(status, headersFrom(raw));
    return true;
  }

  onData(chunk: Buffer): boolean {
    return this.#request.receiver.onData(chunk);
  }

  onComplete(): void {
    // undici takes a reset for the end of a body that has no stated length.
    if (this.#socket?.errored) return this.onError(this.#socket.errored);
    if (this.#socket && !this.#socket.destroyed) {
      this.#request.idle.onIdle(this.#socket);
      this.#onFree();
    }
    this.#request.receiver.onEnd();
  }

  onError(error: Error): void {
    if (error !== WITHDRAWN) this.#request.receiver.onError(...this.#diagnose(error));
  }

  #diagnose(error: Error): [FetchError, Breakage] {
    const code = codeOf(error);
    if (code === "UND_ERR_HEADERS_OVERFLOW") return [headersTooLarge(), "final"];
    if (code === "UND_ERR_INVALID_ARG" || code === "UND_ERR_NOT_SUPPORTED") return [cannotSend(error), "final"];
    if (this.#isRefusalToParse(error)) return [failureIn("protocol", error), "malformed"];
    const closedEarly = code.startsWith("UND_ERR_") || error.name === "HTTPParserError";
    const stale = this.#reused && this.#phase === "waiting";
    return [closedEarly ? cutShort() : failureIn("reset", error), stale ? "stale" : "final"];
  }

  #isRefusalToParse(error: Error): boolean {
    if (error.name === "HTTPParserError") return !error.message.includes("Invalid EOF state");
    // Any parse error that follows a Content-Length header is reported as a wrong length.
    if (codeOf(error) === "UND_ERR_RES_CONTENT_LENGTH_MISMATCH") return this.#phase !== "body";
    // An unasked 100 or 101.
    return error.message === "bad response" || error.message === "bad upgrade";
  }
}
