import { expect } from "vitest";
import type { SkipReason } from "../../../src/model/page.js";
import { A, B, DAY, found, NOW, pathsOf } from "./bench.js";
import type { ContractTest } from "./types.js";

/** Gives every URL this skip, as a sweeper does that takes none of them for crawled. */
const placing = (skip: SkipReason | null) => async (urls: { id: number }[]) =>
  urls.map(({ id }) => ({ id, skip, rule: null }));

export function sweepTests(test: ContractTest): void {
  test("what is skipped under a scope that has changed since is marked for a sweep", async (t) => {
    await t.seed(["/"]);
    const scopeVersion = await t.store.sweep.scopeVersion();
    const skipping = (url: string) => t.commit({ scopeVersion, found: [found(url, 1, { skip: "out-of-scope" })] });
    expect((await skipping("http://c.test/before")).outdated).toBe(false);
    await t.seed(["http://c.test/"]);
    await t.swept();
    expect((await skipping("http://c.test/after")).outdated).toBe(true);
    expect([await t.swept(), await t.swept()]).toEqual([["http://c.test/after"], []]);
  });

  test("a step that is given up keeps its marks", async (t) => {
    await t.seed(["/"]);
    await t.store.sweep.mark("places");
    expect([await t.store.sweep.step(9, async () => null), await t.swept()]).toEqual([false, ["/"]]);
  });

  test("a sweep offers each URL once, and nothing unless it was marked", async (t) => {
    await t.find(found("/1"), found(`${B}/1`), found("/2", 1, { skip: "excluded" }), found("/3"), found("/4"));
    expect(await t.swept()).toEqual([]);
    await t.store.sweep.mark("places");
    expect((await t.swept()).sort()).toEqual(["/1", "/2", "/3", "/4", `${B}/1`]);
    expect(await t.swept()).toEqual([]);
  });

  test("a sweep is given the facts that a URL's place depends on", async (t) => {
    await t.seed(["/"]);
    await t.crawl("/page");
    await t.find(found("/deep", 9, { skip: "too-deep" }));
    await t.store.sweep.mark("places");
    const facts: unknown[] = [];
    await t.store.sweep.step(10, async (urls) => {
      facts.push(...urls);
      return [];
    });
    expect(facts).toMatchObject([
      { url: `${A}/`, depth: 0, skip: null, isRoot: true, crawledAt: null, rule: null },
      { url: `${A}/page`, depth: 5, skip: null, isRoot: false, crawledAt: NOW, rule: "daily" },
      { url: `${A}/deep`, depth: 9, skip: "too-deep", isRoot: false, crawledAt: null, rule: null },
    ]);
  });

  test("a sweep that is broken off carries on from its last whole step", async (t, openAgain) => {
    await t.find(found("/1"), found("/2"), found("/3"));
    await t.store.sweep.mark("places");
    const other = await openAgain();
    await other.sweep.step(1, async (urls) => urls.map(({ id }) => ({ id, skip: "excluded", rule: null })));
    await expect(other.sweep.step(1, () => Promise.reject(new Error("killed")))).rejects.toThrow("killed");
    expect([await t.swept(), await t.queue()]).toEqual([
      ["/2", "/3"],
      ["/2", "/3"],
    ]);
  });

  test("a mark that is made during a step is not lost", async (t) => {
    await t.find(found("/1"), found("/2"));
    await t.store.sweep.mark("places");
    await t.store.sweep.step(10, async () => {
      await t.store.sweep.mark("places");
      return [];
    });
    expect(await t.swept()).toEqual(["/1", "/2"]);
  });

  test("a slower step leaves alone a page that another has let in, and that was crawled since", async (t, openAgain) => {
    await t.find(found("/page", 1, { skip: "excluded" }));
    await t.store.sweep.mark("places");
    await (await openAgain()).sweep.step(10, async (urls) => {
      await t.store.sweep.step(10, placing(null));
      await t.crawl("/page");
      return placing(null)(urls);
    });
    expect([await t.stale(NOW + DAY), await t.swept()]).toEqual([["/page"], []]);
  });

  test("a step under old settings stores nothing, even if a newer sweep has got just as far", async (t, openAgain) => {
    await t.find(found("/1"), found("/2"), found("/3"));
    await t.store.sweep.mark("places");
    await t.store.sweep.step(1, placing(null));
    await (await openAgain()).sweep.step(1, async (urls) => {
      await t.store.sweep.mark("places");
      await t.store.sweep.step(1, placing(null));
      return placing("excluded")(urls);
    });
    expect([await t.queue(), await t.swept()]).toEqual([
      ["/1", "/2", "/3"],
      ["/2", "/3"],
    ]);
  });

  test("a URL that changes during a step is offered again, and the others are placed", async (t) => {
    await t.find(found("/deep", 9), found("/nearer", 9), found(`${B}/crawled`, 5));
    await t.store.sweep.mark("places");
    await t.store.sweep.step(10, async (urls) => {
      await t.find(found("/nearer", 1));
      await t.crawl(`${B}/crawled`);
      return placing("too-deep")(urls);
    });
    expect(pathsOf(await t.store.urls.list("skipped", 0, 9))).toEqual(["/deep"]);
    expect(await t.swept()).toEqual(["/nearer", `${B}/crawled`]);
  });

  test("letting in a page that was crawled meanwhile never leaves it without a bucket", async (t) => {
    const [kept, parked] = [await t.crawl("/kept"), await t.crawl("/parked")];
    await t.commit({ placements: [{ id: parked, skip: "robots", rule: null }] });
    await t.commit({ placements: [{ id: kept, skip: null, rule: null }] });
    await t.store.sweep.place([kept, parked].map((id) => ({ id, skip: null, rule: null })));
    expect((await t.store.sweep.all(0, 9)).map(({ rule }) => rule)).toEqual(["daily", ""]);
    expect(await t.swept()).toEqual(["/kept", "/parked"]);
  });

  test("a parked page that becomes a seed has a bucket even before the sweep", async (t) => {
    await t.commit({ placements: [{ id: await t.crawl("/page"), skip: "excluded", rule: null }] });
    await t.seed(["/page"]);
    expect(await t.store.sweep.all(0, 9)).toMatchObject([{ skip: null, rule: "" }]);
  });

  test("a placement outside a sweep is confirmed by one if it has a say on scope", async (t) => {
    const [id = 0] = await t.find(found("/page", 9));
    const sweptAfter = async (skip: SkipReason | null) => {
      await t.store.sweep.place([{ id, skip, rule: null }]);
      return (await t.swept()).length;
    };
    const swept = [];
    for (const skip of ["robots", null, "excluded", null] as const) swept.push(await sweptAfter(skip));
    expect(swept).toEqual([0, 0, 1, 1]);

    await t.find(found("/page", 1));
    await t.commit({ placements: [{ id, skip: "too-deep", rule: null }] });
    expect(await t.swept()).toEqual(["/page"]);
  });

  test("a skip that comes after a URL has turned out to be a sitemap is dropped", async (t) => {
    const [id = 0] = await t.find(found("/map"));
    await t.commit({ sitemaps: [{ url: `${A}/map`, source: "sitemap", owner: A, nesting: 0, foundOn: null }] });
    await t.commit({ placements: [{ id, skip: "robots", rule: null }] });
    expect(await t.store.urls.url(`${A}/map`)).toMatchObject({ role: "listing", skip: null });
  });

  test("a page with no bucket is named by the check, and can be requeued", async (t) => {
    const id = await t.crawl("/lost", NOW, "Lost", { rule: null });
    expect(await t.store.upkeep.check()).toEqual([`pages that are never due until requeued: 1, such as ${A}/lost`]);
    expect(pathsOf(await t.store.sweep.requeueable(0, 9, false))).toEqual(["/lost"]);
    await t.store.sweep.place([{ id, skip: null, rule: "forced" }]);
  });

  test("a skipped page is parked with its content, and comes back as it was", async (t) => {
    const ids = [await t.crawl("/crawled"), ...(await t.find(found("/queued")))];
    const work = async () => [await t.queue(), await t.stale(NOW + DAY), (await t.store.pages.counts()).skipped];
    await t.store.sweep.place(ids.map((id) => ({ id, skip: "excluded", rule: null })));
    expect(await work()).toEqual([[], [], 2]);
    expect(await t.store.pages.page(`${A}/crawled`)).toMatchObject({ rule: null, content: { title: "/crawled" } });
    await t.release(A, NOW);
    await t.store.sweep.place(ids.map((id) => ({ id, skip: null, rule: "daily" })));
    expect(await work()).toEqual([["/queued"], ["/crawled"], 0]);
    expect(await t.lease()).toEqual([A]);
  });

  test("blocked URLs are listed by origin, in pages", async (t) => {
    const [first = 0] = await t.find(
      found("/robots", 1, { skip: "robots" }),
      found("/excluded", 1, { skip: "excluded" }),
      found("/private", 1, { skip: "private-address" }),
      found(`${B}/robots`, 1, { skip: "robots" }),
      found("/queued"),
    );
    const originId = await t.originId();
    expect(pathsOf(await t.store.sweep.blocked(originId, 0, 1))).toEqual(["/robots"]);
    expect(pathsOf(await t.store.sweep.blocked(originId, first, 10))).toEqual(["/private"]);
  });

  test("crawled pages and traps can be requeued, and parked pages cannot", async (t) => {
    await t.crawl("/ok");
    await t.crawl("/failed", NOW, null, { state: "failed" });
    await t.store.sweep.place([
      { id: await t.crawl("/parked", NOW, null, { state: "failed" }), skip: "robots", rule: null },
    ]);
    await t.find(found("/trap", 1, { skip: "trap" }), found("/queued"));
    expect(pathsOf(await t.store.sweep.requeueable(0, 10, false))).toEqual(["/ok", "/failed", "/trap"]);
    expect(pathsOf(await t.store.sweep.requeueable(0, 10, true))).toEqual(["/failed"]);
  });
}
