import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type CrawledPage, type Fetcher, LockedError, UsageError } from "../../src/index.js";
import { links, paths, startCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { htmlResponse, Web } from "../support/web.js";

test("onPage gets each page before it is stored, one at a time, as pages() gives it later", async () => {
  const site = await startSite({
    "/": links(...paths(4), "/lost"),
    "/lost": { status: 404 },
    "*": "<title>T</title>text",
  });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 4 });
  const handed: Record<string, CrawledPage> = {};
  let busy = 0;
  await crawler.crawl({
    async onPage(page) {
      const path = new URL(page.url).pathname;
      expect(busy++).toBe(0);
      await sleep(5);
      expect(await crawler.records(site)).not.toHaveProperty([path]);
      handed[path] = page;
      busy--;
    },
  });
  expect(Object.keys(handed)).toHaveLength(6);
  expect(handed).toEqual(await crawler.records(site));
});

test("if onPage throws, the run stops with that error and its page stays due", async () => {
  const site = await startSite({ "/": links("/a", "/b"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  const error = new Error("no room");
  const failing = crawler.crawl({ onPage: ({ url }) => url.endsWith("/a") && Promise.reject(error) });
  await expect(failing).rejects.toBe(error);
  expect(Object.keys(await crawler.records(site))).toEqual(["/"]);
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", added: 2 });
});

test("document is built once, and from the stored page after a 304", async () => {
  const site = await startSite({
    "/": ({ headers }) =>
      headers["if-none-match"] ? { status: 304 } : { headers: { etag: '"1"' }, body: "<h1>Café</h1>" },
  });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  const pages: CrawledPage[] = [];
  for (let run = 0; run < 2; run++) await crawler.crawl({ onPage: (page) => pages.push(page) });
  expect(pages.map(({ document, text }) => [document.querySelector("h1")?.text, text])).toEqual([
    ["Café", "Café"],
    ["Café", "Café"],
  ]);
  expect(pages[0]?.document).toBe(pages[0]?.document);
});

test("a signal stops the run, and the next one visits the rest", async () => {
  const site = await startSite({ "/": links(...paths(30)), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], trapGuard: false });
  expect(await crawler.crawl({ signal: AbortSignal.abort() })).toMatchObject({ stoppedBy: "signal", queued: 1 });
  expect(site.requests).toEqual([]);
  const stop = new AbortController();
  const first = await crawler.crawl({ signal: stop.signal, onPage: ({ url }) => url.endsWith("/p2") && stop.abort() });
  expect(first.stoppedBy).toBe("signal");
  expect((await crawler.crawl()).added).toBe(31 - first.added);
  expect(first.added).toBeLessThan(31);
});

test("timers and signals get their turn although the fetcher never waits", async () => {
  const stop = new AbortController();
  let pages = 0;
  const fetcher: Fetcher = {
    fetch(request) {
      request.onSent?.();
      if (++pages === 10) setTimeout(() => stop.abort());
      return Promise.resolve(htmlResponse(links(`/${pages}a`, `/${pages}b`)));
    },
  };
  const crawler = await startCrawler({ seeds: ["https://a.test/"], fetcher, trapGuard: false });
  expect(await crawler.crawl({ signal: stop.signal, maxPages: 20_000 })).toMatchObject({ stoppedBy: "signal" });
});

test("records are dated by the replaced clock, even one that stands still", async () => {
  const at = "2001-02-03T04:05:06.000Z";
  const clock = { now: () => Date.parse(at) };
  const crawler = await startCrawler({ seeds: ["https://a.test/"], fetcher: new Web(() => "page"), clock });
  await crawler.crawl();
  expect(await crawler.crawl()).toMatchObject({ visited: 0 });
  expect(await crawler.crawl({ recrawlAfter: 0 })).toMatchObject({ visited: 1 });
  expect(await crawler.crawl({ recrawlAfter: 0 })).toMatchObject({ visited: 1 });
  const dates: string[] = [];
  for await (const page of crawler.pages()) dates.push(page.lastCrawledAt);
  expect(dates).toEqual([at]);
});

test("close stops a run whose fetcher never answers, closes that fetcher once and frees the database", async () => {
  const calls = { fetch: 0, close: 0 };
  const fetcher: Fetcher = {
    fetch: () => new Promise(() => calls.fetch++),
    async close() {
      calls.close++;
    },
  };
  const crawler = await startCrawler({ seeds: ["https://a.test/"], fetcher, speed: 10, timeout: "1h" });
  const running = crawler.crawl();
  await expect.poll(() => calls.fetch, { timeout: 20_000 }).toBe(1);
  const other = await crawler.another({ fetcher: new Web(() => "page") });
  await expect(crawler.crawl()).rejects.toThrow(LockedError);
  await expect(other.crawl()).rejects.toThrow(LockedError);

  await Promise.all([crawler.close(), crawler.close()]);
  expect(await running).toMatchObject({ stoppedBy: "signal", queued: 1 });
  expect(calls.close).toBe(1);
  await expect(crawler.status()).rejects.toThrow(/closed/);
  expect(await other.crawl()).toMatchObject({ added: 1 });
});

test("a bad option or seed is refused and remembers nothing", async () => {
  const crawler = await startCrawler({ fetcher: new Web(() => links("/a")) });
  await expect(crawler.crawl()).rejects.toThrow(/no seeds/);
  await expect(crawler.crawl({ seeds: ["https://a.test/"], maxDepth: 0, delay: "soon" })).rejects.toThrow(UsageError);
  await expect(crawler.crawl({ seeds: ["ftp://a.test/"], maxDepth: 0 })).rejects.toThrow(UsageError);
  expect(await crawler.crawl({ seeds: ["https://a.test/"] })).toMatchObject({ visited: 2 });
});
