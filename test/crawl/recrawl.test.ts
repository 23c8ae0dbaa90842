import { expect, test } from "vitest";
import { DAY, HOUR, links, MINUTE, startCrawler } from "../support/crawl.js";
import { type Handler, startSite } from "../support/site.js";

const MODIFIED = "Mon, 01 Jan 2024 00:00:00 GMT";

function tagged(body: string): Handler {
  return ({ headers }) => (headers["if-none-match"] === '"1"' ? { status: 304 } : { headers: { etag: '"1"' }, body });
}

test("a daily job revisits every page although it starts early and the last run took hours", async () => {
  const site = await startSite({ "/": links("/late") });
  const crawler = await startCrawler({ seeds: [site.url()] });
  site.serve({ "/late": (_request, _response, nth) => (nth === 1 && crawler.clock.skip(5 * HOUR), "late") });
  await crawler.crawl();
  site.takePages();
  crawler.clock.skip(10 * HOUR);
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", visited: 0 });
  expect(site.requests).toEqual([]);
  crawler.clock.skip(9 * HOUR - 20 * MINUTE);
  expect(await crawler.status()).toMatchObject({ due: 2 });
  expect(await crawler.crawl()).toMatchObject({ unchanged: 2 });
});

test("no page is due before half its interval", async () => {
  const site = await startSite({ "/": links("/late") });
  const crawler = await startCrawler({ seeds: [site.url()] });
  site.serve({ "/late": (_request, _response, nth) => (nth === 1 && crawler.clock.skip(20 * HOUR), "late") });
  await crawler.crawl();
  site.takePages();
  crawler.clock.skip(4 * HOUR);
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/"]);
  crawler.clock.skip(9 * HOUR);
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/late"]);
});

test("a pattern beats a host rule, and the longer pattern the shorter", async () => {
  const site = await startSite({ "/": links("/news/a", "/news/old/b", "/about"), "*": "page" });
  const recrawlAfter = ["1m", `${site.hostname}=7d`, "/news/=1h", "/news/old/=never"];
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter });
  const after = async (ms: number): Promise<string[]> => {
    crawler.clock.skip(ms);
    await crawler.crawl();
    return site.takePages();
  };
  await after(0);
  expect(await after(10 * MINUTE)).toEqual([]);
  expect(await after(HOUR)).toEqual(["/news/a"]);
  expect(await after(1000 * DAY)).toEqual(["/", "/about", "/news/a"]);
});

test("an interval of 0 revisits everything once, failed pages too, and ends", async () => {
  const site = await startSite({ "/": links("/a", "/bad", "/lost"), "/a": links("/"), "/bad": { status: 403 } });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  for (let run = 0; run < 3; run++) {
    await crawler.crawl();
    expect(site.takePages()).toEqual(["/", "/a", "/bad", "/lost"]);
  }
});

test("a 304 keeps the content, and the children of an unchanged parent are still revisited", async () => {
  const site = await startSite({
    "/": tagged(`<title>Home</title>${links("/dated", "/edited")}`),
    "/dated": ({ headers }) =>
      headers["if-modified-since"] === MODIFIED
        ? { status: 304 }
        : { headers: { "last-modified": MODIFIED }, body: "d" },
    "/edited": (_request, _response, nth) => `edition ${nth}`,
  });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  await crawler.crawl();
  const before = (await crawler.records(site))["/"];
  for (let run = 0; run < 2; run++) {
    site.takePages();
    expect(await crawler.crawl()).toMatchObject({ unchanged: 2, changed: 1 });
    const conditional = site.requests.filter(({ headers }) => headers["if-none-match"] ?? headers["if-modified-since"]);
    expect(conditional.map(({ path }) => path).sort()).toEqual(["/", "/dated"]);
  }
  expect((await crawler.records(site))["/"]).toEqual({
    ...before,
    lastCrawledAt: expect.any(String),
    responseMs: expect.any(Number),
  });
});

test("gone needs a 410 or a second 404, and erases nothing", async () => {
  const site = await startSite({ "/": links("/blip", "/lost", "/ended"), "*": tagged("<title>Kept</title>") });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0, speed: 10, timeout: "10m" });
  await crawler.crawl();
  site.takePages();
  site.serve({
    "/blip": (_request, _response, nth) => (nth === 2 ? { status: 404 } : tagged("")),
    "/lost": { status: 404 },
    "/ended": { status: 410 },
  });
  expect(await crawler.crawl()).toMatchObject({ visited: 4, gone: 2, unchanged: 2 });
  expect(site.takePages()).toEqual(["/", "/blip", "/blip", "/ended", "/lost", "/lost"]);
  expect((await crawler.records(site))["/lost"]).toMatchObject({ state: "missing", status: 404, title: "Kept" });

  site.serve({ "/lost": tagged("") });
  expect(await crawler.crawl()).toMatchObject({ gone: 0, changed: 1 });
  expect((await crawler.records(site))["/lost"]).toMatchObject({ state: "ok", status: 200, title: "Kept" });
});

test("a visit that is dated in the future is due", async () => {
  const site = await startSite({ "/": links("/a"), "/a": "a" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  crawler.clock.skip(365 * DAY);
  await crawler.crawl();
  crawler.clock.skip(-365 * DAY);
  expect(await crawler.crawl()).toMatchObject({ unchanged: 2 });
  expect(await crawler.crawl()).toMatchObject({ visited: 0 });
});

test("requeue makes due what matches, or what failed, even if it is never due by itself", async () => {
  const site = await startSite({ "/": links("/a", "/b", "/bad"), "/bad": { status: 403 }, "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: "never" });
  await crawler.crawl();
  site.takePages();
  expect([await crawler.requeue({ failed: true }), await crawler.requeue({ pattern: "/a" })]).toEqual([1, 1]);
  await crawler.crawl();
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/a", "/bad"]);
});

test("due pages are visited behind new and due seeds that together fill a claim", async () => {
  const site = await startSite({ "/old0": links("/leaf"), "*": "Page" });
  const seeds = (name: string) => Array.from({ length: 10 }, (_, n) => site.url(`/${name}${n}`));
  const crawler = await startCrawler({ seeds: seeds("old"), perHost: 1, sitemaps: false });
  await crawler.crawl();
  crawler.clock.skip(DAY);
  expect(await crawler.crawl({ seeds: seeds("new") })).toMatchObject({ stoppedBy: "done", added: 10, unchanged: 11 });
});
