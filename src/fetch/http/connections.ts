import type { Socket } from "node:net";
import { LRUCache } from "lru-cache";
import type { Destination, Dialer } from "./dialer.js";
import { failureIn } from "./failure.js";
import { Http1Pool } from "./http1.js";
import { Http2Connection } from "./http2.js";
import { IdleSockets } from "./idle-sockets.js";
import { sendLenient } from "./lenient.js";
import type { Breakage, Message, Receiver } from "./transport.js";

/** Chooses the connection and the protocol of each request. A connection serves one origin, and one value of `allowPrivate`. */
export class Connections {
  readonly #dialer: Dialer;
  readonly #http1 = new Http1Pool();
  readonly #http2 = new Map<string, Http2Connection>();
  readonly #idle = new IdleSockets();
  readonly #open = new Set<Socket>();
  /** Origins that have sent a malformed answer. One that then refused HTTP/1.1 has nothing to fall back on. */
  readonly #malformed = new LRUCache<string, "lenient" | "http2-only">({ max: 10_000 });

  constructor(dialer: Dialer) {
    this.#dialer = dialer;
  }

  /** `dialing` gives up a connection that is being made for this request. */
  send(destination: Destination, message: Message, receiver: Receiver, dialing: AbortController): void {
    const { origin } = destination.url;
    if (this.#malformed.get(origin) === "lenient")
      return void this.#sendLenient(destination, message, receiver, dialing);
    const key = keyOf(destination);
    const http2 = this.#http2.get(key);
    if (http2?.hasRoom) return http2.send(message, receiver);

    const dial = async () => {
      const socket = await this.#dial(destination, ["h2", "http/1.1"], dialing.signal);
      if (!("alpnProtocol" in socket) || socket.alpnProtocol !== "h2") return socket;
      this.#startHttp2(key, origin, socket).send(message, receiver);
      return null;
    };
    this.#http1.send(key, { origin, message, receiver, dial, idle: this.#idle.listenerFor(key) });
  }

  /** Sees to it that a second try does not break off in the same way. False if nothing would help. */
  prepareResend(destination: Destination, breakage: Breakage): boolean {
    const { origin } = destination.url;
    if (breakage === "final" || (breakage === "malformed" && this.#malformed.get(origin) === "http2-only"))
      return false;
    if (breakage === "malformed") this.#malformed.set(origin, "lenient");
    // The server has probably closed its other idle connections as well.
    this.#idle.close(keyOf(destination));
    return true;
  }

  close(): void {
    for (const socket of this.#open) socket.destroy();
    this.#dialer.close();
  }

  async #sendLenient(destination: Destination, message: Message, receiver: Receiver, dialing: AbortController) {
    try {
      sendLenient(await this.#dial(destination, ["http/1.1"], dialing.signal), message, receiver);
    } catch (error) {
      const failure = failureIn("connect", error);
      if (!failure.message.includes("NO_APPLICATION_PROTOCOL")) return receiver.onError(failure, "final");
      this.#malformed.set(destination.url.origin, "http2-only");
      this.send(destination, message, receiver, dialing);
    }
  }

  #startHttp2(key: string, origin: string, socket: Socket): Http2Connection {
    const connection = new Http2Connection(origin, socket, this.#idle.listenerFor(key));
    this.#http2.get(key)?.retire();
    this.#http2.set(key, connection);
    socket.once("close", () => this.#http2.get(key) === connection && this.#http2.delete(key));
    return connection;
  }

  async #dial(destination: Destination, protocols: string[], signal: AbortSignal): Promise<Socket> {
    const socket = await this.#dialer.dial(destination, protocols, signal).catch((error: Error) => {
      // Idle connections are the one thing we can give back when the machine runs out of files.
      if (/\(E[MN]FILE\)$/.test(error.message)) this.#idle.close();
      throw error;
    });
    this.#open.add(socket);
    return socket.once("close", () => {
      this.#open.delete(socket);
      this.#idle.forget(socket);
    });
  }
}

function keyOf({ url, allowPrivate }: Destination): string {
  return allowPrivate ? `private ${url.origin}` : url.origin;
}
