import { expect, test } from "vitest";
import { Cli } from "../../support/cli.js";
import { HOUR, links } from "../../support/crawl.js";
import { startSite } from "../../support/site.js";
import { A, answer, B, crawlOf, fails, until } from "./support.js";

const PAUSE = answer(429, { "retry-after": "7200" });

test.each([
  ["everything", {}, ["a.test", "b.test"]],
  ["one site, where only a queued URL waits", { pattern: B }, ["b.test"]],
  ["a path that neither has", { pattern: "/none" }, []],
  ["failed pages, of which there are none", { failed: true }, []],
])("a requeue of %s lifts the pauses of its hosts", async (_name, which, hosts) => {
  const { sites, crawler } = await crawlOf([A, B]);
  sites.fault = (url) => url.pathname === "/" && PAUSE;
  await crawler.crawl();
  sites.fault = () => false;
  const pauses = await crawler.pauses(which);
  expect(pauses.map(({ host }) => host)).toEqual(hosts);
  const lifted: unknown[] = [];
  await crawler.requeue({ ...which, onLift: (pause) => lifted.push(pause) });
  expect(lifted).toEqual(pauses);
  expect(await crawler.pauses(which)).toEqual([]);
  const stoppedBy = hosts.length > 0 ? "done" : "offline";
  expect(await crawler.crawl()).toMatchObject({ stoppedBy, added: 3 * hosts.length });
});

test("a pause that has ended is not named", async () => {
  const { sites, crawler } = await crawlOf([A]);
  sites.fault = (url) => url.pathname === "/" && PAUSE;
  await crawler.crawl();
  crawler.clock.skip(3 * HOUR);
  expect(await crawler.pauses()).toEqual([]);
});

test.each([
  ["waits for it", { patience: "1d" }],
  ["has left it, and watches", { watch: true }],
])("a requeue lifts the pause in a crawl that %s", async (_name, options) => {
  const { sites, crawler } = await crawlOf([A], options);
  sites.fault = (url) => url.pathname === "/" && PAUSE;
  const run = crawler.crawl();
  const other = await crawler.another();
  await until(async () => expect(await other.pauses()).toHaveLength(1));
  sites.fault = () => false;
  await other.requeue();
  await until(async () => expect((await other.status()).crawled).toBe(3));
  await other.stop();
  expect([(await run).added, await other.pauses()]).toEqual([3, []]);
});

test("a requeue leaves the Crawl-delay", async () => {
  const { sites, crawler } = await crawlOf([A], { sitemaps: false });
  const delay = answer(200, {}, "User-agent: *\nCrawl-delay: 600");
  sites.fault = (url) => (url.pathname === "/robots.txt" ? delay : PAUSE);
  await crawler.crawl({ maxTime: "5s" });
  crawler.clock.skip(HOUR);
  await crawler.crawl();
  expect(await crawler.pauses()).toHaveLength(1);
  await crawler.requeue();
  sites.asked.length = 0;
  expect([(await crawler.crawl({ maxTime: "5s" })).stoppedBy, sites.asked]).toEqual(["max-time", []]);
});

test("the commands name the way out of a pause, and say that it was taken", async () => {
  const site = await startSite({ "/": links("/a") });
  site.serve({ "/a": (_q, _r, nth) => (nth > 1 ? "A" : { status: 429, headers: { "retry-after": "7200" } }) });
  const cli = new Cli();
  expect((await cli.crawl(site.url())).notes).toEqual([expect.stringContaining("crawlite requeue")]);
  expect(await cli.ok("status")).toMatch(/asked for a pause until[^]*requeue/);
  expect(await cli.ok("requeue", "/a")).toContain(`Lifted the pause that ${site.hostname} had asked for`);
  expect(await cli.crawl()).toMatchObject({ added: 1, queued: 0, notes: [] });
});

test("status lists troubled hosts first, also of more than it lists", async () => {
  const healthy = Array.from({ length: 1001 }, (_, n) => `https://site${n}.test/`);
  const { sites, crawler } = await crawlOf([A, B, "https://c.test/"], { retries: 0 });
  sites.fault = ({ host, href }) =>
    host === "c.test" ? fails() : href === B ? PAUSE : href === `${A}1` && answer(403);
  await crawler.crawl();
  await crawler.seeds.add(healthy.map((url) => `${url} priority=5`));
  const { hosts, bytes, pid } = await crawler.status();
  expect(hosts.slice(0, 4).map(({ origin }) => `${origin}/`)).toEqual([B, "https://c.test/", A, healthy[0]]);
  expect([hosts.length, bytes > 100_000, pid]).toEqual([1000, true, null]);
});
