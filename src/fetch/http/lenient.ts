import type { ClientRequest, IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { cutShort, failureIn } from "./failure.js";
import { HeadTidier } from "./tidy-head.js";
import { headersFrom, type Message, type Receiver, type Transfer } from "./transport.js";

/** One request on a socket of its own, for servers whose answers a browser reads and undici refuses. */
export class LenientTransfer implements Transfer {
  readonly #socket: Socket;
  #receiver: Receiver | null = null;
  #response: IncomingMessage | undefined;

  constructor(socket: Socket) {
    this.#socket = socket;
  }

  send({ method, body, path, headers }: Message, receiver: Receiver): void {
    this.#receiver = receiver;
    let request: ClientRequest;
    try {
      request = process.getBuiltinModule("node:http").request({
        method,
        path,
        headers: { ...headers, connection: "close" },
        createConnection: () => this.#tidiedSocket(),
        insecureHTTPParser: true,
        // The tidier applies the limit, and what it writes may be longer than what it read.
        maxHeaderSize: 2 * LIMITS.headerBytes,
      });
    } catch (error) {
      return this.#fail(failureIn("protocol", error));
    }
    request.maxHeadersCount = 0;
    request.on("error", (error) => this.#fail(error));
    request.on("response", (response) => this.#read(response));
    request.end(body);
    receiver.onSent();
  }

  resume(): void {
    this.#response?.resume();
  }

  cancel(): void {
    this.#receiver = null;
    this.#socket.destroy();
  }

  #tidiedSocket(): Duplex {
    const socket = this.#socket;
    const tidier = socket.pipe(new HeadTidier());
    const tidied = new Duplex({
      read: () => tidier.resume(),
      write: (chunk: Buffer, _encoding, done) => socket.write(chunk, () => done()),
    });
    socket.on("error", (error) => this.#fail(error));
    tidier.on("error", (error) => this.#fail(error));
    tidier.on("data", (chunk) => tidied.push(chunk) || tidier.pause());
    tidier.on("end", () => tidied.push(null));
    return tidied;
  }

  #read(response: IncomingMessage): void {
    this.#response = response;
    response.on("error", () => this.#fail(cutShort()));
    response.on("data", (chunk: Buffer) => {
      if (this.#receiver?.onData(chunk) === false) response.pause();
    });
    response.on("end", () => {
      const receiver = this.#receiver;
      this.cancel();
      receiver?.onEnd();
    });
    this.#receiver?.onHead(response.statusCode ?? 0, headersFrom(response.rawHeaders));
  }

  #fail(error: Error): void {
    // Whatever follows a whole response does not spoil it.
    if (this.#response?.complete) return;
    const receiver = this.#receiver;
    this.cancel();
    receiver?.onError(failureIn(codeOf(error).startsWith("HPE_") ? "protocol" : "reset", error), "final");
  }
}
