// The frontier alone, on a real database. The tests play the visits, and nothing is fetched.
import { expect, test } from "vitest";
import type { Download, FetchItem } from "../../../src/crawl/fetch-item.js";
import { Frontier } from "../../../src/crawl/frontier/frontier.js";
import { NetworkMonitor } from "../../../src/crawl/frontier/network-monitor.js";
import { OnlineWait } from "../../../src/crawl/frontier/online-wait.js";
import type { Result } from "../../../src/crawl/result.js";
import type { FetchResult } from "../../../src/model/fetcher.js";
import type { Settings } from "../../../src/model/settings.js";
import { Budget } from "../../../src/policy/budget.js";
import { beginRun } from "./parts.js";

const OK: FetchResult = { kind: "response", status: 200, headers: {}, body: null };
const TIMEOUT: FetchResult = { kind: "failure", code: "timeout", message: "no answer" };
const pagesOf = (host: string, count: number) => Array.from({ length: count }, (_, n) => `http://${host}/${n}`);
const hosts = (count: number) => Array.from({ length: count }, (_, n) => `http://site${n}.test/`);

async function openFrontier(seeds: string[], settings: Partial<Settings> = {}) {
  const run = await beginRun(seeds, { delayMs: 0, perHost: 1, ...settings });
  const written: Result[] = [];
  const frontier = new Frontier({
    ...run,
    budget: new Budget(run.active.rules.settings),
    network: new NetworkMonitor(() => undefined),
    online: new OnlineWait(0, run.stopwatch, () => undefined),
    cookiesFor: () => [],
    unrecordedAt: null,
    rankOrigins: async () => undefined,
    reconsider: async () => undefined,
    write: (_origin, results) => written.push(...results),
    hasMemory: () => true,
    onFree: () => undefined,
    onCrawlDelay: () => undefined,
  });
  const download = (result: FetchResult, retryAfterMs: number | null = null): Download => ({
    result,
    interrupted: false,
    retryAfterMs,
    headersAt: run.clock.monotonic(),
  });
  return {
    frontier,
    written,
    /** All that may start now, as sent. */
    take: async () => {
      const items: FetchItem[] = [];
      do {
        for (let item; (item = frontier.next()); items.push(item)) item.turn?.sent();
      } while (await frontier.replenish());
      return items;
    },
    wait(ms: number) {
      for (let left = ms; left > 0; left -= 100) {
        run.clock.advance(Math.min(100, left));
        run.stopwatch.read();
        frontier.listen(Math.min(100, left));
      }
    },
    answer(item: FetchItem, robotsText = "") {
      if (item.claim.role !== "robots") {
        frontier.answered(item, download(OK));
        return frontier.finished(item, { kind: "done", results: [] });
      }
      const robots = { readAt: run.clock.now(), state: "found" as const, body: Buffer.from(robotsText) };
      return frontier.finished(item, { kind: "robots-read", robots, isKept: true, download: download(OK) });
    },
    fail(item: FetchItem, result: FetchResult, retryAfterMs: number | null = null) {
      const failure = { kind: "timeout" as const, message: "no answer" };
      const failed = { download: download(result, retryAfterMs) };
      const isRobots = item.claim.role === "robots";
      return frontier.finished(
        item,
        isRobots ? { kind: "origin-down", failure, ...failed } : { kind: "failed", ...failed },
      );
    },
    redirect: (item: FetchItem, url: string) =>
      frontier.finished(item, { kind: "redirected", url, download: download({ ...OK, status: 302 }) }),
  };
}

type Open = Awaited<ReturnType<typeof openFrontier>>;
const urls = (items: FetchItem[]) => items.map(({ url }) => url);

async function only({ take }: Open, url: string) {
  const items = await take();
  expect(urls(items)).toEqual([url]);
  return items[0]!;
}

test("robots.txt goes first and alone, and what it forbids is skipped with no request", async () => {
  const open = await openFrontier(pagesOf("a.test", 4), { perHost: 2 });
  open.answer(await only(open, "http://a.test/robots.txt"), "User-agent: *\nDisallow: /0");
  expect(urls(await open.take())).toEqual(["http://a.test/1", "http://a.test/2"]);
  expect(open.written).toMatchObject([{ kind: "skip", reason: "robots", claim: { url: "http://a.test/0" } }]);
  expect(open.frontier.takeChanges().robots).toHaveLength(1);
});

test("the longer of the two delays separates requests, and the frontier says how long is left", async () => {
  const open = await openFrontier(pagesOf("a.test", 2), { delayMs: 500 });
  open.answer(await only(open, "http://a.test/robots.txt"), "User-agent: *\nCrawl-delay: 2");
  open.wait(1999);
  expect(await open.take()).toEqual([]);
  expect(open.frontier.standstill.waitMs).toBe(1);
  open.wait(1);
  await only(open, "http://a.test/0");
});

