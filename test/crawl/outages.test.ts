import { expect, test } from "vitest";
import { createHttpFetcher } from "../../src/fetch/http/http-fetcher.js";
import type { Fetcher } from "../../src/model/fetcher.js";
import { DAY, HOUR, links, SECOND, startCrawler } from "../support/crawl.js";
import { type Handler, startSite } from "../support/site.js";
import { htmlResponse } from "../support/web.js";
import { asked, Network, tree } from "./outages-network.js";

test("a host that drops out is waited for, and the run says so", async () => {
  const site = await startSite({ "*": tree(60) });
  const crawler = await startCrawler({ speed: 5, seeds: [site.url()], retries: 0 });
  site.serve({ "/20": (_request, _response, nth) => (nth === 1 ? site.stop() : tree(60)) });
  const warnings: string[] = [];
  const summary = await crawler.crawl({
    onWarning: (message) => warnings.push(message),
    onProgress: ({ waitingFor }) => {
      if (waitingFor?.startsWith(`${site.origin} to answer (connect: `)) void site.start();
    },
  });
  expect(summary).toMatchObject({ stoppedBy: "done", added: 60, failed: 0, queued: 0 });
  expect(warnings).toEqual([expect.stringMatching(/does not answer .* up to 5m/), `${site.origin} answers again`]);
});

test.each([500, 502, 503, 429, 511])("a whole site that gives %i for a while fails no page", async (status) => {
  const crawler = await startCrawler({ speed: 20, timeout: "1h" });
  let downAt: number | null = null;
  const gateway =
    (route: Handler): Handler =>
    (request) => {
      if (request.url === "/9") downAt ??= crawler.clock.now();
      return downAt !== null && crawler.clock.now() < downAt + 12 * SECOND ? { status } : route;
    };
  const site = await startSite({ "/robots.txt": gateway(() => ({ status: 404 })), "*": gateway(tree(15)) });
  expect(await crawler.crawl({ seeds: [site.url()] })).toMatchObject({ stoppedBy: "done", added: 15, failed: 0 });
});

test.each([502, 503])(
  "a site that gives only %i is left quickly, although its robots.txt is cached",
  async (status) => {
    const site = await startSite({ "*": tree(20) });
    const crawler = await startCrawler({ speed: 10, seeds: [site.url()], recrawlAfter: "1h" });
    await crawler.crawl();
    const before = await crawler.records(site);
    site.takePages();
    site.serve({ "/robots.txt": { status }, "/sitemap.xml": { status }, "*": { status } });
    crawler.clock.skip(2 * HOUR);
    expect(await crawler.crawl()).toMatchObject({ stoppedBy: "offline", visited: 0 });
    expect(asked(site, "/robots.txt")).toBe(3);
    expect(await crawler.records(site)).toEqual(before);
  },
);

test("when patience runs out nothing is lost, and the next run finishes", async () => {
  const site = await startSite({ "*": tree(30) });
  site.serve({ "/10": (_request, _response, nth) => (nth === 1 ? site.stop() : tree(30)) });
  const crawler = await startCrawler({ speed: 10, seeds: [site.url()], patience: "5s" });
  const first = await crawler.crawl();
  expect(first).toMatchObject({ stoppedBy: "offline", failed: 0, notes: [expect.stringContaining("(connect: ")] });
  await site.start();
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", added: 30 - first.added, queued: 0 });
});

test("a dead host is left after its quick tries, and does not fail a run in which others answer", async () => {
  const network = new Network(3);
  let tries = 0;
  network.failure = ({ host }) => (host === "site0.test" && ++tries ? "dns" : null);
  const crawler = await startCrawler({ speed: 10, fetcher: network, seeds: network.seeds(2) });
  const summary = await crawler.crawl();
  expect(summary).toMatchObject({ stoppedBy: "done", added: 3, failed: 0, queued: 1 });
  expect(summary.notes).toEqual([expect.stringContaining("http://site0.test (dns: ")]);
  expect(tries).toBe(3);
});

