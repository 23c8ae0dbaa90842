import { setImmediate as nextTurn } from "node:timers/promises";
import type { Fetcher, FetchRequest, FetchResult } from "../../src/index.js";

/** Stands in for the network where a test needs host names, or more hosts than it is worth starting servers for. */
export class Web implements Fetcher {
  /** The pages asked for, in order. */
  readonly asked: string[] = [];

  /** `pageAt` gives a URL's HTML, or nothing for a 404. */
  constructor(private readonly pageAt: (url: URL) => string | undefined) {}

  async fetch(request: FetchRequest): Promise<FetchResult> {
    const url = new URL(request.url);
    const isPage = url.pathname !== "/robots.txt" && url.pathname !== "/sitemap.xml";
    if (isPage) this.asked.push(url.href);
    request.onSent?.();
    await nextTurn();
    return htmlResponse(isPage ? this.pageAt(url) : undefined);
  }

  get hostsAsked(): string[] {
    return this.asked.map((url) => new URL(url).host);
  }
}

export function htmlResponse(html: string | undefined): FetchResult {
  const status = html === undefined ? 404 : 200;
  return { kind: "response", status, headers: { "content-type": "text/html" }, body: Buffer.from(html ?? "") };
}
