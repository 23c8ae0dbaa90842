import {
  createSecureServer,
  type IncomingHttpHeaders,
  type SecureServerOptions,
  type ServerHttp2Stream,
} from "node:http2";
import { certificate, listen } from "./support.js";

export type Http2Route = string | ((stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void);

/** A site on loopback that speaks only HTTP/2. With `allowHTTP1`, it answers every older request with "over HTTP/1.1". */
export async function startHttp2Site(routes: Record<string, Http2Route>, options: SecureServerOptions = {}) {
  const seen = { paths: [] as string[], connections: 0, closeCodes: [] as number[] };
  const server = createSecureServer({ ...certificate("valid"), ...options });
  server.on("secureConnection", () => seen.connections++);
  server.on("session", (session) => {
    session.on("stream", (stream, headers) => {
      const path = headers[":path"] ?? "";
      seen.paths.push(path);
      stream.on("error", () => {}).on("close", () => seen.closeCodes.push(stream.rstCode));
      const route = routes[path] ?? routes["*"];
      if (typeof route === "function") return route(stream, headers);
      stream.respond({ ":status": route === undefined ? 404 : 200, "content-type": "text/html" });
      stream.end(route);
    });
  });
  if (options.allowHTTP1) {
    server.on("request", (request, response) => request.httpVersionMajor === 1 && response.end("over HTTP/1.1"));
  }
  const { port, sockets } = await listen(server);
  return { port, sockets, seen, url: (path = "/", host = "site.test") => `https://${host}:${port}${path}` };
}
