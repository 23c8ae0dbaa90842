import { createRequire } from "node:module";
import type { Socket } from "node:net";
import type * as undici from "undici";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { cutShort, failureIn, FetchError, headersTooLarge } from "./failure.js";
import { type Breakage, headersFrom, type Message, type Receiver, type Transfer } from "./transport.js";

const IDLE_MS = 10_000;
const MAX_IDLE_MS = 30_000;

let Client: typeof undici.Client | undefined;

function loadClient(): typeof undici.Client {
  const require = createRequire(import.meta.url);
  try {
    // This file loads in a fifth of the time of the whole package, but its path is no promise of undici's.
    return require("undici/lib/dispatcher/client.js") as typeof undici.Client;
  } catch {
    return (require("undici") as typeof undici).Client;
  }
}

/**
 * One socket, spoken to by undici, carrying one request at a time. undici never dials: where it would reconnect the
 * request fails, so that every socket has passed the dialer's checks.
 */
export class Connection implements Transfer, undici.Dispatcher.DispatchHandler {
  readonly #socket: Socket;
  readonly #client: undici.Client;
  readonly #onIdle: () => void;
  #receiver: Receiver | null = null;
  #phase: "waiting" | "head" | "body" = "waiting";
  #resume: (() => void) | null = null;

  constructor(socket: Socket, onIdle: () => void) {
    this.#socket = socket;
    this.#onIdle = onIdle;
    let handedOver = false;
    Client ??= loadClient();
    // The origin is never used: the socket is given, and each message names its host.
    this.#client = new Client("http://origin.invalid", {
      connect: (_, callback) => {
        queueMicrotask(() => {
          if (handedOver) return callback(cutShort(), null);
          handedOver = true;
          callback(null, socket);
        });
      },
      maxHeaderSize: LIMITS.headerBytes,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: MAX_IDLE_MS,
    });
  }

  get closed(): boolean {
    return this.#socket.destroyed;
  }

  send({ method, body, path, headers }: Message, receiver: Receiver): void {
    this.#receiver = receiver;
    this.#phase = "waiting";
    this.#client.dispatch({ method, body, path, headers }, this);
  }

  resume(): void {
    this.#resume?.();
  }

  cancel(): void {
    this.#receiver = null;
    this.#socket.destroy();
  }

  // The rest is called by undici.

  onConnect(): void {
    this.#receiver?.onSent();
  }

  onResponseStarted(): void {
    this.#phase = "head";
  }

  onHeaders(status: number, raw: Buffer[], resume: () => void): boolean {
    if (status < 200) return true;
    this.#phase = "body";
    this.#resume = resume;
    this.#receiver?.onHead(status, headersFrom(raw));
    return true;
  }

  onData(chunk: Buffer): boolean {
    return this.#receiver?.onData(chunk) ?? true;
  }

  onComplete(): void {
    // undici takes a reset for the end of a body that has no stated length.
    if (this.#socket.errored) return this.onError(this.#socket.errored);
    const receiver = this.#receiver;
    if (!receiver) return;
    this.#receiver = null;
    this.#onIdle();
    receiver.onEnd();
  }

  onError(error: Error): void {
    const receiver = this.#receiver;
    this.cancel();
    receiver?.onError(...this.#diagnose(error));
  }

  #diagnose(error: Error): [FetchError, Breakage] {
    const code = codeOf(error);
    if (code === "UND_ERR_HEADERS_OVERFLOW") return [headersTooLarge(), "final"];
    if (code === "UND_ERR_INVALID_ARG" || code === "UND_ERR_NOT_SUPPORTED") {
      return [new FetchError("protocol", `the request cannot be sent: ${error.message}`), "final"];
    }
    if (this.#isRefusalToParse(error)) return [failureIn("protocol", error), "sloppy"];
    const closedEarly = code.startsWith("UND_ERR_") || error.name === "HTTPParserError";
    return [closedEarly ? cutShort() : failureIn("reset", error), this.#phase === "waiting" ? "unanswered" : "final"];
  }

  #isRefusalToParse(error: Error): boolean {
    if (error.name === "HTTPParserError") return !error.message.includes("Invalid EOF state");
    // Any parse error that follows a Content-Length header is reported as a wrong length.
    if (codeOf(error) === "UND_ERR_RES_CONTENT_LENGTH_MISMATCH") return this.#phase !== "body";
    // An unasked 100 or 101.
    return error.message === "bad response" || error.message === "bad upgrade";
  }
}
