import { expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { DAY, links, paths, redirect, startCrawler } from "../support/crawl.js";
import { type Handler, type Route, startSite } from "../support/site.js";

/** Gives `page` to a visitor that has the cookie, and `otherwise` to the rest. */
function gated(cookie: () => string, page: Route, otherwise: Route): Handler {
  return ({ headers }) => (headers.cookie === cookie() ? page : otherwise);
}

test("every hop gets a record, and passes scope and robots.txt", async () => {
  const other = await startSite({ "/": "elsewhere" });
  const site = await startSite({
    "/robots.txt": "User-agent: *\nDisallow: /secret",
    "/": links("/a", "/out", "/blocked", "/nowhere"),
    "/a": redirect("b#part", 301),
    "/b": redirect("/c", 307),
    "/c": "<title>C</title>",
    "/out": redirect(other.url()),
    "/blocked": redirect("/secret"),
    "/nowhere": { status: 302 },
  });
  const crawler = await startCrawler({ seeds: [site.url()], allowPrivate: true });
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/a", "/b", "/blocked", "/c", "/nowhere", "/out"]);
  expect(other.requests).toEqual([]);
  expect(await crawler.records(site)).toMatchObject({
    "/a": { state: "redirect", status: 301, redirectTo: site.url("/b") },
    "/b": { state: "redirect", status: 307, redirectTo: site.url("/c") },
    "/c": { state: "ok", title: "C", foundOn: site.url("/b") },
    "/out": { state: "redirect", redirectTo: other.url() },
    "/nowhere": { state: "failed", error: expect.stringContaining("Location") },
  });
});

test.for([1, 2, 3, 7])("a loop through %i URLs is failed, on the first run and the next", async (size) => {
  const loop = paths(size);
  const site = await startSite({ "/": links("/p0") });
  loop.forEach((path, n) => site.serve({ [path]: redirect(`/p${(n + 1) % size}`) }));
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  for (let run = 0; run < 2; run++) {
    expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", visited: size + 1, failed: size });
    const records = await crawler.records(site);
    for (const path of loop)
      expect(records[path]).toMatchObject({ state: "failed", error: expect.stringContaining("loops") });
    expect(site.takePages().length).toBeLessThanOrEqual(1 + 3 * size);
  }
});

test("a loop that has been mended is crawled", async () => {
  const site = await startSite({ "/": redirect("/a"), "/a": redirect("/") });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  await crawler.crawl();
  site.serve({ "/a": "mended" });
  await crawler.crawl();
  expect(await crawler.records(site)).toMatchObject({ "/": { state: "redirect", error: null }, "/a": { state: "ok" } });
});

test("a redirect that is turned round is a move, not a loop", async () => {
  const site = await startSite({ "/": links("/a", "/b"), "/a": redirect("/b", 301), "/b": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl();
  site.serve({ "/b": redirect("/a", 301), "/a": "page" });
  await crawler.requeue({ pattern: "/b" });
  expect(await crawler.crawl()).toMatchObject({ failed: 0, added: 1 });
  expect(await crawler.records(site)).toMatchObject({ "/a": { state: "ok" }, "/b": { state: "redirect" } });
});

test("an endless chain ends at the hop limit", async () => {
  const site = await startSite({ "*": ({ url = "" }) => redirect(`/${Number(url.slice(1)) + 1}`) });
  const crawler = await startCrawler({ seeds: [site.url("/0")] });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", visited: LIMITS.redirectHops + 1, failed: 1 });
});

test("a redirect to the same URL is followed with its cookie, and spends no budget", async () => {
  const page = gated(() => "pass=1", "<title>In</title>", redirect("/", 302, { "set-cookie": "pass=1" }));
  const site = await startSite({ "/": page });
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl({ maxPages: 1 })).toMatchObject({ stoppedBy: "done", visited: 1, added: 1, failed: 0 });
  expect((await crawler.records(site))["/"]).toMatchObject({ state: "ok", title: "In", redirectTo: null });
});

test("a gate on another URL is passed again when its cookie is void, and that is no change", async () => {
  let cookie = "pass=1";
  const site = await startSite({
    "/": gated(() => cookie, links("/a"), redirect("/gate", 301)),
    "/gate": () => redirect("/", 302, { "set-cookie": cookie }),
    "/a": "a",
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl()).toMatchObject({ added: 2, failed: 0 });
  cookie = "pass=2";
  crawler.clock.skip(DAY);
  expect(await crawler.crawl()).toMatchObject({ changed: 0, moved: 0, failed: 0 });
  expect((await crawler.records(site))["/"]?.state).toBe("ok");
});

test("the host that a seed first redirects to joins the scope, through a chain and for later runs", async () => {
  const home = await startSite({ "/": links("/a"), "/a": "a" });
  const between = await startSite({ "/": redirect(home.url()) });
  const site = await startSite({ "/": redirect(between.url()) });
  const crawler = await startCrawler({ seeds: [site.url()], allowPrivate: true, recrawlAfter: 0 });
  for (let run = 0; run < 2; run++) {
    await crawler.crawl();
    expect(home.takePages()).toEqual(["/", "/a"]);
  }
  expect(await crawler.records(home)).toMatchObject({ "/": { depth: 0 }, "/a": { depth: 1 } });
});

test("a seed that first sets a cookie and then redirects still brings its target's host in", async () => {
  const home = await startSite({ "/": links("/a"), "/a": "a" });
  const page = gated(() => "pass=1", redirect(home.url()), redirect("/", 302, { "set-cookie": "pass=1" }));
  const site = await startSite({ "/": page });
  await (await startCrawler({ seeds: [site.url()], allowPrivate: true })).crawl();
  expect(home.takePages()).toEqual(["/", "/a"]);
});

test("later on, only a permanent redirect moves a seed", async () => {
  const other = await startSite({ "/": links("/a"), "/a": "a", "/known": "known" });
  const site = await startSite({ "/": links(other.url("/known")) });
  const crawler = await startCrawler({ seeds: [site.url()], allowPrivate: true, recrawlAfter: 0 });
  await crawler.crawl();
  site.serve({ "/": redirect(other.url(), 302) });
  expect(await crawler.crawl()).toMatchObject({ moved: 0 });
  expect(other.requests).toEqual([]);
  site.serve({ "/": redirect(other.url(), 308) });
  expect(await crawler.crawl()).toMatchObject({ moved: 1 });
  expect(other.takePages()).toEqual(["/", "/a", "/known"]);
});

test("under prefix scope, a seed without its last slash means that folder", async () => {
  const site = await startSite({ "/docs": redirect("/docs/", 301), "/docs/": links("a", "/blog"), "*": "page" });
  await (await startCrawler({ seeds: [site.url("/docs")], scope: "prefix" })).crawl();
  expect(site.takePages()).toEqual(["/docs", "/docs/", "/docs/a"]);
});
