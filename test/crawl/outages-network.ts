import { setImmediate as nextTurn } from "node:timers/promises";
import type { FailureCode } from "../../src/model/failure.js";
import type { Fetcher, FetchResult } from "../../src/model/fetcher.js";
import { links } from "../support/crawl.js";
import type { Handler, Site } from "../support/site.js";

/** The page at `path` of a site of `size` pages, each of which links to two more. */
function treePage(size: number, path: string): string {
  const n = Number(path.slice(1));
  const children = [2 * n + 1, 2 * n + 2].filter((child) => child < size).map((child) => `/${child}`);
  return `<title>Page ${n}</title><p>Item ${n}</p>${links(...children)}`;
}

export function tree(size: number): Handler {
  return (request) => treePage(size, request.url ?? "/");
}

export function robots(...lines: string[]) {
  return { headers: { "content-type": "text/plain" }, body: lines.join("\n") };
}

export function asked(site: Site, path: string): number {
  return site.requests.filter((request) => request.path === path).length;
}

/** Any number of like sites in memory, behind a network that can fail. */
export class Network implements Fetcher {
  readonly pages: string[] = [];
  /** Says how a request fails, if it does. */
  failure: (url: URL) => FailureCode | null = () => null;

  constructor(private readonly pagesPerSite: number) {}

  seeds(count: number): string[] {
    return Array.from({ length: count }, (_, n) => `http://site${n}.test/`);
  }

  async fetch(request: { url: string }): Promise<FetchResult> {
    await nextTurn();
    const url = new URL(request.url);
    const code = this.failure(url);
    if (code) return { kind: "failure", code, message: "the network is down" };
    if (url.pathname.includes(".")) return { kind: "response", status: 404, headers: {}, body: null };
    this.pages.push(url.href);
    const body = Buffer.from(treePage(this.pagesPerSite, url.pathname));
    return { kind: "response", status: 200, headers: { "content-type": "text/html" }, body };
  }
}