test("a higher priority goes first, and equals take turns", async () => {
  const seeds = [
    ...pagesOf("a.test", 2),
    ...pagesOf("b.test", 2),
    ...pagesOf("c.test", 2).map((url) => `${url} priority=5`),
  ];
  const open = await openFrontier(seeds, { concurrency: 1, ignoreRobots: true });
  let order = "";
  for (let item; (item = (await open.take())[0]); open.answer(item)) order += item.url[7];
  expect(order).toBe("ccabab");
});

test("a resend waits for its turn, and costs no try", async () => {
  const open = await openFrontier(["http://a.test/"], { delayMs: 1000, retries: 0, ignoreRobots: true });
  expect(open.fail(await only(open, "http://a.test/"), { ...TIMEOUT, code: "reset", mayResend: true })).toEqual([]);
  expect(await open.take()).toEqual([]);
  open.wait(1000);
  await only(open, "http://a.test/");
});

test("a robots.txt that redirects waits for the turn of the host that it leads to", async () => {
  const open = await openFrontier(["http://a.test/", "http://b.test/"]);
  const [a, b] = await open.take();
  open.answer(a!, "User-agent: *\nCrawl-delay: 1");
  open.redirect(b!, "http://a.test/shared-robots.txt");
  const sent = [];
  for (let step = 0; step < 3; step++, open.wait(1000)) {
    const items = await open.take();
    sent.push(urls(items).filter((url) => url.includes("a.test")));
    for (const item of items) open.answer(item);
  }
  expect(sent.map(({ length }) => length)).toEqual([0, 1, 1]);
  expect(sent.flat().sort()).toEqual(["http://a.test/", "http://a.test/shared-robots.txt"]);
});

test("a timeout is the page's own only once robots.txt has answered", async () => {
  const open = await openFrontier(["http://a.test/"], { retries: 0, ignoreRobots: true });
  expect(open.fail(await only(open, "http://a.test/"), TIMEOUT)).toEqual([]);
  const finals = open.answer(await only(open, "http://a.test/robots.txt"));
  expect(finals).toMatchObject([{ url: "http://a.test/", finalResult: TIMEOUT, turn: null }]);
});

test("in an outage no page is charged, and the origin goes on when it is back", async () => {
  const open = await openFrontier(pagesOf("a.test", 2), { retries: 0 });
  open.answer(await only(open, "http://a.test/robots.txt"));
  open.fail(await only(open, "http://a.test/0"), TIMEOUT);
  expect(open.fail(await only(open, "http://a.test/robots.txt"), TIMEOUT)).toEqual([]);
  expect(open.frontier.standing.waitingFor()).toBe("http://a.test to answer (no answer)");
  expect(await open.take()).toEqual([]);
  open.wait(1000);
  expect(open.answer(await only(open, "http://a.test/robots.txt"))).toEqual([]);
  await only(open, "http://a.test/0");
});

test("an origin that asks for more than --patience is released, and its wait is stored", async () => {
  const open = await openFrontier(pagesOf("a.test", 2), { patienceMs: 1000, ignoreRobots: true });
  open.fail(await only(open, "http://a.test/0"), { ...OK, status: 429 }, 5000);
  expect(open.frontier.takeChanges().politenessByHost).toMatchObject([{ politeness: { asked: true, waitMs: 5000 } }]);
  expect(await open.take()).toEqual([]);
  expect(open.frontier.isEmpty).toBe(true);
});

test.each([
  { concurrencyIsCap: false, later: 8 },
  { concurrencyIsCap: true, later: 0 },
])(
  "stalled requests leave room for $later more if the cap is $concurrencyIsCap",
  async ({ concurrencyIsCap, later }) => {
    const open = await openFrontier(hosts(30), { concurrency: 8, concurrencyIsCap });
    expect(await open.take()).toHaveLength(8);
    open.wait(500);
    expect(await open.take()).toHaveLength(later);
  },
);

test("a download that keeps coming has not stalled", async () => {
  const open = await openFrontier(hosts(2), { concurrency: 1, concurrencyIsCap: false });
  const [slow] = await open.take();
  for (let step = 0; step < 10; step++, open.wait(300)) slow!.turn!.received(2000);
  expect(await open.take()).toEqual([]);
});

test("under a cap, hosts that never answer leave a place for one that does", async () => {
  const seeds = [...pagesOf("a.test", 5), ...hosts(30)];
  const open = await openFrontier(seeds, { concurrency: 4, concurrencyIsCap: true, delayMs: 1000 });
  const first = await open.take();
  open.answer(first.find(({ url }) => url.includes("a.test"))!);
  for (const url of pagesOf("a.test", 5)) {
    expect(await open.take()).toEqual([]);
    open.wait(1000);
    open.answer(await only(open, url));
  }
});

test("no more pages start than --max-pages allows", async () => {
  const open = await openFrontier(pagesOf("a.test", 5), { maxPages: 2, perHost: 8, ignoreRobots: true });
  expect(await open.take()).toHaveLength(2);
  expect(open.frontier.standstill.overBudget).toBe(true);
});
