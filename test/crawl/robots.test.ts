import { expect, test } from "vitest";
import { DAY, HOUR, links, startCrawler } from "../support/crawl.js";
import { type Route, startSite } from "../support/site.js";
import { asked, robots } from "./outages-network.js";

const SHUT = robots("User-agent: *", "Disallow: /shut");
const PAGES = { "/": links("/open", "/shut"), "*": "Leaf" };
const redirect = (location: string): Route => ({ status: 301, headers: { location } });

test("robots.txt is read once and kept for less than a day", async () => {
  const site = await startSite({ ...PAGES, "/robots.txt": SHUT });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  await crawler.crawl();
  crawler.clock.skip(12 * HOUR);
  await crawler.crawl();
  expect(asked(site, "/robots.txt")).toBe(1);
  expect(site.takePages()).toEqual(["/", "/", "/open", "/open"]);
  site.serve({ "/robots.txt": robots("User-agent: *", "Disallow: /open") });
  crawler.clock.skip(12 * HOUR);
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/shut"]);
});

test("robots.txt is read again in a run that lasts over a day", async () => {
  const crawler = await startCrawler({ perHost: 1 });
  const site = await startSite(PAGES);
  site.serve({
    "/open": () => {
      site.serve({ "/robots.txt": SHUT });
      crawler.clock.skip(DAY);
      return "Open";
    },
  });
  await crawler.crawl({ seeds: [site.url()] });
  expect(site.takePages()).toEqual(["/", "/open"]);
});

test.each(["/shut", "/"])("%s is crawled once it is allowed, although nothing else is due", async (path) => {
  const site = await startSite({ ...PAGES, "/robots.txt": robots("User-agent: *", `Disallow: ${path}`) });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: "never", sitemaps: false });
  const { notes } = await crawler.crawl();
  expect(notes).toEqual([
    expect.stringMatching(`^robots.txt forbids 1 ${path === "/" ? "seed" : "URL"}.*--ignore-robots`),
  ]);
  site.serve({ "/robots.txt": { status: 404 } });
  crawler.clock.skip(DAY);
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/open", "/shut"]);
});

test("five redirects are followed, also to another host, and the rules are the first host's", async () => {
  const other = await startSite({ "/rules": SHUT });
  const site = await startSite({ ...PAGES, "/robots.txt": redirect("/r1"), "/r4": redirect(other.url("/rules")) });
  for (const n of [1, 2, 3]) site.serve({ [`/r${n}`]: redirect(`/r${n + 1}`) });
  const crawler = await startCrawler({ seeds: [site.url()], allowPrivate: true });
  await crawler.crawl();
  expect(Object.keys(await crawler.records(site))).toEqual(["/", "/open"]);
});

test.each<[string, Route]>([
  ["401", { ...SHUT, status: 401 }],
  ["403", { ...SHUT, status: 403 }],
  ["a redirect loop", redirect("/robots.txt")],
])("%s forbids nothing", async (_name, route) => {
  const site = await startSite({ ...PAGES, "/robots.txt": route });
  expect(await (await startCrawler({ seeds: [site.url()] })).crawl()).toMatchObject({ added: 3 });
});

const UNREADABLE: [string, Route][] = [
  ["500", { status: 500 }],
  ["429", { status: 429 }],
  ["a body that cannot be decoded", { headers: { "content-encoding": "br" }, body: Buffer.alloc(64, 0xff) }],
  ["an answer that is not HTTP", (request) => void request.socket.end("HTTP/1.1 what\r\n\r\n")],
];

test.each(UNREADABLE)("%s means wait, and the next run asks at once", async (_name, route) => {
  const site = await startSite({ ...PAGES, "/robots.txt": route });
  const crawler = await startCrawler({ speed: 20, seeds: [site.url()] });
  const summary = await crawler.crawl();
  expect(summary).toMatchObject({ stoppedBy: "offline", queued: 1, notes: [expect.stringContaining("(robots: ")] });
  expect(site.takePages()).toEqual([]);
  site.serve({ "/robots.txt": SHUT });
  await crawler.crawl();
  expect(site.takePages()).toEqual(["/", "/open"]);
});

test.each(UNREADABLE)("--ignore-robots goes past %s, which a later run does not", async (_name, route) => {
  const site = await startSite({ ...PAGES, "/robots.txt": route });
  const crawler = await startCrawler({ speed: 20, seeds: [site.url()], recrawlAfter: 0 });
  expect(await crawler.crawl({ ignoreRobots: true })).toMatchObject({ added: 3 });
  expect(await crawler.crawl({ ignoreRobots: false })).toMatchObject({ stoppedBy: "offline", visited: 0 });
});

test("--ignore-robots frees blocked URLs, and a run that inherits it says so", async () => {
  const site = await startSite({ ...PAGES, "/robots.txt": SHUT });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  site.takePages();
  await crawler.crawl({ ignoreRobots: true });
  expect(site.takePages()).toEqual(["/shut"]);
  const warnings: string[] = [];
  await crawler.crawl({ onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringContaining("--ignore-robots")]);
});

test("a new user agent gets its own group from the cached file", async () => {
  const site = await startSite({ ...PAGES, "/robots.txt": robots("User-agent: crawlite", "Disallow: /shut") });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  await crawler.crawl({ userAgent: "other/1" });
  expect(site.pageRequests).toEqual(["/", "/open", "/shut"]);
});

test("a redirect does not lead past robots.txt", async () => {
  const site = await startSite({ ...PAGES, "/robots.txt": SHUT, "/": redirect("/shut") });
  await (await startCrawler({ seeds: [site.url()] })).crawl();
  expect(site.pageRequests).toEqual(["/"]);
});

test("a fetcher that refuses an address which the crawl allows ends the run", async () => {
  const fetch = async () => ({ kind: "failure", code: "private-address", message: "not here" }) as const;
  const crawler = await startCrawler({ fetcher: { fetch }, speed: 50 });
  expect(await crawler.crawl({ seeds: ["https://a.test/"] })).toMatchObject({ stoppedBy: "offline", queued: 1 });
});
