import { expect, test } from "vitest";
import { DAY, links, SECOND, startCrawler } from "../support/crawl.js";
import { type Route, startSite } from "../support/site.js";
import { asked } from "./outages-network.js";

const PASSING: [string, Route, RegExp][] = [
  ["408", { status: 408 }, /^HTTP 408/],
  ["429", { status: 429 }, /^HTTP 429/],
  ["500", { status: 500 }, /^HTTP 500/],
  ["503", { status: 503 }, /^HTTP 503/],
  ["a cut body", (request) => void request.socket.end("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nx"), /^reset: /],
  ["a hang", () => undefined, /^timeout: .*--timeout/],
];

test.each(PASSING)("%s is tried twice more, and fails only if it lasts", async (_name, trouble, error) => {
  const site = await startSite({
    "/": links("/passes", "/lasts"),
    "/passes": (_request, _response, nth) => (nth < 3 ? trouble : "Fine"),
    "/lasts": trouble,
  });
  const crawler = await startCrawler({ speed: 20, seeds: [site.url()], timeout: "12s" });
  expect(await crawler.crawl({ maxPages: 3 })).toMatchObject({ visited: 3, added: 2, failed: 1, queued: 0 });
  expect([asked(site, "/passes"), asked(site, "/lasts")]).toEqual([3, 3]);
  expect((await crawler.records(site))["/lasts"]?.error).toMatch(error);
});

test.each([400, 401, 403, 404, 410, 451])("%i is not tried again", async (status) => {
  const site = await startSite({ "/": { status } });
  await (await startCrawler({ seeds: [site.url()] })).crawl();
  expect(site.pageRequests).toEqual(["/"]);
});

test.each([0, 3])("--retries %i gives that many further tries, with pauses that double", async (retries) => {
  const site = await startSite({ "/": { status: 500 } });
  const crawler = await startCrawler({ speed: 10, seeds: [site.url()], retries });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", failed: 1 });
  const times = site.requests.filter(({ path }) => path === "/").map(({ at }) => at * 10);
  expect(times).toHaveLength(retries + 1);
  for (let n = 1; n < times.length; n++) expect(times[n]! - times[n - 1]!).toBeGreaterThan(SECOND * 2 ** (n - 1) - 20);
});

test("a failure keeps the last good content, and is due again like any other page", async () => {
  const site = await startSite({ "/": (_q, _r, nth) => (nth === 2 ? { status: 500 } : "<title>Good</title>") });
  const crawler = await startCrawler({ seeds: [site.url()], retries: 0 });
  await crawler.crawl();
  crawler.clock.skip(DAY);
  await crawler.crawl();
  expect((await crawler.records(site))["/"]).toMatchObject({ state: "failed", title: "Good" });
  expect(await crawler.crawl()).toMatchObject({ visited: 0 });
  crawler.clock.skip(DAY);
  expect(await crawler.crawl()).toMatchObject({ unchanged: 1, changed: 0 });
});

test("a few pages that always give 503 fail without using up the run's patience", async () => {
  const site = await startSite({ "/": links("/a", "/b", "/c", "/d"), "*": { status: 503 } });
  const crawler = await startCrawler({ speed: 20, seeds: [site.url()], patience: "90s" });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", failed: 4 });
});
