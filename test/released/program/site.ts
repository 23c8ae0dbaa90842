import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const HOME = `<html lang="en"><title>Home</title><meta name="description" content="The start">
<link rel="canonical" href="/"><meta property="og:title" content="Home">
<script type="application/ld+json">{"@type":"WebSite"}</script><h1>Welcome</h1><p>Where to go from here.</p>
${["/news", "/docs/a", "/docs/b", "/old", "/missing", "/error", "/private", "/endless/1"]
  .map((path) => `<a href="${path}">link</a>`)
  .join(" ")}`;

const MANUAL = `<title>Manual</title><h1>Manual</h1><p>${"A lighthouse keeper trims the wick at dusk. ".repeat(12)}</p>`;

/** A site on loopback that gives every report a row. `edit` changes its page /news. */
export async function serveSite() {
  let weather = "rain";
  const server = createServer(({ url = "" }, response) => {
    const send = (status: number, body = "", headers = {}): void =>
      void response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);
    if (url === "/") send(200, HOME);
    else if (url === "/news")
      send(200, `<title>News</title><h1>Today: ${weather}</h1><p>Expect ${weather} on the coast.</p>`);
    else if (url.startsWith("/docs/")) send(200, MANUAL);
    else if (url.startsWith("/endless/")) send(200, `<p>Nothing here.</p><a href="${url}/more">more</a>`);
    else if (url === "/old") send(301, "", { location: "/news" });
    else if (url === "/error") send(403);
    else if (url === "/robots.txt") send(200, "User-agent: *\nDisallow: /private", { "content-type": "text/plain" });
    else send(404);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    edit: (): void => void (weather = "sunshine"),
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
