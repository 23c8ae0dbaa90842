import { expect } from "vitest";
import { LIMITS } from "../../../src/model/limits.js";
import type { SitemapSource } from "../../../src/model/work.js";
import type { FoundSitemap } from "../../../src/model/work.js";
import { A, type Bench, DAY, found, HOUR, NOW, only, pathsOf, timetable } from "./bench.js";
import type { ContractTest } from "./types.js";

function sitemap(path: string, source: SitemapSource = "sitemap", foundOn: number | null = null): FoundSitemap {
  return { url: A + path, source, owner: `${A}/`, nesting: 1, foundOn };
}

async function due(t: Bench, now = NOW, exceptRun: number | null = null) {
  return (await t.claim({ timetable: timetable(now, exceptRun) })).sitemaps;
}

function read(t: Bench, id: number, at = NOW) {
  return t.commit({ sitemapReads: [{ id, at, etag: '"1"', lastModified: null, status: { entries: 3, error: null } }] });
}

export function sitemapTests(test: ContractTest): void {
  test("a sitemap is due at once, then by the interval of its source, and is no page", async (t) => {
    await t.seed(["/"]);
    const { woken } = await t.commit({
      sitemaps: [sitemap("/map"), sitemap("/feed", "feed"), sitemap("/guess", "guess")],
    });
    expect([...woken.values()]).toEqual([true]);
    expect(pathsOf(await due(t)).sort()).toEqual(["/feed", "/map"]);
    for (const { id } of await due(t)) await read(t, id);
    await t.commit({ sitemaps: [sitemap("/map")], found: [found("/feed")] });
    expect(await due(t, NOW + HOUR - 1)).toEqual([]);
    expect(await due(t, NOW + HOUR)).toMatchObject([
      {
        role: "sitemap",
        url: `${A}/feed`,
        source: "feed",
        owner: `${A}/`,
        nesting: 1,
        etag: '"1"',
        lastModified: null,
      },
    ]);
    expect(await due(t, NOW + DAY, t.runId)).toEqual([]);
    expect(await t.store.pages.counts()).toMatchObject({ queued: 1, crawled: 0, skipped: 0 });
  });

  test("a sitemap that several pages of one batch announce is added once", async (t) => {
    await t.seed(["/"]);
    await t.commit({ sitemaps: [sitemap("/feed", "feed"), sitemap("/feed", "feed")] });
    expect(pathsOf(await due(t))).toEqual(["/feed"]);
  });

  test("a claim gives no more sitemaps than the limit, and none that is held", async (t) => {
    await t.seed(["/"]);
    await t.commit({ sitemaps: ["/1", "/2", "/3", "/4"].map((path) => sitemap(path)) });
    const held = new Set([(await due(t))[0]?.id ?? 0, 9999]);
    expect(pathsOf((await t.claim({ limit: 2, held, timetable: timetable(NOW) })).sitemaps)).toEqual(["/2", "/3"]);
  });

  test("an origin is offered again when a sitemap is due", async (t) => {
    await t.crawl("/");
    await t.commit({ sitemaps: [sitemap("/feed", "feed")] });
    await read(t, only(await due(t)).id);
    await t.release(A, NOW);
    expect(await t.store.frontier.nextWorkAt(t.runId)).toBe(NOW + HOUR);
  });

  test("a queued or skipped URL can turn out to be a sitemap, but an HTML page cannot", async (t) => {
    await t.crawl("/page");
    await t.crawl("/xml", NOW, null, { contentType: "application/xml" });
    await t.find(found("/queued"), found("/skipped", 1, { skip: "excluded" }));
    await t.commit({ sitemaps: ["/page", "/xml", "/queued", "/skipped"].map((path) => sitemap(path)) });
    expect(pathsOf(await due(t))).toEqual(["/xml", "/queued", "/skipped"]);
    expect(await t.store.pages.counts()).toMatchObject({ queued: 0, crawled: 1, skipped: 0 });
  });

  test("a sitemap that turns out to be a page is queued below the page that announced it", async (t) => {
    const parent = await t.crawl("/parent");
    await t.commit({ sitemaps: [sitemap("/feed", "feed", parent)] });
    const { id } = only(await due(t));
    await t.commit({ sitemapReads: [{ id, at: NOW, etag: null, lastModified: null, status: null }] });
    expect(await due(t)).toEqual([]);
    expect(await t.claimOf("/feed")).toMatchObject({ id, depth: 6 });
  });

  test("an origin has only so many feeds", async (t) => {
    await t.seed(["/"]);
    await t.commit({ sitemaps: Array.from({ length: LIMITS.feedsPerOrigin + 1 }, (_, n) => sitemap(`/${n}`, "feed")) });
    expect(await due(t)).toHaveLength(LIMITS.feedsPerOrigin);
  });

  test("a seed that is a sitemap is no longer read once it is removed", async (t) => {
    await t.seed(["/feed"]);
    await t.commit({ sitemaps: [sitemap("/feed", "seed")] });
    const { originId } = only(await due(t));
    await t.store.seeds.remove([`${A}/feed`], "host");
    expect((await t.claim({ originId, timetable: timetable(NOW) })).sitemaps).toEqual([]);
    expect(await t.swept()).toEqual(["/feed"]);
  });

  test("a sitemap dated in the future is due once the clock is put right", async (t) => {
    await t.seed(["/"]);
    await t.commit({ sitemaps: [sitemap("/map")] });
    await read(t, only(await due(t)).id, NOW + 400 * DAY);
    await t.store.runs.forgetFuture(NOW);
    expect(pathsOf(await due(t))).toEqual(["/map"]);
  });
}
