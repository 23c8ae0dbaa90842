import { expect, test } from "vitest";
import type { Crawler } from "../../../src/index.js";
import { startCrawler } from "../../support/crawl.js";
import { Web } from "../../support/web.js";
import { keepCrawling, onBothStores, siteOf } from "./support.js";

const SEEDS = ["http://a.test/", "http://docs.b.test/", "http://c.test/"];
/** Such a crawl leaves its hosts with no work, now or later. */
const ONCE = { fetcher: new Web(() => "<p>Home"), recrawlAfter: "never", sitemaps: false };

async function listed(crawler: Crawler): Promise<string[]> {
  const rows = await crawler.hosts();
  expect(rows).toMatchObject((await crawler.status()).hosts.map(({ origin, priority }) => ({ origin, priority })));
  return rows.map(({ origin, priority }) => `${new URL(origin).hostname}=${priority}`);
}

onBothStores(({ start, workers }) => {
  test("hosts with no work are listed by the priority that rules and seeds give them", async () => {
    const crawler = await start(ONCE);
    await crawler.crawl({ seeds: SEEDS });
    await crawler.config.set("priority", "c.test=5");
    expect(await listed(crawler)).toEqual(["c.test=5", "a.test=0", "docs.b.test=0"]);
    await crawler.config.set("priority", "*.b.test=7");
    expect(await crawler.hosts({ limit: 1 })).toMatchObject([{ origin: "http://docs.b.test", priority: 7 }]);
    await crawler.config.unset("priority", "c.test");
    await crawler.seeds.add(["http://a.test/ priority=-2"]);
    expect(await listed(crawler)).toEqual(["docs.b.test=7", "c.test=0", "a.test=-2"]);
    expect(await crawler.hosts({ offset: 2 })).toMatchObject([{ origin: "http://a.test" }]);
  });

  test("a priority shows before the running crawl has taken it in", async () => {
    const [one, other] = [await siteOf(600), await siteOf(0)];
    const crawler = await start();
    await keepCrawling(crawler, [one, other], workers, { delay: "100ms" });
    await expect.poll(async () => (await crawler.activity()).queued, { timeout: 20_000 }).toBeGreaterThan(100);
    await crawler.config.set("priority", `${other.hostname}=3`);
    expect((await crawler.hosts())[0]).toMatchObject({ priority: 3 });
  });
});

test("a priority that is written into the config file shows with no command", async () => {
  const crawler = await startCrawler(ONCE);
  crawler.write("crawlite.toml", "");
  await crawler.crawl({ seeds: SEEDS });
  crawler.write("crawlite.toml", 'priority = ["c.test=4"]');
  expect(await listed(crawler)).toEqual(["c.test=4", "a.test=0", "docs.b.test=0"]);
});
