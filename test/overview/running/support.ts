import { describe, onTestFinished, vi } from "vitest";
import type { Crawler, Progress } from "../../../src/index.js";
import { links, paths, startCrawler, type TestCrawler, type TestOptions } from "../../support/crawl.js";
import { noPostgres, sharedServer } from "../../support/postgres.js";
import { type Routes, type Site, startSite } from "../../support/site.js";

export const until = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 25_000, interval: 20 });

export interface Setup {
  start: (options?: TestOptions) => Promise<TestCrawler>;
  workers: number;
}

/** Runs the tests with one worker on SQLite, and with two on PostgreSQL. */
export function onBothStores(tests: (setup: Setup) => void): void {
  describe("on SQLite", () => tests({ start: startCrawler, workers: 1 }));
  describe.skipIf(noPostgres)("with two workers on PostgreSQL", () => {
    const server = sharedServer();
    tests({ start: (options) => startCrawler({ ...options, db: server().newUrl() }), workers: 2 });
  });
}

/** A home page that links to `first`, and then to so many more pages. */
export function siteOf(pages: number, first: Routes = {}): Promise<Site> {
  return startSite({
    "/": links(...Object.keys(first), ...paths(pages)),
    "*": ({ url }) => `<p>Page ${url}`,
    ...first,
  });
}

/** Crawls in the background, with workers of its own, until the test ends. */
export async function keepCrawling(crawler: TestCrawler, sites: Site[], workers: number, options: TestOptions = {}) {
  await crawler.seeds.add(sites.map((site) => site.url()));
  const stopping = new AbortController();
  const seen: Progress[][] = [];
  const ends: ReturnType<Crawler["crawl"]>[] = [];
  for (let n = 0; n < workers; n++) {
    const worker = await crawler.another({ delay: 0, minFree: 0, ...options });
    const own: Progress[] = [];
    seen.push(own);
    ends.push(worker.crawl({ signal: stopping.signal, onProgress: (progress) => void own.push(progress) }));
  }
  const stop = async (): Promise<void> => {
    stopping.abort();
    await Promise.all(ends);
  };
  onTestFinished(stop);
  return { seen, stop };
}
