import { once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Fetcher } from "../../src/index.js";
import { before, workerOn } from "../admin/support.js";
import { links, paths, startCrawler } from "../support/crawl.js";
import { htmlResponse } from "../support/web.js";

const HEALTHY = "http://healthy.test/";
const hanging = (count: number) => Array.from({ length: count }, (_, n) => `http://hang${n}.test/`);

/** Only healthy.test answers everything. The other hosts answer the paths given, and hang on the rest. */
function network(answered: string[]) {
  const seen = { healthyPages: 0, open: 0, mostOpen: 0 };
  const fetcher: Fetcher = {
    async fetch(request, signal) {
      const { pathname } = new URL(request.url);
      const isHealthy = request.url.startsWith(HEALTHY);
      request.onSent?.();
      seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
      if (isHealthy || answered.includes(pathname)) await nextTurn();
      else await new Promise((resolve) => signal.addEventListener("abort", resolve));
      seen.open--;
      if (pathname === "/robots.txt") return htmlResponse(undefined);
      if (isHealthy) seen.healthyPages++;
      return htmlResponse(`<p>${request.url}</p>${links(...paths(12))}`);
    },
  };
  return { seen, options: { fetcher, sitemaps: false, delay: "50ms", timeout: "1h" } };
}

/** Crawls until the healthy host has given all its pages. No request times out before then. */
async function crawlHealthy(seeds: string[], answered: string[], settings = {}) {
  const { seen, options } = network(answered);
  const crawler = await startCrawler({ seeds, ...options, ...settings });
  const stop = new AbortController();
  await crawler.crawl({ signal: stop.signal, maxTime: "30s", onVisit: () => seen.healthyPages === 13 && stop.abort() });
  return seen;
}

test.each([
  ["40 hosts whose pages hang", 40, ["/robots.txt", "/"]],
  ["100 hosts that never answer", 100, []],
])("a healthy host is crawled behind %s", async (_name, count, answered) => {
  expect((await crawlHealthy([...hanging(count), HEALTHY], answered)).healthyPages).toBe(13);
});

test("a concurrency that the user gave is never passed, and a healthy host keeps a place in it", async () => {
  const seen = await crawlHealthy([HEALTHY, ...hanging(40)], [], { concurrency: 8 });
  expect(seen).toMatchObject({ healthyPages: 13, mostOpen: 8 });
});

test("under that cap, hosts that hung in one run do not go first in the next", async () => {
  const { seen, options } = network([]);
  const crawler = await startCrawler({ seeds: [...hanging(4), HEALTHY], ...options, concurrency: 4 });
  await crawler.crawl({ maxTime: "1s" });
  expect(seen.healthyPages).toBe(0);
  await crawler.crawl({ maxTime: "1s" });
  expect(seen.healthyPages).toBeGreaterThan(0);
});

test("a request times out while the run is in a long sweep", async () => {
  const crawler = await startCrawler();
  let request: AbortSignal | undefined;
  const fetcher: Fetcher = { fetch: (_request, signal) => new Promise(() => (request ??= signal)) };
  const { handle, store } = await workerOn(crawler, fetcher);
  const crawling = handle.crawl({ seeds: [HEALTHY], timeout: "3s", retries: 0, patience: 0 });
  await expect.poll(() => request).toBeDefined();

  const aborted: boolean[] = [];
  before(store.sweep, "step", async () => {
    aborted.push(request!.aborted);
    await Promise.race([once(request!, "abort"), sleep(10_000, undefined, { ref: false })]);
    aborted.push(request!.aborted);
  });
  await crawler.config.set("exclude", "/x");
  await crawling;
  expect(aborted).toEqual([false, true]);
});
