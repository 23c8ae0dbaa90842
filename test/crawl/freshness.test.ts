import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY, HOUR, links, paths, startCrawler } from "../support/crawl.js";
import { article, crawledSite, wordOf } from "../support/history.js";
import { type Handler, startSite } from "../support/site.js";
import { Web } from "../support/web.js";

/** Sites on which `/hot…` differs at every visit and all else never does. */
async function hotAndCold(pages: Record<string, string[]>, options = {}) {
  const web: Web = new Web(({ host, pathname }) => {
    if (pathname === "/") return links(...(pages[host] ?? []));
    return article(host + pathname, pathname.startsWith("/hot") ? `<p>${wordOf(web.asked.length)} on day ${day}` : "");
  });
  let day = 0;
  const seeds = Object.keys(pages).map((host) => `https://${host}/`);
  const crawler = await startCrawler({ fetcher: web, adaptive: true, trapGuard: false, seeds, ...options });
  await crawler.crawl();
  const night = async (settings = {}) => {
    const from = web.asked.length;
    day++;
    crawler.clock.skip(DAY);
    await crawler.crawl(settings);
    return web.asked.slice(from);
  };
  return { crawler, night };
}

const count = (urls: string[], part: string) => urls.filter((url) => url.includes(part)).length;

test("with no budget, a page that changes is revisited daily and one that does not ever more rarely", async () => {
  const { night } = await hotAndCold({ "a.test": ["/hot", ...paths(5)] });
  const asked = [];
  for (let day = 0; day < 20; day++) asked.push(...(await night()));
  expect(count(asked, "/hot")).toBeGreaterThanOrEqual(17);
  expect(count(asked, "/p0")).toBeLessThanOrEqual(4);
});

test("a budget is spent in full, on the host that changes, and no page waits too long", async () => {
  const { night, crawler } = await hotAndCold(
    { "cold.test": paths(39), "live.test": paths(9, "/hot") },
    { maxInterval: "12d" },
  );
  const asked = [];
  for (let day = 0; day < 30; day++) {
    const urls = await night({ maxPages: 10 });
    expect(urls).toHaveLength(10);
    if (day >= 10) asked.push(...urls);
    for await (const page of crawler.pages())
      expect(crawler.clock.now() - Date.parse(page.lastCrawledAt)).toBeLessThan(12.1 * DAY);
  }
  expect(count(asked, "/hot") / 9).toBeGreaterThan((3 * count(asked, "cold.test")) / 40);
});

test("a priority weighs in without starving the rest, and --min-interval holds", async () => {
  const pages = { "a.test": paths(20, "/hot"), "b.test": paths(20, "/hot") };
  const { night, crawler } = await hotAndCold(pages, { priority: "a.test=3", maxInterval: "10d" });
  const asked = [];
  for (let day = 0; day < 12; day++) asked.push(...(await night({ maxPages: 10 })));
  expect(count(asked, "a.test")).toBeGreaterThan(1.3 * count(asked, "b.test"));
  expect(count(asked, "b.test")).toBeGreaterThanOrEqual(21);
  expect(await crawler.crawl({ maxPages: 100 })).toMatchObject({ visited: 32, stoppedBy: "done" });
});

test("an interval that the user has set for some pages holds under --adaptive", async () => {
  const { night } = await hotAndCold({ "a.test": ["/hot", "/p0"] }, { recrawlAfter: { "/hot": "never", "/p0": "1d" } });
  for (let day = 0; day < 4; day++)
    expect((await night({ maxPages: 5 })).sort()).toEqual(["https://a.test/", "https://a.test/p0"]);
});

function sitemap(dateOf: (path: string) => number, pages: string[]): Handler {
  return ({ headers }) => {
    const entries = pages.map(
      (path) =>
        `<url><loc>http://${headers.host}${path}</loc><lastmod>${new Date(dateOf(path)).toISOString()}</lastmod></url>`,
    );
    return { headers: { "content-type": "text/xml" }, body: `<urlset>${entries.join("")}</urlset>` };
  };
}

