import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { DAY, HOUR, links, startCrawler } from "../support/crawl.js";
import { type Reply, startSite } from "../support/site.js";
import { asked, robots } from "./outages-network.js";

const xml = (body: string): Reply => ({ headers: { "content-type": "application/xml" }, body });
const each = (tag: string, urls: string[]) => urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join("");
const sitemap = (urls: string[]) => xml(`<urlset>${each("url", urls)}</urlset>`);
const index = (urls: string[]) => xml(`<sitemapindex>${each("sitemap", urls)}</sitemapindex>`);
const feed = (url: string) => xml(`<rss><channel><item><link>${url}</link></item></channel></rss>`);
const redirect = (location: string): Reply => ({ status: 301, headers: { location } });
const ANNOUNCING = '<link rel="alternate" type="application/rss+xml" href="/rss">';

async function startListedSite() {
  const site = await startSite({ "/": ANNOUNCING, "*": "Leaf" });
  site.serve({ "/sitemap.xml": sitemap([site.url("/mapped")]), "/rss": feed(site.url("/story")) });
  return site;
}

test("sitemaps and feeds lead to pages at depth 1, and are no pages themselves", async () => {
  const site = await startListedSite();
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl({ maxPages: 3 })).toMatchObject({ visited: 3, queued: 0, notes: [] });
  const depths = Object.entries(await crawler.records(site)).map(([path, { depth }]) => [path, depth]);
  expect(Object.fromEntries(depths)).toEqual({ "/": 0, "/mapped": 1, "/story": 1 });
  expect(await crawler.status()).toMatchObject({ crawled: 3, queued: 0 });
});

test("no more than four of a site are read at once, and none is left out", async () => {
  const names = Array.from({ length: 12 }, (_, n) => `/map-${n}`);
  const site = await startSite({ "/": "Home", "*": "Leaf" });
  let open = 0;
  let most = 0;
  site.serve({ "/sitemap.xml": index(names.map((name) => site.url(name))) });
  for (const name of names) {
    site.serve({
      [name]: async () => {
        most = Math.max(most, ++open);
        await sleep(100);
        open--;
        return sitemap([site.url(`${name}/page`)]);
      },
    });
  }
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl({ perHost: 16 })).toMatchObject({ added: 13 });
  expect(most).toBeLessThanOrEqual(4);
});

test("they can be turned off, and on again", async () => {
  const site = await startListedSite();
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl({ sitemaps: false, feeds: false });
  expect(site.requests.map(({ path }) => path)).toEqual(["/robots.txt", "/"]);
  crawler.clock.skip(DAY);
  expect(await crawler.crawl({ sitemaps: true, feeds: true })).toMatchObject({ added: 2 });
});

test.each(["30d", "never"])("they are read again daily when pages are due after %s", async (recrawlAfter) => {
  const site = await startListedSite();
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter });
  await crawler.crawl();
  site.takePages();
  site.serve({ "/sitemap.xml": sitemap([site.url("/new")]), "/rss": feed(site.url("/news")) });
  crawler.clock.skip(HOUR);
  await crawler.crawl();
  expect(site.requests).toEqual([]);
  crawler.clock.skip(DAY - HOUR);
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/new", "/news", "/rss"]);
});

test("an announced sitemap replaces the guess, may be on another host, and cannot widen the scope", async () => {
  const [site, cdn] = [await startSite({ "*": "Leaf" }), await startSite({ "*": "Leaf" })];
  site.serve({ "/robots.txt": robots(`Sitemap: ${site.url("/map")}`), "/map": redirect(cdn.url("/map.xml")) });
  cdn.serve({ "/map.xml": sitemap([site.url("/a"), cdn.url("/b")]) });
  expect(await (await startCrawler({ seeds: [site.url()], allowPrivate: true })).crawl()).toMatchObject({ visited: 2 });
  expect([asked(site, "/sitemap.xml"), asked(site, "/a"), cdn.pageRequests]).toEqual([0, 1, ["/map.xml"]]);
});

