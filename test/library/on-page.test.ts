import { expect, test } from "vitest";
import { type CrawledPage, UsageError } from "../../src/index.js";
import { links, redirect, startCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { all, cached, json, pathOf } from "./support.js";

test("body is the response as text, also after a 304, and null where there is none", async () => {
  const data = JSON.stringify({ name: "Café", filler: "x".repeat(2000) }, null, 1);
  const site = await startSite({
    "/": cached(links("/latin", "/data", "/notes", "/image", "/lost", "/go")),
    "/latin": { headers: { "content-type": "text/html; charset=latin1" }, body: Buffer.from("<p>Café", "latin1") },
    "/data": cached(data, "application/json"),
    "/notes": cached("one\r\n\r\n  two\n", "text/plain"),
    "/image": cached("GIF89a", "image/gif"),
    "/go": redirect("/"),
  });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  for (let run = 0; run < 2; run++) {
    const bodies: Record<string, string | null> = {};
    await crawler.crawl({ onPage: ({ url, body }) => (bodies[pathOf(url)] = body) });
    expect(bodies).toEqual({
      "/": links("/latin", "/data", "/notes", "/image", "/lost", "/go"),
      "/latin": "<p>Café",
      "/data": data,
      "/notes": "one\r\n\r\n  two\n",
      "/image": null,
      "/lost": null,
      "/go": null,
    });
  }
});

test.each(["text", "none"] as const)("with store %s, there is a body whenever the site sends one", async (store) => {
  const site = await startSite({ "/": cached(links("/data")), "/data": json({ a: 1 }) });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0, store, perHost: 1 });
  const bodies: (string | null)[] = [];
  for (let run = 0; run < 2; run++) await crawler.crawl({ onPage: ({ body }) => bodies.push(body) });
  expect(bodies).toEqual([links("/data"), '{"a":1}', null, '{"a":1}']);
});

test("a JSON API is paged to its end, however alike its pages are, and a later run finds a new page", async () => {
  let last = 120;
  const site = await startSite({
    "/api": ({ url = "" }) => {
      const page = Number(/\d+/.exec(url)?.[0]);
      return cached(
        JSON.stringify({ items: [{ url: "/a" }], next: page < last ? `?page=${page + 1}` : null }),
        "application/json",
      );
    },
  });
  const crawler = await startCrawler({ seeds: [site.url("/api?page=1")], recrawlAfter: 0 });
  const onPage = ({ body, enqueue }: CrawledPage) => enqueue((JSON.parse(body ?? "") as { next: string | null }).next);
  expect(await crawler.crawl({ onPage })).toMatchObject({ stoppedBy: "done", added: 120 });
  last++;
  expect(await crawler.crawl({ onPage })).toMatchObject({ added: 1, changed: 1, unchanged: 119 });
});

test("enqueue resolves URLs as links of the page, and tells of those that are none", async () => {
  const site = await startSite({ "/dir/": '<base href="/base/">', "/base/lost": { status: 404 }, "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url("/dir/")] });
  const warnings: string[] = [];
  await crawler.crawl({
    onWarning: (message) => warnings.push(message),
    onPage({ depth, enqueue }) {
      if (depth > 0) return;
      enqueue(["a#part", "a#/route"]);
      enqueue(new URL(site.url("/b?utm_source=x")));
      enqueue(new Set(["http://[", "mailto:a@b.test", null, undefined, "lost", "/b"]));
    },
  });
  expect(site.takePages()).toEqual(["/b", "/base/a", "/base/lost", "/dir/"]);
  expect(warnings).toEqual([expect.stringContaining('left out "http://["')]);
  expect(await crawler.show(site.url("/b"))).toMatchObject({ depth: 1, foundOn: site.url("/dir/") });
  expect(await all(crawler.report("broken"))).toMatchObject([{ linkedFrom: [site.url("/dir/")] }]);
});

test("enqueue goes over follow and nofollow, and works on a page that has not changed or is missing", async () => {
  const site = await startSite({
    "/": cached(links("/refused", "/shy")),
    "/shy": `<meta name="robots" content="nofollow">${links("/held")}`,
    "/lost": { status: 404 },
    "*": "page",
  });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  const follow = (url: string): boolean => url.endsWith("/shy");
  await crawler.crawl({ follow });
  expect(site.takePages()).toEqual(["/", "/shy"]);
  const next: Record<string, string[]> = { "/": ["/refused", "/held", "/lost"], "/lost": ["/found"] };
  await crawler.crawl({ follow, onPage: (page) => page.enqueue(next[pathOf(page.url)]) });
  expect(site.takePages()).toEqual(["/", "/found", "/held", "/lost", "/refused", "/shy"]);
  expect(await all(crawler.report("broken"))).toMatchObject([{ url: site.url("/lost"), linkedFrom: [site.url()] }]);
});

test("what a hook enqueued before it threw is not queued, and a late or mistaken call throws", async () => {
  const site = await startSite({ "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  const mistaken = crawler.crawl({ onPage: (page) => page.enqueue(["/a", { href: "/b" } as never]) });
  await expect(mistaken).rejects.toThrow(/enqueue takes URLs/);
  expect(await crawler.why(site.url("/a"))).toMatchObject({ stage: "unknown" });
  const pages: CrawledPage[] = [];
  expect(await crawler.crawl({ onPage: (page) => pages.push(page) })).toMatchObject({ added: 1 });
  expect(() => pages[0]?.enqueue("/late")).toThrow(UsageError);
});

test("a page still copies and serialises as its record", async () => {
  const site = await startSite({ "/": "page" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  const copies: unknown[] = [];
  await crawler.crawl({ onPage: (page) => copies.push(structuredClone(page), JSON.parse(JSON.stringify(page))) });
  const { "/": record } = await crawler.records(site);
  expect(copies).toEqual([record, record]);
});
