import { expect, test } from "vitest";
import { DAY, links, paths, startCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { Web } from "../support/web.js";

const TREE = {
  "/": links("/a", "/b"),
  "/a": links("/a1", "/a2"),
  "/b": links("/b1"),
  "/a1": links("/a11"),
  "*": "leaf",
};

/** Every host has a home page that links to `count` others. */
function webOf(count: number): Web {
  return new Web(({ pathname, href }) => (pathname === "/" ? links(...paths(count)) : href));
}

function homes(...hosts: string[]): string[] {
  return hosts.map((host) => `https://${host}/`);
}

function runsOf(hosts: string[]): string[] {
  return hosts.filter((host, index) => host !== hosts[index - 1]);
}

test.for([
  ["bfs", ["/", "/a", "/b", "/a1", "/a2", "/b1", "/a11"]],
  ["dfs", ["/", "/a", "/a1", "/a11", "/a2", "/b", "/b1"]],
] as const)("%s order holds in one run and across many", async ([order, expected]) => {
  const [whole, stepwise] = [await startSite(TREE), await startSite(TREE)];
  await (await startCrawler({ seeds: [whole.url()], order, perHost: 1 })).crawl();
  const crawler = await startCrawler({ seeds: [stepwise.url()], order, perHost: 1 });
  for (const _ of expected) await crawler.crawl({ maxPages: 1 });
  expect(whole.pageRequests).toEqual(expected);
  expect(stepwise.pageRequests).toEqual(expected);
});

test("a higher priority goes first, from a rule or from a seed's line", async () => {
  const web = webOf(3);
  const seeds = [...homes("low.test", "plain.test", "top.test"), "https://high.test/ priority=2"];
  const priority = { "top.test": 5, "low.test": -1 };
  await (await startCrawler({ seeds, priority, concurrency: 1, fetcher: web })).crawl();
  expect(runsOf(web.hostsAsked)).toEqual(["top.test", "high.test", "plain.test", "low.test"]);
});

test("a domain goes before its subdomains", async () => {
  const web = webOf(3);
  const seeds = homes("a.b.site.test", "b.site.test", "www.site.test");
  await (await startCrawler({ seeds, concurrency: 1, fetcher: web })).crawl();
  expect(runsOf(web.hostsAsked)).toEqual(["www.site.test", "b.site.test", "a.b.site.test"]);
});

test("equal hosts take turns", async () => {
  const web = new Web(() => "page");
  const seeds = ["a", "b", "c"].flatMap((name) => paths(6, `https://${name}.test/`));
  await (await startCrawler({ seeds, concurrency: 1, sitemaps: false, fetcher: web })).crawl();
  expect(web.asked).toHaveLength(18);
  for (let at = 0; at < 18; at += 3) expect(new Set(web.hostsAsked.slice(at, at + 3)).size).toBe(3);
});

test("a host that must wait holds up no other, whatever its priority", async () => {
  const slow = await startSite({ "/robots.txt": "User-agent: *\nCrawl-delay: 600", "/": "slow" });
  const quick = await startSite({ "/": links(...paths(5)), "*": "page" });
  const crawler = await startCrawler({ seeds: [`${slow.url()} priority=9`, quick.url()], concurrency: 1 });
  const running = crawler.crawl();
  await expect.poll(() => quick.pageRequests.length, { timeout: 20_000 }).toBe(6);
  await crawler.close();
  expect(await running).toMatchObject({ stoppedBy: "signal", queued: 1 });
});

test("a due seed goes first, then unvisited pages, then stale ones", async () => {
  const site = await startSite({ "/": links("/old0", "/old1"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl();
  site.takePages();
  site.serve({ "/": links("/old0", "/old1", "/new0", "/new1") });
  crawler.clock.skip(DAY);
  await crawler.crawl();
  expect(site.pageRequests).toEqual(["/", "/new0", "/new1", "/old0", "/old1"]);
});

test("with more hosts than are held open at once, each page is visited once and the best host first", async () => {
  const web = webOf(40);
  const hosts = paths(100, "h").map((name) => `${name}.test`);
  const crawler = await startCrawler({ seeds: homes(...hosts), priority: { "h99.test": 1 }, fetcher: web });
  const summary = await crawler.crawl({ concurrency: 1, trapGuard: false });
  expect(summary).toMatchObject({ stoppedBy: "done", visited: 4100, queued: 0 });
  expect(new Set(web.asked).size).toBe(web.asked.length);
  expect(new Set(web.hostsAsked.slice(0, 41))).toEqual(new Set(["h99.test"]));
});

test("runs with a small budget reach every one of many hosts", async () => {
  const web = webOf(50);
  const hosts = paths(150, "h").map((name) => `${name}.test`);
  const crawler = await startCrawler({ seeds: homes(...hosts), fetcher: web, maxPages: 30 });
  for (let run = 0; run < 6; run++) await crawler.crawl();
  expect(new Set(web.hostsAsked).size).toBe(150);
});
