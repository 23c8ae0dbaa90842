import { expect, test } from "vitest";
import { all, onEachStore } from "../admin/support.js";
import { Cli } from "../support/cli.js";
import { DAY, links, paths, redirect, type TestOptions } from "../support/crawl.js";
import { article } from "../support/history.js";
import { type Route, type Routes, startSite } from "../support/site.js";

const CHALLENGE = { status: 403, headers: { "cf-mitigated": "challenge" } };
const LATER = { status: 429, headers: { "retry-after": "86400" } };
const PAGES = paths(8);
const GOOD: Routes = {
  "/": article("home", links(...PAGES)),
  ...Object.fromEntries(PAGES.map((path) => [path, article(path)])),
};
const robots = (rule: string): Route => ({ headers: { "content-type": "text/plain" }, body: `User-agent: *\n${rule}` });
const on = (pages: string[], route: Route): Routes => Object.fromEntries(pages.map((path) => [path, route]));
const WHEN = expect.stringMatching(/^\d{4}-/);

// biome-ignore format: a table
const SITES: [string, Routes, object | null][] = [
  ["a challenge on one page", { "/p1": CHALLENGE }, { reason: "blocked", pages: 1, crawled: 9, example: "/p1", since: WHEN }],
  ["a challenge at robots.txt", { "/robots.txt": { ...CHALLENGE, status: 503 } }, { reason: "blocked", pages: 1, crawled: 0, example: "/" }],
  ["403 for everything", on(["/", "/robots.txt"], { status: 403 }), { reason: "blocked", pages: 1, error: "HTTP 403 Forbidden" }],
  ["403 for all but the home page", on(PAGES, { status: 403 }), { reason: "blocked", pages: 8, crawled: 9 }],
  ["a seed that asks to sign in", { "/": { status: 401 } }, { reason: "sign-in", pages: 1, example: "/", since: WHEN }],
  ["a seed that leads to signing in", { "/": redirect("/in"), "/in": { status: 401 } }, { reason: "sign-in", example: "/in" }],
  ["mostly private pages", on(PAGES.slice(0, 5), { status: 401 }), { reason: "sign-in", pages: 5, crawled: 9 }],
  ["429 after the home page", on(PAGES, LATER), { reason: "busy", pages: 8, crawled: 1, since: WHEN }],
  ["429 for everything", on(["/", "/robots.txt"], LATER), { reason: "busy", pages: 1, crawled: 0, example: "/" }],
  ["503 for everything", on(["/", "/robots.txt"], { status: 503 }), { reason: "busy", pages: 1, example: "/" }],
  ["a robots.txt that forbids the seed", { "/robots.txt": robots("Disallow: /") },
    { reason: "robots", pages: 1, crawled: 0, since: null, example: "/", error: expect.stringContaining("Disallow: /") }],
  ["a robots.txt that forbids some pages", { "/robots.txt": robots("Disallow: /p") }, null],
  ["a few pages that are private or out of order", { "/p1": { status: 401 }, "/p2": { status: 403 }, "/p3": { status: 503 } }, null],
  ["500 for everything", on(["/", "/robots.txt"], { status: 500 }), null],
];

onEachStore((start) => {
  async function crawled(routes: Routes, options: TestOptions = {}) {
    const site = await startSite({ ...GOOD, ...routes });
    const crawler = await start({ speed: 200, timeout: "10h", retries: 1, seeds: [site.url()], ...options });
    await crawler.crawl();
    const rows = async () =>
      (await all(crawler.report("blocked"))).map((row) => ({ ...row, example: row.example?.replace(site.origin, "") }));
    return { site, crawler, rows };
  }

  test.each(SITES)("a site with %s", async (_, routes, row) => {
    const { site, rows } = await crawled(routes);
    expect(await rows()).toMatchObject(row ? [{ origin: site.origin, ...row }] : []);
  });

  test("a robots.txt that is ignored keeps nobody out, as why says too", async () => {
    const { site, crawler } = await crawled({ "/robots.txt": robots("Disallow: /") });
    const ignoring = await crawler.another({ ignoreRobots: true });
    expect((await ignoring.why(site.url())).explanation).toContain("the next run will let it in");
    expect(await all(ignoring.report("blocked"))).toEqual([]);
  });

  test.each([CHALLENGE, { status: 403 }])("a site that puts up a wall is listed while that lasts: %j", async (wall) => {
    const { site, crawler, rows } = await crawled({});
    const nextMonth = async (routes: Routes) => {
      site.serve(routes);
      crawler.clock.skip(30 * DAY);
      await crawler.crawl();
      return rows();
    };
    const walled = on(["/", ...PAGES], wall);
    const [first] = await nextMonth(walled);
    expect(first).toMatchObject({ reason: "blocked", pages: 9, crawled: 9, since: WHEN });
    expect(await nextMonth(walled)).toMatchObject([{ pages: 9, since: first?.since }]);
    expect(await nextMonth(GOOD)).toEqual([]);
  });

  test("the crawl's own site comes first, and then those that it links to by their number of links", async () => {
    const [walled, closed, fussy] = await Promise.all([
      startSite({ "*": CHALLENGE }),
      startSite({ "*": { status: 403 } }),
      startSite({ "*": { status: 403 } }),
    ]);
    const outside = [
      ...paths(3).map((path) => closed.url(path)),
      ...PAGES.map((path) => walled.url(path)),
      fussy.url(),
    ];
    const routes = { "/p0": article("links", links(...outside)), "/p1": CHALLENGE };
    const { site, rows } = await crawled(routes, { checkExternal: true });
    expect(await rows()).toMatchObject([
      { origin: site.origin, pages: 1, advice: expect.stringContaining("owner") },
      { origin: walled.origin, reason: "blocked", pages: 8, crawled: 0, advice: expect.stringContaining("browser") },
      { origin: closed.origin, reason: "blocked", pages: 3, example: closed.url("/p0") },
    ]);
  });

  test("a page that has been excluded since is no longer kept out", async () => {
    const { crawler, rows } = await crawled({ "/p1": CHALLENGE });
    await crawler.crawl({ exclude: ["/p1"] });
    expect(await rows()).toEqual([]);
  });
});

test("the command gives the report as lines and as CSV", async () => {
  const [cli, site] = [new Cli(), await startSite({ ...GOOD, "/p1": CHALLENGE })];
  await cli.crawl(site.url());
  const { code, stdout } = await cli.run("report", "blocked", "--fail");
  expect(code).toBe(5);
  expect(stdout).toContain(`${site.origin}: blocked, 1 URL kept out since `);
  expect(stdout).toContain(`    such as ${site.url("/p1")}\n    Ask the site's owner`);
  expect((await cli.ok("report", "blocked", "--format", "csv")).split(/\r?\n/, 2)).toEqual([
    "origin,reason,pages,crawled,since,error,example,advice",
    expect.stringContaining(`${site.origin},blocked,1,9,`),
  ]);
});
