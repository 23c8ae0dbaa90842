import { expect, test } from "vitest";
import type { Progress } from "../../../src/index.js";
import { Pace, type Paced } from "../../../src/policy/forecast/pace.js";
import { type HostLoad, timeLeftMs } from "../../../src/policy/forecast/time-left.js";
import { Politeness } from "../../../src/policy/politeness.js";
import { startCrawler, type TestOptions } from "../../support/crawl.js";
import type { Site } from "../../support/site.js";
import { keepCrawling, onBothStores, siteOf, until } from "./support.js";

const ANY = Number.POSITIVE_INFINITY;
const host = (pages: number, more: Partial<HostLoad> = {}) => ({
  priority: 0,
  pages,
  pageMs: 1000,
  waitMs: 0,
  mostMs: ANY,
  ...more,
});

test.each<[string, HostLoad[], { pageMs?: number; pagesLeft?: number }, number]>([
  ["the largest host", [host(10), host(100), host(10)], {}, 100],
  ["the slowest host", [host(100), host(20, { pageMs: 10_000 })], {}, 200],
  ["a pause", [host(100), host(10, { waitMs: 300_000 })], {}, 310],
  ["a host's time budget", [host(10), host(100, { mostMs: 30_000 })], {}, 30],
  ["a worker that cannot keep up", [host(100), host(100), host(100)], { pageMs: 500 }, 150],
  ["a budget that the hosts share", [host(10), host(100), host(100)], { pagesLeft: 70 }, 30],
  ["a budget that is kept for a priority", [host(100, { priority: 1 }), host(100)], { pagesLeft: 70 }, 70],
])("the time left goes by %s", (_, hosts, { pageMs = 0, pagesLeft = ANY }, seconds) => {
  const pages = hosts.reduce((sum, each) => sum + each.pages, 0);
  expect(timeLeftMs({ hosts, pages, pageMs, pagesLeft }) / 1000).toBeCloseTo(seconds, -0.5);
});

const ANSWERED = { isPage: true, isAnswered: true, delayMs: 100, perHost: 2 };

test("a host's pace takes in the requests between its pages, and a slowdown only if it lasts", () => {
  const request: Paced = { ...ANSWERED, tookMs: 40, slowedMs: 0, slowedBy: "refusals" };
  const paceOf = (...requests: Partial<Paced>[]) => {
    const pace = new Pace();
    for (const each of requests) pace.add({ ...request, ...each });
    return pace.pageMs;
  };
  expect([paceOf(), paceOf({}), paceOf({ tookMs: 600 }), paceOf({}, { isPage: false })]).toEqual([null, 100, 300, 200]);
  expect(paceOf({ slowedMs: 500 })).toBe(100);
  expect(paceOf(...Array.from({ length: 200 }, () => ({ slowedMs: 500 })))).toBeGreaterThan(490);
});

test("the gap for a rise in latency, which ends by itself, is not taken for the host's pace", () => {
  const [politeness, pace] = [new Politeness(), new Pace()];
  politeness.served(0, 1);
  const slowed = Array.from({ length: 40 }, (_, n) => {
    const { slowedMs, slowedBy } = politeness;
    pace.add({ ...ANSWERED, tookMs: 1200, slowedMs, slowedBy });
    politeness.served(2000 * n, 2000 * n + 1200);
    return slowedMs;
  });
  expect([slowed[15], slowed.at(-1)]).toEqual([1800, 0]);
  expect(pace.pageMs).toBeCloseTo(600);
});

/** The time that the largest host has left follows from its backlog and the gap, however busy the machine is. */
const GAP = { delay: "1s" };
const secondsLeft = (progress: Progress | null | undefined): number => progress?.secondsLeft ?? 0;

onBothStores(({ start, workers }) => {
  test("with hosts of unequal size, every worker and the status tell the time of the largest", async () => {
    const sites = await Promise.all([300, 30, 30, 30].map((pages) => siteOf(pages)));
    const crawler = await start({ speed: 2 });
    const { seen } = await keepCrawling(crawler, sites, workers, GAP);
    await until(() => expect(sites[0].pageRequests.length).toBeGreaterThan(5));
    const told = [...seen.map((each) => each.at(-1)), (await crawler.activity()).progress];
    for (const progress of told) expect(secondsLeft(progress)).toBeCloseTo(295, -1.6);
  });

  test("an idle watch has no time left, no rate and nothing queued", async () => {
    const crawler = await start({ speed: 2 });
    const { seen } = await keepCrawling(crawler, [await siteOf(8)], workers, { watch: true, delay: "200ms" });
    const idle = { queued: 0, pagesPerSecond: 0, secondsLeft: null };
    await until(async () => expect((await crawler.activity()).progress).toMatchObject({ ...idle, visited: 9 }));
    await until(() => expect(seen.map((each) => each.at(-1))).toMatchObject(seen.map(() => idle)));
  });
});

async function progressOn(sites: Site[], options: TestOptions = {}) {
  const crawler = await startCrawler({ speed: 5 });
  const { seen } = await keepCrawling(crawler, sites, 1, { ...GAP, ...options });
  await until(() => expect(sites[0].pageRequests.length).toBeGreaterThan(4));
  return () => seen[0].at(-1);
}

test.each<[TestOptions, number]>([
  [{ maxPages: 100 }, 95],
  [{ maxPagesPerHost: 100 }, 95],
  [{ maxTime: "100s" }, 92],
])("%o bounds the time left", async (options, seconds) => {
  const latest = await progressOn([await siteOf(900)], options);
  expect(secondsLeft(latest())).toBeCloseTo(seconds, -1.4);
});

test("the backlog of a host that has been left does not count", async () => {
  const [small, large] = [await siteOf(100), await siteOf(900)];
  const latest = await progressOn([large, small], { patience: "1s" });
  await large.stop();
  await until(() => expect(secondsLeft(latest())).toBeLessThan(100));
  expect(secondsLeft(latest())).toBeGreaterThan(30);
});

test("there is no time left to tell while the only site does not answer", async () => {
  const site = await siteOf(900);
  const latest = await progressOn([site], { maxTime: "1h" });
  await site.stop();
  await until(() => expect(latest()).toMatchObject({ secondsLeft: null, pagesPerSecond: 0 }));
});

test("a watch counts the pages that fall due while it runs", async () => {
  const site = await siteOf(200);
  const crawler = await startCrawler({ speed: 5, recrawlAfter: "1h" });
  await crawler.crawl({ seeds: [site.url()] });
  const { seen } = await keepCrawling(crawler, [site], 1, { ...GAP, watch: true });
  await until(() => expect(seen[0].length).toBeGreaterThan(8));
  crawler.clock.skip(2 * 3_600_000);
  await until(() => expect(secondsLeft(seen[0].at(-1))).toBeGreaterThan(150));
  expect(seen[0].at(-1)?.queued).toBeGreaterThan(150);
});
