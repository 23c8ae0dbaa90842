import { expect, test } from "vitest";
import { DAY, HOUR, links, paths, startCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { Web } from "../support/web.js";

test("a bare run resumes the same crawl and never a wider one", async () => {
  const site = await startSite({ "/docs/": links("a", "b", "no", "/blog"), "/docs/b": links("deep"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url("/docs/")], scope: "prefix", exclude: "*/no", maxDepth: 1 });
  await crawler.crawl({ maxPages: 1 });
  expect(await (await crawler.another()).crawl()).toMatchObject({ stoppedBy: "done", visited: 2 });
  expect(site.takePages()).toEqual(["/docs/", "/docs/a", "/docs/b"]);
});

test("wider settings let known URLs in, and fetch no page again", async () => {
  const site = await startSite({
    "/robots.txt": "User-agent: *\nDisallow: /docs/secret",
    "/docs/": links("a", "no", "secret", "/blog"),
    "/docs/a": links("deep"),
    "*": "page",
  });
  const crawler = await startCrawler();
  await crawler.crawl({ seeds: [site.url("/docs/")], scope: "prefix", exclude: "*/no", maxDepth: 1 });
  site.takePages();
  await crawler.crawl({ maxDepth: 2 });
  expect(site.takePages()).toEqual(["/docs/deep"]);
  await crawler.crawl({ scope: "host" });
  expect(site.takePages()).toEqual(["/blog"]);
  await crawler.config.unset("exclude");
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/docs/no"]);
  await crawler.crawl({ ignoreRobots: true });
  expect(site.takePages()).toEqual(["/docs/secret"]);
});

test("narrower settings keep pages but stop their visits, until they are lifted", async () => {
  const site = await startSite({ "/": links("/x1", "/x2", "/y"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl({ maxPages: 2 });
  site.takePages();
  await crawler.config.set("exclude", "/x");
  crawler.clock.skip(DAY);
  expect(await crawler.status()).toMatchObject({ queued: 1, crawled: 2, due: 1 });
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/y"]);
  await crawler.config.unset("exclude");
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/x1", "/x2"]);
});

test("new intervals apply to pages that are already crawled", async () => {
  const site = await startSite({ "/": links("/news"), "/news": "news" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl({ recrawlAfter: "never", sitemaps: false });
  crawler.clock.skip(2 * HOUR);
  expect(await crawler.crawl({ recrawlAfter: "/news=1h" })).toMatchObject({ visited: 1 });
  expect(await crawler.crawl({ recrawlAfter: "2h" })).toMatchObject({ visited: 1 });
  crawler.clock.skip(DAY);
  expect(await crawler.crawl({ recrawlAfter: ["7d", "/news=7d"] })).toMatchObject({ visited: 0 });
});

test("a new priority applies to URLs that are already queued", async () => {
  const web = new Web(() => links(...paths(9)));
  const crawler = await startCrawler({ seeds: ["https://a.test/", "https://b.test/"], fetcher: web });
  await crawler.crawl({ maxPagesPerHost: 1 });
  await crawler.crawl({ priority: "b.test=1", maxPages: 4 });
  await crawler.crawl({ priority: "a.test=2", maxPages: 4 });
  expect(web.hostsAsked.slice(2).join(" ")).toBe(`${"b.test ".repeat(4)}${"a.test ".repeat(4)}`.trim());
});

test("a setting that is changed during a run takes effect in it", async () => {
  const site = await startSite({ "/": links(...paths(500), "/last"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], delay: "1s", speed: 20, timeout: "1h", trapGuard: false });
  const editor = await crawler.another();
  const summary = await crawler.crawl({
    onPage: ({ url }) => url === site.url("/p1") && editor.config.set("exclude", "/p"),
  });
  expect(summary).toMatchObject({ stoppedBy: "done", queued: 0 });
  expect(site.pageRequests.length).toBeLessThan(20);
  expect(site.pageRequests.at(-1)).toBe("/last");
});

test("an edit in a run's last moment is still taken in", async () => {
  const site = await startSite({ "/": links("/a", "/last"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl({ maxPages: 2 });
  const editor = await crawler.another();
  const other = await startSite({ "/": "other" });
  await crawler.crawl({
    async onPage({ url }) {
      if (url !== site.url("/last")) return;
      await editor.requeue({ pattern: "/a" });
      await editor.seeds.add([other.url()]);
    },
  });
  expect(site.takePages()).toEqual(["/", "/a", "/a", "/last"]);
  expect(other.pageRequests).toEqual(["/"]);
});
