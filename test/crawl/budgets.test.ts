import { expect, test } from "vitest";
import { DAY, links, paths, startCrawler } from "../support/crawl.js";
import { type Site, startSite } from "../support/site.js";
import { Web } from "../support/web.js";

function siteOf(pages: number): Promise<Site> {
  return startSite({ "/": links(...paths(pages - 1)), "*": ({ url }) => `page ${url}` });
}

test("max-pages is exact, and the next run carries on", async () => {
  const site = await siteOf(12);
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 8 });
  expect(await crawler.crawl({ maxPages: 5 })).toMatchObject({ stoppedBy: "max-pages", visited: 5, queued: 7 });
  expect(site.pageRequests).toHaveLength(5);
  expect(await crawler.crawl({ maxPages: 7 })).toMatchObject({ stoppedBy: "done", visited: 7, queued: 0 });
  expect(site.takePages()).toEqual(["/", ...paths(11)].sort());
});

test("retries, sitemaps and pages that robots.txt forbids spend nothing", async () => {
  const site = await startSite({
    "/robots.txt": "User-agent: *\nDisallow: /no",
    "/": links("/no1", "/no2", "/flaky", "/a", "/b"),
    "/flaky": (_request, _response, nth) => (nth < 3 ? { status: 500 } : "at last"),
    "*": "page",
  });
  const crawler = await startCrawler({ seeds: [site.url()], speed: 10, timeout: "10m" });
  expect(await crawler.crawl({ maxPages: 3 })).toMatchObject({ stoppedBy: "max-pages", added: 3, queued: 1 });
  expect(site.takePages()).toEqual(["/", "/a", "/flaky", "/flaky", "/flaky"]);
});

test("a host that is down spends none of the budget, even with a higher priority", async () => {
  const [down, up] = [await siteOf(5), await siteOf(9)];
  const crawler = await startCrawler({ seeds: [`${down.url()} priority=1`], retries: 0 });
  await crawler.crawl({ maxPages: 1 });
  await down.stop();
  expect(await crawler.crawl({ seeds: [up.url()], maxPages: 4 })).toMatchObject({ stoppedBy: "max-pages", added: 4 });
});

test("max-pages is kept for known work of a higher priority while that host waits", async () => {
  const [high, low] = [await siteOf(5), await siteOf(20)];
  const crawler = await startCrawler({ seeds: [`${high.url()} priority=1`] });
  await crawler.crawl({ maxPages: 1 });
  high.latencyMs = 30;
  await crawler.crawl({ seeds: [low.url()], maxPages: 6, perHost: 1 });
  expect([high.pageRequests.length, low.pageRequests.length]).toEqual([5, 2]);
});

test("max-pages-per-host gives every host its share", async () => {
  const [large, small] = [await siteOf(10), await siteOf(2)];
  const crawler = await startCrawler({ seeds: [large.url(), small.url()] });
  expect(await crawler.crawl({ maxPagesPerHost: 4 })).toMatchObject({ stoppedBy: "max-pages", visited: 6, queued: 6 });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", visited: 6 });
});

test("a host's budget covers both its schemes", async () => {
  const web = new Web(() => links(...paths(5, "http://a.test/"), ...paths(5, "https://a.test/")));
  await (await startCrawler({ seeds: ["https://a.test/"], fetcher: web })).crawl({ maxPagesPerHost: 6 });
  expect(web.asked).toHaveLength(6);
});

test("max-time ends a run whose request hangs, and that page stays queued", async () => {
  const site = await startSite({ "/": () => undefined });
  const crawler = await startCrawler({ seeds: [site.url()], speed: 10, timeout: "1h" });
  expect(await crawler.crawl({ maxTime: "5s" })).toMatchObject({ stoppedBy: "max-time", failed: 0, queued: 1 });
});

test("max-time-per-host leaves a slow host without waiting out its delay", async () => {
  const slow = await siteOf(5);
  slow.serve({ "/robots.txt": "User-agent: *\nCrawl-delay: 3600" });
  const quick = await siteOf(3);
  const crawler = await startCrawler({ seeds: [slow.url(), quick.url()], speed: 10, timeout: "1h" });
  expect(await crawler.crawl({ maxTimePerHost: "10s" })).toMatchObject({ stoppedBy: "max-time" });
  expect(quick.pageRequests).toHaveLength(3);
});

test("under a budget, unvisited and stale pages take turns", async () => {
  const site = await siteOf(7);
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl();
  site.takePages();
  site.serve({ "/": links(...paths(6), ...paths(100, "/new")) });
  crawler.clock.skip(DAY);
  expect(await crawler.crawl({ maxPages: 9 })).toMatchObject({ changed: 1, added: 4, unchanged: 4 });
  const singles = [await crawler.crawl({ maxPages: 1 }), await crawler.crawl({ maxPages: 1 })];
  expect(singles.map(({ added }) => added).sort((a, b) => a - b)).toEqual([0, 1]);
});

test("a disk under min-free stops the run before any request", async () => {
  const site = await siteOf(2);
  const summary = await (await startCrawler({ seeds: [site.url()] })).crawl({ minFree: "1000TB" });
  expect(summary).toMatchObject({ stoppedBy: "disk", queued: 1, notes: [expect.stringContaining("--min-free")] });
  expect(site.requests).toEqual([]);
});
