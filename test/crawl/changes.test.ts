import { expect, test } from "vitest";
import { HOUR, links, paths, redirect } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import type { Handler } from "../support/site.js";

const articles =
  (more: (path: string) => string = () => ""): Handler =>
  ({ url = "" }) =>
    article(url, more(url));
const MAINTENANCE: Handler = ({ url }, _response, nth) =>
  `<title>Back soon</title><p>${url} is down. Request ID: 4f${nth}a9c21`;

test("the five kinds, and the baseline however many runs it takes", async () => {
  const { site, crawler, changes, nextDay } = await crawledSite(paths(4), { "*": articles() }, { maxPages: 2 });
  await crawler.crawl({ maxPages: 9 });
  expect((await changes({ cursor: "test" })).map(({ baseline }) => baseline)).toEqual([true, true, true]);
  site.serve({ "/p0": article("/p0", links("/new")), "/p1": { status: 410 }, "/p2": redirect("/p3", 301) });
  expect((await nextDay({ maxPages: 9 })).news).toEqual(["added /new", "changed /p0", "gone /p1", "moved /p2"]);
  site.serve({ "/p1": articles() });
  expect((await nextDay({ maxPages: 9 })).news).toEqual(["back /p1"]);
  expect(await changes({ baseline: false })).toHaveLength(5);
});

test.for(["html", "text", "none"] as const)("with --store %s, furniture is no change and a price is", async (store) => {
  let price = 30;
  const page: Handler = (_request, _response, nth) =>
    `<script>${nth}</script><nav>Menu ${nth}</nav><main><p>A steel kettle that whistles<p>${price} euros</main><footer>${nth}</footer>`;
  const { changes, nextDay, crawler, site } = await crawledSite(["/a"], { "/a": page }, { store });
  expect((await nextDay()).news).toEqual([]);
  price = 25;
  expect((await nextDay()).news).toEqual(["changed /a"]);
  const [change] = await changes({ kind: "changed", diff: true });
  expect(change?.diff).toEqual(store === "none" ? null : expect.stringContaining("\n-30 euros\n+25 euros\n"));
  const { text, html } = await crawler.show(site.url("/a"), { columns: ["html"] });
  expect([text !== null, html !== null]).toEqual([store !== "none", store === "html"]);
});

test("a clock in the main content is learned across runs, and hides no edit", async () => {
  let soup = "leek";
  const page: Handler = (_request, _response, nth) => article("a", `<p>It is 10:0${nth}<p>Soup: ${soup}`);
  const { nextDay } = await crawledSite(["/a"], { "/a": page });
  await nextDay();
  await nextDay();
  expect((await nextDay()).news).toEqual([]);
  soup = "pea";
  expect((await nextDay()).news).toEqual(["changed /a"]);
});

test("one page for every URL replaces nothing until it has lasted three days", async () => {
  const { site, crawler, nextDay } = await crawledSite(paths(8), { "*": articles() });
  site.serve({ "/": MAINTENANCE, "*": MAINTENANCE });
  const { news, summary } = await nextDay({ perHost: 1 });
  expect([news, summary.failed, summary.notes]).toEqual([[], 9, [expect.stringContaining("a maintenance notice")]]);
  expect((await crawler.records(site))["/"]).toMatchObject({
    title: "About home",
    error: expect.stringContaining("3d"),
  });
  // Each page knows it again by itself.
  expect((await nextDay({ maxPages: 1 }, 2)).news).toEqual([]);
  expect((await nextDay({}, 1.1)).news).toHaveLength(9);
});

test("after maintenance the pages are soon revisited, and none has changed", async () => {
  const { site, crawler, nextDay } = await crawledSite(paths(5), { "*": articles() }, { recrawlAfter: "30d" });
  site.serve({ "*": MAINTENANCE });
  await nextDay({}, 30);
  site.serve({ "*": articles() });
  crawler.clock.skip(2 * HOUR);
  expect(await nextDay({}, 0)).toMatchObject({ news: [], summary: { unchanged: 5 } });
});

