import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { pagesLinkingTo } from "../../src/report/links/linkers.js";
import { packIds } from "../../src/store/sql/link-codec.js";
import type { Store } from "../../src/store/store.js";
import { all, before, onEachStore, workerOn } from "../admin/support.js";
import { DAY, links, startCrawler, type TestCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { type Site, startSite } from "../support/site.js";

function smallSite(): Promise<Site> {
  return startSite({
    "/": article("home", links("/a", "/b", "/c")),
    "/a": article("a", links("/c")),
    "/b": article("b", '<a href="/a">see</a>'),
    "/c": article("c"),
  });
}

async function linkers(crawler: TestCrawler, site: Site, path: string): Promise<string[]> {
  return (await all(crawler.linksTo(site.url(path)))).map((url) => url.slice(site.origin.length));
}

function nextDay(crawler: TestCrawler): Promise<unknown> {
  crawler.clock.skip(2 * DAY);
  return crawler.crawl({ recrawlAfter: "1d" });
}

async function idsLinkingTo(store: Store, target: number, signal?: AbortSignal): Promise<number[]> {
  return (await all(pagesLinkingTo(store, new Set([target]), signal))).map(({ id }) => id);
}

onEachStore((start) => {
  async function indexed() {
    const [site, crawler] = await Promise.all([smallSite(), start()]);
    await crawler.crawl({ seeds: [site.url()] });
    expect(await linkers(crawler, site, "/c")).toEqual(["/", "/a"]);
    return { site, crawler };
  }

  test("after a recrawl only the pages whose links changed are read, also with no new version", async () => {
    const { site, crawler } = await indexed();
    site.serve({ "/b": article("b", '<a href="/c">see</a>') });
    await nextDay(crawler);
    const { store } = await workerOn(crawler);
    const [whole, some] = [vi.spyOn(store.urls.graph, "stored"), vi.spyOn(store.urls.graph, "storedOf")];
    const [b, c] = await store.urls.graph.idsOf([site.url("/b"), site.url("/c")]);
    expect(await idsLinkingTo(store, c)).toContain(b);
    expect(await idsLinkingTo(store, c)).toHaveLength(3);
    expect([whole.mock.calls, some.mock.calls]).toEqual([[], [[[b]]]]);
    expect(await linkers(crawler, site, "/a")).toEqual(["/"]);
  });

  test("a page counts only while it is live", async () => {
    const { site, crawler } = await indexed();
    site.serve({ "/a": { status: 404 } });
    await nextDay(crawler);
    expect(await linkers(crawler, site, "/c")).toEqual(["/"]);
    site.serve({ "/a": article("a", links("/c")) });
    await crawler.requeue();
    await crawler.crawl();
    expect(await linkers(crawler, site, "/c")).toEqual(["/", "/a"]);
  });

  test("forget deletes the index", async () => {
    const { site, crawler } = await indexed();
    const { linkIndexPath } = (await workerOn(crawler)).store.upkeep;
    expect(existsSync(linkIndexPath)).toBe(true);
    await crawler.forget("/a$");
    expect(existsSync(linkIndexPath)).toBe(false);
    expect(await linkers(crawler, site, "/c")).toEqual(["/"]);
  });

  test.each([false, true])("links follow a dropped parameter (taken back: %s)", async (isTakenBack) => {
    const { site, crawler } = await indexed();
    site.serve({ "/b": article("b", links("/c?ref=b")) });
    await nextDay(crawler);
    expect(await linkers(crawler, site, "/c")).toEqual(["/", "/a"]);
    await crawler.config.set("drop-param", "ref");
    if (isTakenBack) await crawler.config.unset("drop-param");
    expect(await linkers(crawler, site, "/c")).toEqual(["/", "/a", "/b"]);
  });

  test("a broken font is on the style sheet that names it, as that is now", async () => {
    const sheet = (font: string) => ({
      headers: { "content-type": "text/css" },
      body: `@font-face { src: url(${font}) }`,
    });
    const home = article("home", '<link rel="stylesheet" href="/site.css">');
    const [site, crawler] = await Promise.all([startSite({ "/": home }), start()]);
    for (const font of ["/one.woff2", "/two.woff2"]) {
      site.serve({ "/site.css": sheet(font) });
      crawler.clock.skip(400 * DAY);
      await crawler.crawl({ seeds: [site.url()], assets: true });
      const rows = await all(crawler.report("broken"));
      expect(rows).toMatchObject([{ url: site.url(font), linkedFrom: [site.url("/site.css")] }]);
    }
  });

  test("it keeps up beside a running crawl", async () => {
    const [site, crawler] = await Promise.all([smallSite(), start()]);
    const reader = await crawler.another();
    const seen: string[][] = [];
    const waitFor = (path: string, from: string) => async () => {
      await vi.waitFor(async () => expect(await linkers(reader, site, path)).toContain(from), { timeout: 10_000 });
      seen.push(await linkers(reader, site, "/c"));
      return article(path, links(path === "/a" ? "/c" : "/a"));
    };
    site.serve({ "/": article("home", links("/a")), "/a": waitFor("/a", "/"), "/c": waitFor("/c", "/a") });
    await crawler.crawl({ seeds: [site.url()] });
    expect([seen, await linkers(reader, site, "/a")]).toEqual([
      [[], ["/a"]],
      ["/", "/c"],
    ]);
  });
});

test("a restored backup that has gone another way is noticed", async () => {
  const [site, first] = await Promise.all([smallSite(), startCrawler()]);
  await first.crawl({ seeds: [site.url()] });
  await first.backup(join(first.cwd, "backup.db"));
  site.serve({ "/c": article("c", links("/a")) });
  await nextDay(first);
  expect(await linkers(first, site, "/a")).toEqual(["/", "/b", "/c"]);
  await first.close();
  copyFileSync(join(first.cwd, "backup.db"), first.db);
  const restored = await first.another({ delay: 0, minFree: 0 });
  site.serve({ "/c": article("c"), "/a": article("a", links("/b")) });
  await nextDay(restored);
  expect([await linkers(restored, site, "/a"), await linkers(restored, site, "/b")]).toEqual([
    ["/", "/b"],
    ["/", "/a"],
  ]);
});

test("a copy does not trust the index of the crawl that was there before", async () => {
  const [site, other, crawler] = await Promise.all([smallSite(), smallSite(), startCrawler()]);
  other.serve({ "/a": article("a"), "/b": article("b", links("/c")) });
  const db = join(crawler.cwd, "other.db");
  const former = await crawler.another({ db, delay: 0, minFree: 0 });
  await former.crawl({ seeds: [other.url()] });
  expect(await linkers(former, other, "/c")).toEqual(["/", "/b"]);
  await former.close();
  rmSync(db);
  await crawler.crawl({ seeds: [site.url()] });
  await crawler.copy(db);
  expect(await linkers(await crawler.another({ db }), site, "/c")).toEqual(["/", "/a"]);
});

test.each([
  ["is damaged", (path: string) => writeFileSync(path, "rubbish".repeat(1000))],
  ["cannot be written", (path: string) => mkdirSync(path)],
  ["is read-only", (path: string) => (writeFileSync(path, ""), chmodSync(path, 0o400))],
])("the answer is the same if the index %s", async (what, spoil) => {
  const [site, crawler] = await Promise.all([smallSite(), startCrawler()]);
  await crawler.crawl({ seeds: [site.url()] });
  spoil(`${crawler.db}-links`);
  expect(await linkers(crawler, site, "/c")).toEqual(["/", "/a"]);
  if (what === "is damaged") expect(readFileSync(`${crawler.db}-links`, "latin1")).toMatch(/^SQLite/);
});

/** A crawl with `count` style sheets, from the id 101 on, of which each names the one URL that `targetOf` gives. */
async function withSheets(count: number, targetOf: (id: number) => number) {
  const [site, crawler] = await Promise.all([smallSite(), startCrawler()]);
  await crawler.crawl({ seeds: [site.url()] });
  const db = new Sqlite(crawler.db);
  onTestFinished(() => void db.close());
  const ids = Array.from({ length: count }, (_, n) => 101 + n);
  const write = db.transaction((some: number[], at: number, target: (id: number) => number) => {
    for (const id of some) {
      db.prepare(
        "INSERT OR IGNORE INTO url (id, key, url, origin_id, role, depth, hops) VALUES (?, ?, ?, 1, 'asset', 1, 0)",
      ).run(id, `key${id}`, site.url(`/${id}.css`));
      db.prepare("INSERT OR REPLACE INTO link VALUES (?, x'', ?)").run(id, packIds([target(id)]));
      db.prepare("INSERT OR REPLACE INTO file (url_id, asked_at) VALUES (?, ?)").run(id, at);
    }
  });
  write(ids, 1, targetOf);
  return { crawler, db, ids, write, store: (await workerOn(crawler)).store };
}

test("a style sheet counts while it is in use, and is followed when it is asked for again", async () => {
  const { db, write, store } = await withSheets(2, () => 50);
  expect(await idsLinkingTo(store, 50)).toEqual([101, 102]);
  write([102], 2, () => 51);
  expect([await idsLinkingTo(store, 50), await idsLinkingTo(store, 51)]).toEqual([[101], [102]]);
  db.exec("UPDATE file SET unused_at = 3 WHERE url_id = 101");
  expect(await idsLinkingTo(store, 50)).toEqual([]);
});

test("two readers share a build, one that was stopped is carried on, and no catching up loses a link", async () => {
  const targets = new Map<number, number>();
  const aim = (round: number) => (id: number) => targets.set(id, 10_000 + ((id * 31 + round) % 977)).get(id);
  const { crawler, ids, write, store } = await withSheets(4500, aim(0));
  const stop = new AbortController();
  before(store.urls.graph, "stored", async () => stop.abort());
  await expect(idsLinkingTo(store, 10_000, stop.signal)).rejects.toThrow("aborted");
  const reads = vi.spyOn(store.urls.graph, "stored");
  const other = (await workerOn(crawler)).store;
  for (const [round, changed] of [0, 3, 1500, 1500, 4500, 1, 4500, 4500, 4500, 7].entries()) {
    write(ids.slice(round * 7, round * 7 + changed), round + 2, aim(round));
    const wanted = new Set([10_000, 10_001 + round, 10_500, 10_976]);
    const found = await Promise.all([store, other].map((each) => all(pagesLinkingTo(each, wanted))));
    for (const pages of found)
      expect(pages.map(({ id }) => id)).toEqual(ids.filter((id) => wanted.has(targets.get(id))));
  }
  expect(reads.mock.calls[0][0]).toBeGreaterThan(0);
});
