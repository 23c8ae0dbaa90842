import { describe, expect, test } from "vitest";
import type { Crawler } from "../../../src/index.js";
import { Cli } from "../../support/cli.js";
import { startCrawler } from "../../support/crawl.js";
import type { Route, Site } from "../../support/site.js";
import { keepCrawling, onBothStores, siteOf, until } from "./support.js";

const WELL = { error: null, cause: null, failingSince: null, retrying: false };
const PAGE: Route = ({ url }) => `<p>Page ${url}`;
const drop: Route = ({ socket }) => void socket.destroy();
const rowOf = async (crawler: Crawler, site: Site) => (await crawler.hosts({ part: site.host }))[0];
const isUnderWay = (site: Site) => until(() => expect(site.pageRequests.length).toBeGreaterThan(2));

onBothStores(({ start, workers }) => {
  test("a site that refuses connections shows that at once, is held to nothing, and is cleared when it is back", async () => {
    const [larger, site] = [await siteOf(900), await siteOf(600)];
    const crawler = await start();
    await keepCrawling(crawler, [larger, site], workers, { delay: "100ms" });
    await isUnderWay(site);
    await site.stop();
    const failing = {
      origin: site.origin,
      cause: "network",
      retrying: true,
      failingSince: expect.any(String),
      failed: 0,
    };
    const error = expect.stringMatching(/^connect/);
    await until(async () => expect(await crawler.hosts({ troubled: true })).toMatchObject([{ ...failing, error }]));
    expect(await crawler.hosts({ troubled: true, part: larger.host })).toEqual([]);
    expect(await crawler.hosts({ troubled: true, offset: 1 })).toEqual([]);
    expect((await crawler.status()).hosts).toMatchObject([failing, WELL]);
    for (const report of ["broken", "errors"] as const)
      for await (const row of crawler.report(report)) expect.unreachable(row.url);

    await site.start();
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject(WELL));
    expect(await crawler.hosts({ troubled: true })).toEqual([]);
  });
});

describe("the row of a site that is being crawled", () => {
  test.each<[string, Record<string, Route>, RegExp, string]>([
    ["drops every connection", { "*": drop, "/robots.txt": drop }, /^reset/, "network"],
    ["drops those for pages only", { "*": drop }, /^reset/, "network"],
    ["gives 500 for every page", { "*": { status: 500 } }, /^HTTP 500/, "http"],
    ["gives 502 for robots.txt too", { "*": { status: 502 }, "/robots.txt": { status: 502 } }, /HTTP 502/, "http"],
  ])("says that it %s", async (_, routes, error, cause) => {
    const site = await siteOf(900);
    const crawler = await startCrawler({ speed: 4 });
    await keepCrawling(crawler, [site], 1, { delay: "200ms" });
    await isUnderWay(site);
    site.serve(routes);
    const failing = { error: expect.stringMatching(error), cause, retrying: true };
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject(failing));
    site.serve({ "*": PAGE, "/robots.txt": { status: 404 } });
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject(WELL));
  });

  test("says that it hangs, long before the timeout", async () => {
    const site = await siteOf(900);
    const crawler = await startCrawler({ speed: 4 });
    await keepCrawling(crawler, [site], 1, { delay: "200ms", timeout: "1h" });
    await isUnderWay(site);
    site.serve({ "*": () => undefined });
    const failing = { error: expect.stringMatching(/^timeout: no answer for/), cause: "network", retrying: true };
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject(failing));
  });

  test("says that it has put up a wall, and has been left", async () => {
    const [site, other] = [await siteOf(900), await siteOf(900)];
    const crawler = await startCrawler({ speed: 4 });
    await keepCrawling(crawler, [site, other], 1, { delay: "200ms" });
    await isUnderWay(site);
    const wall = { status: 403, headers: { "cf-mitigated": "challenge" }, body: "<title>Just a moment...</title>" };
    site.serve({ "*": wall, "/": wall });
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject({ cause: "blocked", retrying: false }));
    expect((await crawler.activity()).running).toBe(true);
  });

  test("says nothing of one page that fails and one that hangs", async () => {
    const site = await siteOf(900, { "/bad": { status: 500 }, "/hangs": () => undefined });
    const crawler = await startCrawler({ speed: 4 });
    await keepCrawling(crawler, [site], 1, { delay: "200ms", perHost: 2, timeout: "1h" });
    const errors = new Set<string | null>();
    await until(async () => {
      errors.add((await rowOf(crawler, site)).error);
      expect(site.pageRequests.length).toBeGreaterThan(45);
    });
    expect([...errors]).toEqual([null]);
  });

  test("loses the error of an earlier run as soon as it gives pages", async () => {
    const site = await siteOf(900);
    await site.stop();
    const crawler = await startCrawler({ retries: 0 });
    await crawler.crawl({ seeds: [site.url()] });
    expect(await rowOf(crawler, site)).toMatchObject({ cause: "network", retrying: false });
    await site.start();
    await keepCrawling(crawler, [site], 1, { delay: "100ms" });
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject(WELL));
    expect((await crawler.activity()).running).toBe(true);
  });

  test("is retrying between the tries of a watch, and no longer once that has ended", async () => {
    const site = await siteOf(1);
    await site.stop();
    const crawler = await startCrawler();
    const { stop } = await keepCrawling(crawler, [site], 1, { watch: true, retries: 0 });
    await until(async () => expect(await rowOf(crawler, site)).toMatchObject({ cause: "network", retrying: true }));
    await stop();
    expect(await rowOf(crawler, site)).toMatchObject({ cause: "network", retrying: false });
  });
});

test("status tells of a site in trouble from another process, and not once the crawl has been killed", async () => {
  const [cli, site] = [new Cli(), await siteOf(900)];
  const crawl = cli.start("crawl", site.url(), "--delay", "100ms");
  await isUnderWay(site);
  await site.stop();
  await until(async () => expect(await cli.ok("status")).toMatch(/connect.*, since .*; still trying/));
  crawl.child.kill("SIGKILL");
  await crawl.ended;
  expect(await cli.json("status")).toMatchObject({ hosts: [WELL] });
});