test("a part of a site in maintenance is noticed among pages that are well", async () => {
  const { site, nextDay } = await crawledSite(paths(20), { "*": articles() }, { perHost: 1 });
  site.serve({ "/p0": MAINTENANCE, "/p9": MAINTENANCE, "/p18": MAINTENANCE, "/p5": "<p>Rewritten from the ground up" });
  expect((await nextDay()).news).toEqual(["changed /p5"]);
});

test("a portal that answers for many hosts, one page each, is no change", async () => {
  const { crawler, site, nextDay } = await crawledSite([], {});
  const others = await Promise.all([1, 2].map(async (n) => (await crawledSite([], { "/": article(String(n)) })).site));
  await nextDay({ seeds: others.map((other) => other.url()) });
  for (const each of [site, ...others]) each.serve({ "/": "<title>Hotel Wi-Fi</title>Sign in" });
  expect(await nextDay()).toMatchObject({ news: [], summary: { failed: 3 } });
  expect((await crawler.show(site.url())).title).toBe("About home");
});

test("a permanent redirect of every URL to one page moves nothing", async () => {
  const { site, nextDay } = await crawledSite(paths(8), { "*": articles() });
  site.serve({ "*": redirect("/down", 301), "/down": "Down" });
  expect((await nextDay()).news).toEqual([]);
});

test("several addresses of one page change together", async () => {
  const { site, nextDay } = await crawledSite(paths(4), { "*": article("one") });
  site.serve({ "*": "<p>All new" });
  expect((await nextDay()).news).toHaveLength(4);
});

test.for([
  ["a banner", (html: string) => `${html}<p>Visit our new shop in the high street`],
  ["the site's name", (html: string) => html.replace("| Old", "| New name of the site, since 2030")],
  ["the year", (html: string) => html.replace("2030", "2031")],
  ["its markup", (html: string) => html.replace("<p>The long", "<main><p>The long").replace("<div>©", "</main><div>©")],
] as const)("a template that changes %s marks no page but the one that was edited", async ([, redesign]) => {
  const page = (url: string, more = "") =>
    article(url, `${more}<div>© 2030 Us</div>`).replace("</title>", " | Old</title>");
  const { site, nextDay } = await crawledSite(paths(12), { "*": ({ url = "" }) => page(url) });
  site.serve({ "*": ({ url = "" }) => redesign(page(url, url === "/p7" ? "<p>A postscript" : "")) });
  const days = [await nextDay({ maxPages: 9 }), await nextDay({ maxPages: 9 })];
  expect(days.flatMap(({ news }) => news)).toEqual(["changed /p7"]);
});

test.for([
  ["Price: 30 euros", "Price: 25 euros", 20],
  ["In stock", "Sold out", 8],
] as const)("%s turning into %s on %i pages in a row is reported for each", async ([before, after, count]) => {
  const { site, nextDay } = await crawledSite(paths(count), { "*": articles(() => `<p>${before}`) });
  site.serve({ "*": articles(() => `<p>${after}`) });
  expect((await nextDay()).news).toHaveLength(count);
});

test("selectors have the last word, and editing one is no change", async () => {
  let [price, quote] = [30, "a"];
  const page = () => article("a", `<p class=quote>Quote ${quote}<footer><b id=price>${price}</b> 5 views</footer>`);
  const { nextDay } = await crawledSite(["/a"], { "/a": page });
  quote = "b";
  expect((await nextDay({ ignoreSelector: ".quote" })).news).toEqual([]);
  quote = "c";
  expect((await nextDay({ changeSelector: "#price" })).news).toEqual([]);
  price = 31;
  expect((await nextDay({ changeSelector: "footer" })).news).toEqual(["changed /a"]);
});

test("a page without the required element has failed, and replaces nothing", async () => {
  const routes = { "/": article("home", "<a id=out></a>") };
  const { site, crawler, nextDay } = await crawledSite([], routes, { requireSelector: "#out" });
  site.serve({ "/": `<title>Sign in</title>${links("/reset")}` });
  expect((await nextDay()).news).toEqual([]);
  expect(await crawler.records(site)).toEqual({
    "/": expect.objectContaining({ state: "failed", title: "About home", error: expect.stringContaining("#out") }),
  });
});
