import { type ClientRequest, type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import { codeOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { cannotSend, cutShort, failureIn, headersTooLarge } from "./failure.js";
import { headersFrom, type Message, type Receiver } from "./transport.js";

/** One request on a socket of its own, for servers whose answers undici refuses, such as those with bare line feeds. */
export function sendLenient(socket: Socket, { method, body, path, headers }: Message, receiver: Receiver): void {
  let response: IncomingMessage | undefined;
  let sent: ClientRequest;
  const fail = (error: Error) => {
    // Whatever follows a whole response does not spoil it.
    if (response?.complete) return;
    const code = codeOf(error);
    const failure = code === "HPE_HEADER_OVERFLOW" ? headersTooLarge() : error;
    receiver.onError(failureIn(code.startsWith("HPE_") ? "protocol" : "reset", failure), "final");
  };

  if (!receiver.onSend({ resume: () => response?.resume(), cancel: () => socket.destroy() }))
    return void socket.destroy();
  try {
    sent = request({
      method,
      path,
      headers: { ...headers, connection: "close" },
      createConnection: () => socket,
      insecureHTTPParser: true,
      maxHeaderSize: LIMITS.headerBytes,
    });
  } catch (error) {
    return receiver.onError(cannotSend(error), "final");
  }
  sent.maxHeadersCount = 0;
  sent
    .on("error", fail)
    .on("close", () => response ?? receiver.onError(failureIn("protocol", "the answer is not HTTP"), "final"));
  sent.on("response", (head) => {
    response = head;
    head.on("error", () => fail(cutShort()));
    head.on("data", (chunk: Buffer) => receiver.onData(chunk) || head.pause());
    head.on("end", () => {
      socket.destroy();
      receiver.onEnd();
    });
    receiver.onHead(head.statusCode ?? 0, headersFrom(head.rawHeaders));
  });
  sent.end(body);
}
