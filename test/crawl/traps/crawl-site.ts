import { setImmediate as nextTurn } from "node:timers/promises";
import Database from "better-sqlite3";
import type { Fetcher } from "../../../src/index.js";
import { startCrawler } from "../../support/crawl.js";
import { htmlResponse } from "../../support/web.js";

export const ORIGIN = "http://site.test";

/** Gives the HTML at a path and query, or null for a 404. robots.txt blocks `/cart`. */
export type Site = (target: string) => string | null;

export interface Manner {
  order: "bfs" | "dfs";
  perHost: number;
  /** Pages to a run. */
  runPages: number;
}

export const MANNERS: Manner[] = [
  { order: "bfs", perHost: 1, runPages: Infinity },
  { order: "bfs", perHost: 16, runPages: Infinity },
  { order: "bfs", perHost: 4, runPages: 50 },
  { order: "dfs", perHost: 1, runPages: Infinity },
  { order: "dfs", perHost: 4, runPages: 50 },
];

export const PLAIN: Manner = { order: "bfs", perHost: 1, runPages: Infinity };
export const WIDE: Manner = { ...PLAIN, perHost: 16 };

/** Crawls every site in every manner, and prints the figures for docs/traps.md. Otherwise the manners take turns. */
export const IN_FULL = Boolean(process.env.TRAPS_IN_FULL);
export const inManners = <T>(sites: Record<string, T>, isLarge = (_site: T) => false) =>
  Object.entries(sites).flatMap(([name, site], n) => {
    const manners = IN_FULL ? MANNERS : [isLarge(site) ? WIDE : MANNERS[n % MANNERS.length]!];
    return manners.map((manner) => ({ name, site, ...manner }));
  });
export const HOW = "$order, $perHost at once, $runPages to a run";

/** Crawls a site to its end, or until `limit` pages have been asked for. */
export async function crawlSite(site: Site, { order, perHost, runPages }: Manner, limit: number, start = "/") {
  const fetched: string[] = [];
  const fetcher: Fetcher = {
    async fetch(request) {
      const target = request.url.slice(ORIGIN.length);
      request.onSent?.();
      await nextTurn();
      if (target === "/robots.txt") return htmlResponse("User-agent: *\nDisallow: /cart");
      fetched.push(target);
      return htmlResponse(site(target) ?? undefined);
    },
  };
  const crawler = await startCrawler({ seeds: [ORIGIN + start], fetcher, order, perHost, sitemaps: false });
  for (let isDone = false; !isDone && fetched.length < limit; ) {
    const { stoppedBy } = await crawler.crawl({ maxPages: Math.min(runPages, limit - fetched.length) });
    isDone = stoppedBy === "done";
  }
  const cut = [];
  for await (const { url } of crawler.report("traps")) cut.push(url);
  const db = new Database(crawler.db, { readonly: true });
  const storedFamilies = db.prepare("SELECT count(*) FROM family").pluck().get();
  db.close();
  return { fetched, cut, storedFamilies };
}