test("a newer date makes a page due once, and a date in the far future never", async () => {
  const { site, crawler, nextDay } = await crawledSite(
    paths(3),
    { "*": ({ url = "" }) => article(url) },
    { recrawlAfter: "30d" },
  );
  const now = crawler.clock.now();
  site.serve({
    "/sitemap.xml": sitemap((path) => ({ "/p0": now + HOUR, "/p1": now + 99 * DAY })[path] ?? now - DAY, paths(3)),
  });
  await nextDay();
  await nextDay();
  expect(site.takePages()).toEqual(["/p0"]);
});

test.for([
  ["meaningless", false, [12, 0, 0]],
  ["true", true, [12, 12, 12]],
] as const)("dates that are always now and prove %s", async ([, edits, expected]) => {
  const page: Handler = ({ url = "" }, _response, nth) => article(url, edits ? `<p>Issue ${nth}` : "");
  const { site, crawler, nextDay } = await crawledSite(paths(12), { "*": page }, { recrawlAfter: "20d" });
  site.serve({ "/sitemap.xml": sitemap(() => crawler.clock.now(), paths(12)) });
  expect([await nextDay(), await nextDay(), await nextDay()].map(({ summary }) => summary.visited)).toEqual(expected);
});

test("a watch revisits by each page's interval, outlasts an outage, takes in a seed and tells of changes", async () => {
  const site = await startSite({ "/": links("/fast"), "/fast": (_q, _r, nth) => article("fast", `<p>Issue ${nth}`) });
  const crawler = await startCrawler({
    speed: 10,
    seeds: [site.url()],
    recrawlAfter: { "/fast": "2s" },
    patience: "1s",
  });
  const stop = new AbortController();
  const watching = crawler.crawl({ watch: true, signal: stop.signal, onChange: "cat >> told" });
  const reaches = (visits: number) =>
    expect.poll(() => count(site.pageRequests, "/fast"), { timeout: 30_000 }).toBeGreaterThanOrEqual(visits);
  await reaches(3);
  await site.stop();
  await expect.poll(async () => (await crawler.status()).hosts[0]?.error, { timeout: 30_000 }).toMatch(/^connect/);
  await site.start();
  await reaches(count(site.pageRequests, "/fast") + 2);
  const other = await startSite({ "/": "Other" });
  await crawler.seeds.add([other.url()]);
  const told = join(crawler.cwd, "told");
  await expect.poll(() => existsSync(told) && readFileSync(told, "utf8"), { timeout: 30_000 }).toContain(other.url());
  stop.abort();
  expect(await watching).toMatchObject({ stoppedBy: "signal", failed: 0, added: 3 });
  expect(site.pageRequests.filter((path) => path === "/")).toHaveLength(1);
});

test("a watch ends at its budget", async () => {
  const site = await startSite({ "/": "Home" });
  const crawler = await startCrawler({ speed: 10, seeds: [site.url()], recrawlAfter: "1s" });
  expect(await crawler.crawl({ watch: true, maxPages: 3 })).toMatchObject({ stoppedBy: "max-pages", visited: 3 });
});

test("plan previews settings with no request and no write", async () => {
  const routes = { "/robots.txt": "User-agent: *\nCrawl-delay: 2", "*": article("leaf") };
  const { site, crawler } = await crawledSite([...paths(4), "/tag/a", "http://elsewhere.test/"], routes, {
    speed: 100,
  });
  expect(await crawler.plan()).toMatchObject({ due: 0, visits: 0, keepsUp: true, freshness: { now: 1 } });
  crawler.clock.skip(DAY);
  const settings = await crawler.config.list();
  expect(await crawler.plan({ exclude: "/tag/", scope: "any", seeds: ["https://new.test/"] })).toMatchObject({
    due: 5,
    queued: 2,
    examples: { entering: ["http://elsewhere.test/"], leaving: [site.url("/tag/a")] },
    hosts: [{ origin: site.origin, seconds: 10 }, {}, {}],
  });
  const tight = await crawler.plan({ maxTime: "5s" });
  expect(tight).toMatchObject({
    visits: 2,
    keepsUp: false,
    notes: [expect.stringContaining("revisit 6 pages, and can revisit 2")],
  });
  expect(await crawler.plan({ maxTime: "5s", every: "1h" })).toMatchObject({ keepsUp: true });
  expect([await crawler.config.list(), site.requests]).toEqual([settings, []]);
});