test.each<[string, Reply | string]>([
  ["a 404", { status: 404 }],
  ["a 500", { status: 500 }],
  ["the home page", links("/hidden")],
  ["a redirect home", redirect("/")],
])("a guess that gives %s leaves no trace", async (_name, route) => {
  const site = await startSite({ "/": "Home", "/sitemap.xml": route });
  const summary = await (await startCrawler({ speed: 20, seeds: [site.url()] })).crawl();
  expect(summary).toMatchObject({ stoppedBy: "done", visited: 1, failed: 0, notes: [] });
  expect(site.pageRequests).toEqual(["/"]);
});

test("indexes that loop or never end are cut off with a note", async () => {
  const site = await startSite({ "/": "Home", "/a": "A" });
  site.serve({
    "/sitemap.xml": redirect("/sitemap_index.xml"),
    "/sitemap_index.xml": index([site.url("/sitemap.xml"), site.url("/pages"), site.url("/deep")]),
    "/pages": sitemap([site.url("/a")]),
    "*": ({ url }) => index([site.url(`${url}x`)]),
  });
  const summary = await (await startCrawler({ seeds: [site.url()] })).crawl();
  expect(summary).toMatchObject({ visited: 2, notes: [expect.stringContaining("nested more than 5 deep")] });
});

test.each(["/list", "/moved"])("the seed %s is a listing whatever its type, and is read again", async (seed) => {
  const site = await startSite({ "*": "Leaf", "/moved": redirect("/list") });
  site.serve({ "/list": { body: sitemap([site.url("/a")]).body } });
  const crawler = await startCrawler({ seeds: [site.url(seed)], sitemaps: false, recrawlAfter: "never" });
  expect(await crawler.crawl()).toMatchObject({ added: 1 });
  site.serve({ "/list": feed(site.url("/b")) });
  crawler.clock.skip(DAY);
  expect(await crawler.crawl()).toMatchObject({ visited: 1, added: 1 });
  expect(await crawler.records(site)).not.toHaveProperty(["/list"]);
});

test("a seed that is also the announced sitemap and a link is read once", async () => {
  const site = await startSite({ "/a": links("/sitemap.xml") });
  site.serve({ "/sitemap.xml": sitemap([site.url("/a")]) });
  const crawler = await startCrawler({ seeds: [site.url("/sitemap.xml")] });
  expect(await crawler.crawl()).toMatchObject({ visited: 1, queued: 0 });
  expect(asked(site, "/sitemap.xml")).toBe(1);
  await crawler.crawl({ sitemaps: false });
  crawler.clock.skip(DAY);
  await crawler.crawl({ sitemaps: false });
  expect(asked(site, "/sitemap.xml")).toBe(2);
});

test("a sitemap that failed is named, and a 304 keeps what one listed", async () => {
  const site = await startSite({ "*": "Leaf", "/lost.xml": { status: 404 } });
  site.serve({
    "/robots.txt": robots(`Sitemap: ${site.url("/map.xml")}`, `Sitemap: ${site.url("/lost.xml")}`),
    "/map.xml": ({ headers }) =>
      headers["if-none-match"] ? { status: 304 } : { ...sitemap([site.url("/a")]), headers: { etag: '"1"' } },
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl()).toMatchObject({ failed: 0, notes: [expect.stringContaining("lost.xml (HTTP 404")] });
  crawler.clock.skip(DAY);
  expect(await crawler.crawl()).toMatchObject({ unchanged: 2 });
  expect(site.requests.findLast(({ path }) => path === "/map.xml")?.headers["if-none-match"]).toBe('"1"');
});

test("all 50,000 URLs of a sitemap are queued", async () => {
  const site = await startSite({ "*": "Leaf" });
  site.serve({ "/sitemap.xml": sitemap(Array.from({ length: 50_000 }, (_, n) => site.url(`/item/${n}`))) });
  const summary = await (await startCrawler({ seeds: [site.url()] })).crawl({ maxPages: 3 });
  expect(summary).toMatchObject({ stoppedBy: "max-pages", visited: 3, queued: 49_998 });
});
