import type { Socket } from "node:net";
import { Agent, Client, type Dispatcher, Pool } from "undici";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { cannotSend, cutShort, failureIn, type FetchError, headersTooLarge } from "./failure.js";
import { IDLE_MS, type IdleListener } from "./idle-sockets.js";
import { type Breakage, headersFrom, type Message, type Receiver } from "./transport.js";

export interface Http1Request extends IdleListener {
  origin: string;
  message: Message;
  receiver: Receiver;
  /** Called if no connection is free. Null withdraws the request, and its receiver then hears nothing from here. */
  dial(): Promise<Socket | null>;
}

/** It forgets an origin when its last connection closes. Its timeouts are off, since they count only idle time. */
export function createAgent(): Agent {
  const options: Pool.Options = {
    factory: (origin, inherited) => new Connection(origin, inherited),
    maxHeaderSize: LIMITS.headerBytes,
    headersTimeout: 0,
    bodyTimeout: 0,
    keepAliveTimeout: IDLE_MS,
    keepAliveMaxTimeout: 3 * IDLE_MS,
  };
  return new Agent({ factory: (origin) => new Pool(origin, options) });
}

export function sendHttp1(agent: Agent, request: Http1Request): void {
  const handler = new Handler(request);
  const options: Options = { ...request.message, origin: request.origin, handler };
  agent.dispatch(options, handler);
}

type Options = Dispatcher.DispatchOptions & { handler: Handler };

/** undici tells `connect` nothing of the request, nor the request of its socket. This joins the two. */
class Connection extends Client {
  #socket: Socket | undefined;
  /** Weak, or an idle connection would keep its last body in memory. */
  #handler: WeakRef<Handler> | undefined;

  constructor(origin: URL, options: Client.Options) {
    super(origin, {
      ...options,
      connect: (_, onConnected) => {
        this.#handler
          ?.deref()
          ?.connect()
          .then(
            (socket) => onConnected(null, (this.#socket = socket)),
            (error: Error) => onConnected(error, null),
          );
      },
    });
  }

  override dispatch(options: Options, handler: Dispatcher.DispatchHandler): boolean {
    this.#handler = new WeakRef(options.handler);
    if (this.#socket) options.handler.reuse(this.#socket);
    return super.dispatch(options, handler);
  }
}

const WITHDRAWN = new Error("the request was withdrawn");

/** These callbacks give headers as bytes, and take data as it is read, so a slow reader cannot lose a response. */
class Handler implements Dispatcher.DispatchHandler {
  readonly #request: Http1Request;
  #socket: Socket | undefined;
  #reused = false;
  #phase: "waiting" | "head" | "body" = "waiting";
  #resume = () => {};

  constructor(request: Http1Request) {
    this.#request = request;
  }

  reuse(socket: Socket): void {
    this.#socket = socket;
    this.#reused = true;
    this.#request.onBusy(socket);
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
    if (this.#socket) this.#request.onIdle(this.#socket);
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
