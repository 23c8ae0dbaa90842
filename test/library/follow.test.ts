import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Follow, UsageError } from "../../src/index.js";
import { links, paths, redirect, startCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { htmlResponse, Web } from "../support/web.js";
import { all, cached, pathOf } from "./support.js";

const notNo: Follow = (url) => !url.includes("/no");

test.each<[string, Follow]>([
  ["at once", notNo],
  ["later", (url, from) => sleep(1).then(() => notNo(url, from))],
])("a link that follow refuses %s is not requested, and is explained and reported", async (_, follow) => {
  const site = await startSite({ "/": links("/yes", "/no"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl({ follow })).toMatchObject({ stoppedBy: "done", visited: 2, queued: 0 });
  expect(site.takePages()).toEqual(["/", "/yes"]);
  const url = site.url("/no");
  expect(await crawler.why(url)).toMatchObject({ stage: "skipped", reason: "refused", rule: "follow" });
  expect(await all(crawler.report("skipped"))).toEqual([{ url, reason: "refused", foundOn: site.url() }]);
  expect((await crawler.show(site.url(), { columns: ["links"] })).links).toEqual([site.url("/yes"), url]);
});

test("a refusal outlives sweeps, requeue and runs with no follow, and gives way to a seed", async () => {
  const site = await startSite({ "/": links("/no", "/no-either"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  expect((await crawler.crawl({ follow: notNo })).notes.join()).toMatch(/2 URLs refused by the program's follow/);
  site.serve({ "/": links("/no", "/new", "/go"), "/new": links("/no"), "/go": redirect("/no") });
  await crawler.crawl({ exclude: ["/no"] });
  await crawler.config.unset("exclude");
  await crawler.requeue();
  await crawler.crawl({ scope: "domain", treatAsContent: ["/no"], ignoreNofollow: true });
  expect(new Set(site.takePages())).toEqual(new Set(["/", "/go", "/new"]));
  expect(await crawler.why(site.url("/no"))).toMatchObject({ reason: "refused" });
  await crawler.seeds.add([site.url("/no")]);
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/go", "/new", "/no"]);
  expect(await crawler.verify()).toEqual([]);
});

test.each(["/a", "/b"])("a URL is let in if only its link on %s is accepted", async (accepting) => {
  const site = await startSite({ "/": links("/a"), "/a": links("/x", "/b"), "/b": links("/x"), "/x": "x" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl({ follow: (url, from) => pathOf(url) !== "/x" || pathOf(from) === accepting });
  expect(site.takePages()).toEqual(["/", "/a", "/b", "/x"]);
  expect(await crawler.why(site.url("/x"))).toMatchObject({ stage: "crawled" });
});

test("follow is asked again about the links of a page that has not changed", async () => {
  const home = `${links("/no", "/same")}<a href="/item/1" data-method="delete">x</a>`;
  const site = await startSite({ "/": cached(home), "/same": links("/no-2"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  for (let run = 0; run < 2; run++) await crawler.crawl({ follow: (url) => url.endsWith("/same") });
  expect(site.takePages()).toEqual(["/", "/", "/same", "/same"]);
  expect(await crawler.crawl({ follow: () => true })).toMatchObject({ unchanged: 2, added: 2 });
  expect(site.takePages()).toEqual(["/", "/no", "/no-2", "/same"]);
});

test("neither follow nor enqueue lets in what scope, settings, robots.txt or the guard on actions keep out", async () => {
  const other = await startSite({ "*": "page" });
  const held = {
    "/secret": "robots",
    "/left-out": "excluded",
    "/item/1": "action",
    "/cart?action=delete&id=3": "action",
  };
  const site = await startSite({
    "/robots.txt": { headers: { "content-type": "text/plain" }, body: "User-agent: *\nDisallow: /secret" },
    "/": `${links("/secret", "/left-out", "/cart?action=delete&id=3", other.url(), "/1")}<a href="/item/1" data-method="delete">x</a>`,
    "/1": links("/2"),
    "*": "page",
  });
  const crawler = await startCrawler({ seeds: [site.url()], exclude: ["/left-out"], maxDepth: 1 });
  await crawler.crawl({
    follow: () => true,
    onPage: (page) => page.enqueue(page.depth === 0 ? [...Object.keys(held), other.url()] : ["/2"]),
  });
  expect([site.takePages(), other.requests]).toEqual([["/", "/1"], []]);
  const reasons = (await all(crawler.report("skipped"))).map(({ url, reason }) => [pathOf(url), reason]);
  expect(Object.fromEntries(reasons)).toEqual({ ...held, "/": "out-of-scope", "/2": "too-deep" });
});

test("nor does either reach a private address that no seed names", async () => {
  const other = await startSite({ "*": "page" });
  const site = await startSite({ "/": links(other.url("/linked")) });
  const crawler = await startCrawler({ seeds: [site.url()], scope: "any", allowPrivate: false });
  await crawler.crawl({ follow: () => true, onPage: (page) => page.enqueue(other.url("/named")) });
  expect(other.requests).toEqual([]);
  expect(await crawler.why(other.url("/named"))).toMatchObject({ reason: "private-address" });
});

test("follow is asked about the entries of sitemaps and feeds and about redirects, but not about seeds", async () => {
  const site = await startSite({
    "/no-start": redirect("/no-home", 301),
    "/no-home": `<link rel="alternate" type="application/rss+xml" href="/feed">${links("/go")}`,
    "/go": redirect("/no-target"),
    "*": "page",
  });
  const xml = (body: string) => ({ headers: { "content-type": "application/xml" }, body });
  const each = (tag: string, link: string, ...names: string[]) =>
    names.map((name) => `<${tag}><${link}>${site.url(name)}</${link}></${tag}>`).join("");
  site.serve({
    "/sitemap.xml": xml(`<urlset>${each("url", "loc", "/listed", "/no-listed")}</urlset>`),
    "/feed": xml(`<rss><channel>${each("item", "link", "/post", "/no-post")}</channel></rss>`),
  });
  const crawler = await startCrawler({ seeds: [site.url("/no-start")] });
  const asked: string[] = [];
  await crawler.crawl({ follow: (url, from) => asked.push(`${pathOf(from)} ${pathOf(url)}`) > 0 && notNo(url, from) });
  expect(asked.sort()).toEqual([
    "/feed /no-post",
    "/feed /post",
    "/go /no-target",
    "/no-home /go",
    "/sitemap.xml /listed",
    "/sitemap.xml /no-listed",
  ]);
  expect(site.takePages()).toEqual(["/feed", "/go", "/listed", "/no-home", "/no-start", "/post"]);
});

test("a sitemap that is stored in several batches keeps its refusals", async () => {
  const entries = paths(15_000, "https://a.test/no").map((url) => `<url><loc>${url}</loc></url>`);
  const fetcher = new Web(() => "page");
  const sitemap = htmlResponse(`<urlset>${entries.join("")}</urlset>`);
  const crawler = await startCrawler({
    seeds: ["https://a.test/list.xml"],
    fetcher: {
      fetch: async (request, signal) =>
        request.url.endsWith("list.xml")
          ? { ...sitemap, headers: { "content-type": "application/xml" } }
          : fetcher.fetch(request, signal),
    },
  });
  expect(await crawler.crawl({ follow: notNo, maxPages: 5 })).toMatchObject({ visited: 0, queued: 0 });
  expect(await crawler.status()).toMatchObject({ skipped: 15_000 });
});

test("a refused link to another site is not checked, nor is one that an accepted one redirects to", async () => {
  const site = await startSite({ "*": "page" });
  const other = await startSite({ "/go": redirect(site.url("/no-back")), "*": "page" });
  site.serve({
    "/": links(other.url("/no"), other.url("/go"), other.url("/late"), "/b"),
    "/b": links(other.url("/late")),
  });
  const crawler = await startCrawler({ seeds: [site.url()], checkExternal: true, allowPrivate: true });
  await crawler.crawl({ follow: (url, from) => (url.endsWith("/late") ? from.endsWith("/b") : notNo(url, from)) });
  expect([site.takePages(), other.takePages()]).toEqual([
    ["/", "/b"],
    ["/go", "/late"],
  ]);
});

test("a refusal holds for a URL that was too deep, was an image, or loses a parameter", async () => {
  const site = await startSite({
    "/": `${links("/1", "/no?ref=a")}<img src="/no.png">`,
    "/1": links("/no-deep", "/no.png"),
    "*": "page",
  });
  const crawler = await startCrawler({ seeds: [site.url()], checkAssets: true });
  await crawler.crawl({ follow: notNo, maxDepth: 1 });
  await crawler.crawl({ maxDepth: 5, dropParam: ["ref"] });
  expect(Object.keys(await crawler.records(site))).toEqual(["/", "/1"]);
  for (const path of ["/no", "/no-deep", "/no.png"])
    expect(await crawler.why(site.url(path)), path).toMatchObject({ reason: "refused" });
});

test("the hooks are called one at a time, and follow after onPage has had the page", async () => {
  const site = await startSite({ "*": links(...paths(4)) });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 4 });
  const seen = new Set<string>();
  let busy = 0;
  const work = async (): Promise<true> => {
    expect(busy++).toBe(0);
    await sleep(1);
    busy--;
    return true;
  };
  const summary = await crawler.crawl({
    onPage: ({ url }) => work().then(() => seen.add(url)),
    follow: (_, from) => seen.has(from) && work(),
  });
  expect(summary.visited).toBe(5);
});

test.each(["/a", "/sitemap.xml"])("if follow throws for a link on %s, nothing is lost", async (failing) => {
  const site = await startSite({ "/": links("/a"), "/a": links("/b", "/no"), "*": "page" });
  site.serve({ "/sitemap.xml": { headers: { "content-type": "text/plain" }, body: site.url("/listed") } });
  const crawler = await startCrawler({ seeds: [site.url()] });
  const error = new Error("no room");
  const follow: Follow = (_, from) => pathOf(from) !== failing || Promise.reject(error);
  await expect(crawler.crawl({ follow })).rejects.toBe(error);
  await crawler.crawl({ follow: notNo });
  expect(Object.keys(await crawler.records(site)).sort()).toEqual(["/", "/a", "/b", "/listed"]);
});

test("a signal stops a run in the middle of a page's links, and the page stays due", async () => {
  const site = await startSite({ "/": links(...paths(5000)) });
  const crawler = await startCrawler({ seeds: [site.url()] });
  const stop = new AbortController();
  const follow: Follow = () => (stop.abort(), sleep(20, true));
  expect(await crawler.crawl({ follow, signal: stop.signal })).toMatchObject({
    stoppedBy: "signal",
    visited: 0,
    queued: 1,
  });
});

test("a follow that is no function is refused", async () => {
  const crawler = await startCrawler({ seeds: ["https://a.test/"], fetcher: new Web(() => "page") });
  await expect(crawler.crawl({ follow: /docs/ as never })).rejects.toThrow(UsageError);
});