test("a page that brings its server down every time fails alone, and the run ends", async () => {
  let isDown = false;
  const guarded: Handler = (request) => (isDown ? void request.socket.destroy() : tree(12));
  const site = await startSite({
    "/": links("/crash", "/1", "/2"),
    "/crash": (request) => {
      isDown = true;
      request.socket.destroy();
    },
    "/robots.txt": () => {
      const status = isDown ? 502 : 404;
      isDown = false;
      return { status };
    },
    "*": guarded,
  });
  const crawler = await startCrawler({ speed: 10, seeds: [site.url()] });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", added: 12, failed: 1 });
  expect((await crawler.records(site))["/crash"]?.error).toMatch(/^reset: /);
});

test.each([100, 900])("a network that is lost after %i pages of 300 hosts loses none, in few words", async (after) => {
  const network = new Network(5);
  const crawler = await startCrawler({ speed: 10, fetcher: network, seeds: network.seeds(300), timeout: "1h" });
  let downAt: number | null = null;
  network.failure = () => {
    if (network.pages.length >= after) downAt ??= crawler.clock.now();
    return downAt !== null && crawler.clock.now() < downAt + 15 * SECOND ? "connect" : null;
  };
  const warnings: string[] = [];
  const summary = await crawler.crawl({ onWarning: (message) => warnings.push(message) });
  expect(summary).toMatchObject({ stoppedBy: "done", added: 1500, failed: 0, queued: 0, notes: [] });
  expect(network.pages).toHaveLength(1500);
  expect(warnings.length).toBeLessThanOrEqual(7);
});

test("a name server that fails changes no record, and is tried again at once by the next run", async () => {
  const site = await startSite({ "*": tree(5) });
  const crawler = await startCrawler({ speed: 10, seeds: [`http://site.test:${site.port}/`] });
  const crawl = async (lookup: () => Promise<string[]>) =>
    (await crawler.another({ fetcher: createHttpFetcher({ lookup, env: {} }) })).crawl({
      seeds: [`http://site.test:${site.port}/`],
      delay: 0,
      minFree: 0,
    });
  await crawl(async () => [site.hostname]);
  crawler.clock.skip(2 * DAY);
  const offline = await crawl(() => Promise.reject(Object.assign(new Error("failed"), { code: "EAI_AGAIN" })));
  expect(offline).toMatchObject({ stoppedBy: "offline", visited: 0, notes: [expect.stringContaining("(dns: ")] });
  expect(await crawl(async () => [site.hostname])).toMatchObject({ stoppedBy: "done", unchanged: 5 });
});

test("a network that answers every name with a private address is an outage, also on a first crawl", async () => {
  const network = new Network(20);
  let refusals = 0;
  network.failure = () => (network.pages.length >= 5 && refusals++ < 4 ? "private-address" : null);
  const crawler = await startCrawler({ speed: 10, fetcher: network, seeds: network.seeds(1) });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", added: 20, failed: 0 });
});

test("a name that has only ever been private is no outage, also where no robots.txt shows it", async () => {
  const inner = ["http://inner.test/1", "http://inner.test/2", "http://inner.test/3"];
  const fetcher: Fetcher = {
    fetch: async ({ url }) =>
      inner.includes(url) || url === "http://inner.test/robots.txt"
        ? { kind: "failure", code: "private-address", message: "10.0.0.1 is private" }
        : htmlResponse(links(...inner)),
  };
  const crawler = await startCrawler({ speed: 100, fetcher, seeds: ["http://site.test/"], scope: "any", perHost: 1 });
  expect(await crawler.crawl({ ignoreRobots: true, sitemaps: false })).toMatchObject({ stoppedBy: "done", queued: 0 });
});

test("a run that waits for hundreds of hosts sleeps between looks", async () => {
  const network = new Network(5);
  network.failure = () => (network.pages.length >= 200 ? "connect" : null);
  const crawler = await startCrawler({ speed: 5, fetcher: network, seeds: network.seeds(200), patience: "6s" });
  const monotonic = crawler.clock.monotonic.bind(crawler.clock);
  let looks = 0;
  crawler.clock.monotonic = () => (looks++, monotonic());
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "offline", failed: 0 });
  // A loop that spun while it waited would read the clock millions of times.
  expect(looks).toBeLessThan(1_000_000);
});
