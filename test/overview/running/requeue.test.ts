import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Fetcher } from "../../../src/index.js";
import { links, paths, startCrawler } from "../../support/crawl.js";
import { Web } from "../../support/web.js";
import { keepCrawling, onBothStores, siteOf, until } from "./support.js";

const BAD = { "/bad1": { status: 400 }, "/bad2": { status: 400 } };
const timesAsked = (asked: string[], path: string): number => asked.filter((each) => each === path).length;

onBothStores(({ start, workers }) => {
  test("requeued failures go before the backlog, while another page of the site hangs", async () => {
    const site = await siteOf(600, { ...BAD, "/hangs": () => undefined });
    const crawler = await start();
    await keepCrawling(crawler, [site], workers, { delay: "50ms", perHost: 4, timeout: "10m" });
    await until(async () => expect((await crawler.activity()).failed).toBe(2));
    await until(() => expect(site.pageRequests).toContain("/hangs"));
    site.serve({ "/bad1": "<p>One", "/bad2": "<p>Two" });
    expect(await crawler.requeue({ failed: true })).toBe(2);
    const before = site.pageRequests.length;
    await until(async () => expect((await crawler.activity()).failed).toBe(0));
    // A run looks for edits each second, in which the gap allows 20 requests.
    expect(site.pageRequests.lastIndexOf("/bad2") - before).toBeLessThan(45);
    expect(timesAsked(site.pageRequests, "/bad1")).toBe(2);
  });

  test("a host that was left for not answering is tried again", async () => {
    const [dead, other] = [await siteOf(2), await siteOf(600)];
    await dead.stop();
    const crawler = await start();
    await keepCrawling(crawler, [dead, other], workers, { delay: "100ms", retries: 0 });
    const row = async () => (await crawler.hosts({ part: dead.host }))[0];
    await until(async () => expect(await row()).toMatchObject({ cause: "network", retrying: false }));
    await dead.start();
    await crawler.requeue({ pattern: dead.url(), failed: true });
    await until(async () => expect(await row()).toMatchObject({ crawled: 3, error: null }));
  });

  test("requeued pages are the first of the next run, before waiting seeds and under a budget", async () => {
    const site = await siteOf(50, BAD);
    const crawler = await start({ perHost: 1 });
    await (await crawler.another({ delay: 0, perHost: 1, maxPages: 6 })).crawl({ seeds: [site.url()] });
    await crawler.seeds.add(paths(40, "/seed").map((path) => site.url(path)));
    await crawler.requeue({ failed: true });
    await crawler.requeue({ pattern: "/p1$" });
    // It must not take the place of those that were singled out before.
    await crawler.requeue();
    site.takePages();
    await (await crawler.another({ maxPages: 3 })).crawl();
    expect(site.takePages()).toEqual(["/bad1", "/bad2", "/p1"]);
  });

  test("a running crawl that is busy with other hosts lets in all that have requeued pages", async () => {
    const [done, busy] = ["http://done", "http://busy"].map((name) => paths(100, name).map((site) => `${site}.test/`));
    const web = new Web(({ pathname }) => (pathname === "/" ? links(...paths(40)) : "<p>Page"));
    const crawler = await start();
    await (await crawler.another({ fetcher: new Web(() => "<p>Home"), delay: 0 })).crawl({ seeds: done });
    await crawler.seeds.add(busy);
    const slow: Fetcher = { fetch: (request) => sleep(5).then(() => web.fetch(request)) };
    await keepCrawling(crawler, [], 1, { fetcher: slow, concurrency: 1 });
    await until(() => expect(web.asked.length).toBeGreaterThan(10));
    expect(await crawler.requeue({ pattern: "/$" })).toBeGreaterThan(done.length - 1);
    const before = web.asked.length;
    await until(() => expect(web.asked).toEqual(expect.arrayContaining(done)));
    // The 64 hosts that are open make way only after 32 pages each.
    expect(web.asked.length - before).toBeLessThan(1000);
  });
});

test("a requeue of everything goes after new seeds and before the backlog, or takes turns with it under a budget", async () => {
  const site = await siteOf(100);
  const crawler = await startCrawler({ perHost: 1 });
  const limited = await crawler.another({ delay: 0, perHost: 1, maxPages: 41 });
  await limited.crawl({ seeds: [site.url()] });
  const visited = new Set(site.takePages());
  await crawler.requeue();
  await limited.crawl();
  const second = site.takePages();
  expect(second.filter((path) => !visited.has(path))).toHaveLength(20);

  await crawler.requeue();
  await crawler.crawl({ seeds: [site.url("/new")] });
  const known = new Set([...visited, ...second]);
  expect(site.pageRequests[0]).toBe("/new");
  expect(new Set(site.pageRequests.slice(1, 1 + known.size))).toEqual(known);
  expect(site.pageRequests).toHaveLength(102);
});

test("a requeued page does not wait for the hundreds of hosts that have yet to have a turn", async () => {
  const seeds = paths(600, "http://site").map((site) => `${site}.test/`);
  const web = new Web(() => "<p>Home");
  const crawler = await startCrawler();
  const last = "http://last.test/";
  await crawler.seeds.add([...seeds, `${last} priority=1`]);
  await (await crawler.another({ fetcher: web, delay: 0, concurrency: 1, maxPages: 1 })).crawl();
  expect(web.asked.splice(0)).toEqual([last]);
  await crawler.seeds.add([`${last} priority=0`]);
  await crawler.requeue({ pattern: last });
  await (await crawler.another({ fetcher: web, maxPages: 100 })).crawl();
  expect(web.asked).toContain(last);
});
