import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo, Server, Socket } from "node:net";
import { onTestFinished } from "vitest";
import type { FetchRequest, FetchResult } from "../../src/model/fetcher.js";
import { createHttpFetcher, type HttpFetcherOptions } from "../../src/fetch/http/http-fetcher.js";
import type { Handler } from "../support/site.js";

/** A fetcher that knows no real name and no real proxy, and is closed when the test ends. */
export function startFetcher(options: HttpFetcherOptions = {}) {
  const fetcher = createHttpFetcher({ env: {}, lookup: async () => [], ...options });
  onTestFinished(() => fetcher.close());
  const get = (url: string, request: Partial<FetchRequest> = {}, signal = new AbortController().signal) =>
    fetcher.fetch({ url, headers: {}, allowPrivate: true, bodyLimit: () => 10_000_000, ...request }, signal);
  return { fetcher, get };
}

/** The body as text, or the failure's code in angle brackets. */
export function outcome(result: FetchResult): string | null {
  if (result.kind === "failure") return `<${result.code}>`;
  return result.body && Buffer.from(result.body).toString();
}

/** A route that writes these bytes and closes the connection. */
export function raw(bytes: string): Handler {
  return (request) => void request.socket.end(bytes, "latin1");
}

/** Listens on loopback until the test ends. `sockets` holds the connections that are open. */
export async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { port: (server.address() as AddressInfo).port, sockets };
}

/** The options of a TLS server. A fetcher trusts it when given `cert` as its `ca`. */
export function certificate(name: "valid" | "expired") {
  const read = (file: string) => readFileSync(new URL(`certificates/${file}.pem`, import.meta.url), "utf8");
  return { key: read("key"), cert: read(name) };
}
