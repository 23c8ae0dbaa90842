import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { links, redirect, startCrawler, type TestCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { Web } from "../support/web.js";

function skipped({ db }: TestCrawler): Record<string, string> {
  const database = new Database(db, { readonly: true });
  const rows = database.prepare("SELECT url, skip FROM url WHERE skip IS NOT NULL").raw().all() as [string, string][];
  database.close();
  return Object.fromEntries(rows);
}

const SEED = "https://site.test/docs/index.html";
const FOLDER = ["https://site.test/docs/a", "http://www.site.test/docs/deep/b"];
const HOST = ["https://site.test/docs-old", "http://site.test/", "https://www.site.test/c"];
const DOMAIN = ["https://blog.site.test/docs/a", "https://a.b.site.test/"];
const OTHERS = ["https://site.test:8443/docs/a", "https://notsite.test/", "https://site.test.other.test/"];

test.for([
  ["prefix", FOLDER],
  ["host", [...FOLDER, ...HOST]],
  ["domain", [...FOLDER, ...HOST, ...DOMAIN]],
  ["any", [...FOLDER, ...HOST, ...DOMAIN, ...OTHERS]],
] as const)("scope %s visits its part and gives the rest a reason", async ([scope, inside]) => {
  const all = [...FOLDER, ...HOST, ...DOMAIN, ...OTHERS];
  const web = new Web(({ href }) => (href === SEED ? links(...all) : href));
  const crawler = await startCrawler({ seeds: [SEED], scope, fetcher: web });
  await crawler.crawl();
  expect(web.asked.toSorted()).toEqual([SEED, ...inside].sort());
  const outside = all.filter((url) => !inside.includes(url));
  expect(skipped(crawler)).toEqual(Object.fromEntries(outside.map((url) => [url, "out-of-scope"])));
});

test("every skipped URL keeps its reason, and links of other schemes are only counted", async () => {
  const other = await startSite({ "/": "private" });
  const long = `/${"x".repeat(10_000)}`;
  const site = await startSite({
    "/robots.txt": "User-agent: *\nDisallow: /secret",
    "/": links("/a", "/secret", "/print", long, other.url(), "mailto:a@site.test"),
    "/a": links("/b"),
  });
  const crawler = await startCrawler({ seeds: [site.url()], scope: "any", exclude: "/print", maxDepth: 1 });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", visited: 2, queued: 0, otherLinks: 1 });
  expect(skipped(crawler)).toEqual({
    [site.url("/secret")]: "robots",
    [site.url("/print")]: "excluded",
    [site.url(long)]: "too-long",
    [site.url("/b")]: "too-deep",
    [other.url()]: "private-address",
  });
  expect(other.requests).toEqual([]);
});

test("exclude beats include, and a seed passes both on every run", async () => {
  const site = await startSite({
    "/": links("/docs/a", "/docs/a?print=1", "/docs/b.old", "/docs/b.older", "/blog"),
    "*": links("/"),
  });
  const crawler = await startCrawler({ seeds: [site.url()], include: "/docs/", exclude: ["/*?print", "*.old$", "/$"] });
  for (let run = 0; run < 2; run++) {
    await crawler.crawl({ recrawlAfter: 0 });
    expect(site.takePages()).toEqual(["/", "/docs/a", "/docs/b.older"]);
  }
});

test("a seed does not pass robots.txt, and the summary says so", async () => {
  const site = await startSite({ "/robots.txt": "User-agent: *\nDisallow: /", "/": "home" });
  const summary = await (await startCrawler({ seeds: [site.url()] })).crawl();
  expect(site.pageRequests).toEqual([]);
  expect(summary.notes.join()).toContain("robots.txt forbids 1 seed");
});

test("a redirect adds no depth", async () => {
  const site = await startSite({ "/": links("/old"), "/old": redirect("/new"), "/new": links("/far") });
  const crawler = await startCrawler({ seeds: [site.url()], maxDepth: 1 });
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/new", "/old"]);
  expect((await crawler.records(site))["/new"]?.depth).toBe(1);
});

test("a shorter route is passed on through stored links and redirects", async () => {
  const site = await startSite({
    "/": links("/a"),
    "/a": links("/b"),
    "/b": redirect("/c"),
    "/c": links("/d"),
    "/d": links("/e"),
    "/e": links("/f"),
  });
  const crawler = await startCrawler({ seeds: [site.url()], maxDepth: 3 });
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/a", "/b", "/c", "/d"]);

  site.serve({ "/": links("/a", "/b") });
  await crawler.requeue({ pattern: "/$" });
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/e"]);
  expect(await crawler.records(site)).toMatchObject({
    "/b": { depth: 1, foundOn: site.url() },
    "/c": { depth: 1 },
    "/d": { depth: 2 },
    "/e": { depth: 3 },
  });
});

test.for(["bfs", "dfs"] as const)("depths are those of the shortest routes, in %s order", async (order) => {
  const linksOf = (n: number): number[] => [(n * 7 + 1) % 150, (n * 11 + 5) % 150, (n + 1) % 150];
  const depths = new Map([[0, 0]]);
  for (const [n, depth] of depths) {
    for (const next of linksOf(n)) if (depth < 5 && !depths.has(next)) depths.set(next, depth + 1);
  }
  const urlOf = (n: number): string => `https://h${n % 3}.site.test/${n}`;
  const web = new Web(({ pathname }) => links(...linksOf(Number(pathname.slice(1))).map(urlOf)));
  const crawler = await startCrawler({ seeds: [urlOf(0)], scope: "any", maxDepth: 5, order, fetcher: web });
  await crawler.crawl({ trapGuard: false });
  const stored = new Map<string, number>();
  for await (const { url, depth } of crawler.pages()) stored.set(url, depth);
  expect(stored).toEqual(new Map(Array.from(depths, ([n, depth]) => [urlOf(n), depth])));
  expect(web.asked).toHaveLength(depths.size);
});
