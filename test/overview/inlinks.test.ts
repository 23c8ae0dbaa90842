import Sqlite from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { anchorRows } from "../../src/report/links/anchors.js";
import { orphanRows } from "../../src/report/links/orphans.js";
import { brokenRows, uncheckedRows } from "../../src/report/links/problems.js";
import type { Source } from "../../src/report/source.js";
import { all, before, onEachStore, rulesOf, workerOn } from "../admin/support.js";
import { links, redirect, startCrawler, type TestOptions } from "../support/crawl.js";
import { article } from "../support/history.js";
import { type Routes, startSite } from "../support/site.js";

onEachStore((start) => {
  async function crawled(routes: Routes, options: TestOptions = {}) {
    const [site, crawler] = await Promise.all([startSite(routes), start(options)]);
    await crawler.crawl({ seeds: [site.url()] });
    const pathOf = (url: string): string => url.slice(site.origin.length);
    const inlinks = async (path: string) =>
      Object.fromEntries(
        (await all(crawler.inlinks(site.url(path)))).map(({ url, addresses }) => [pathOf(url), addresses.map(pathOf)]),
      );
    /** The paths of a report's rows, once each is known to have the pages that `inlinks` gives. */
    async function agreeing(name: "broken" | "unchecked"): Promise<string[]> {
      const rows = await all(crawler.report(name));
      for (const { url, linkedFrom } of rows)
        expect(Object.keys(await inlinks(pathOf(url))), url).toEqual(linkedFrom.map(pathOf));
      return rows.map(({ url }) => pathOf(url)).sort();
    }
    return { site, crawler, inlinks, agreeing };
  }

  test("a link that redirects to a 404 is found, with the address that its page has", async () => {
    const { site, crawler, inlinks, agreeing } = await crawled(
      {
        "/": article("home", links("/a", "/b", "/c", "/d")),
        "/a": article("a", links("/older", "/lost#top", "/old")),
        "/b": article("b", links("/old")),
        "/c": article("c", '<img src="/picture">'),
        "/d": article("d", links("/d")),
        "/older": redirect("/old", 301),
        "/old": redirect("/lost"),
        "/picture": redirect("/lost"),
      },
      { checkAssets: true },
    );
    expect(await inlinks("/lost")).toEqual({ "/a": ["/older", "/lost", "/old"], "/b": ["/old"], "/c": ["/picture"] });
    expect(await inlinks("/old")).toEqual({ "/a": ["/older", "/old"], "/b": ["/old"] });
    expect([await inlinks("/d"), await inlinks("/unknown")]).toEqual([{ "/": ["/d"] }, {}]);
    expect(await agreeing("broken")).toEqual(["/lost"]);
    expect(await all(crawler.linksTo(site.url("/lost")))).toEqual([site.url("/a")]);
    await expect(all(crawler.inlinks("mailto:a@b"))).rejects.toThrow("not an http or https URL");
  });

  test("a URL may have a fragment or a dropped parameter, and so may a redirect's target", async () => {
    const routes = { "/": article("home", links("/old?ref=1", "/old?ref=2")), "/old": redirect("/lost?ref=3") };
    const { inlinks, agreeing } = await crawled(routes, { dropParam: ["ref"] });
    for (const typed of ["/lost", "/lost#part", "/lost?ref=9#part"])
      expect(await inlinks(typed), typed).toEqual({ "/": ["/old"] });
    expect(await agreeing("broken")).toEqual(["/lost"]);
  });

  test("a link into a loop, or towards a sign-in page, counts for the first URL that fails", async () => {
    const { inlinks, agreeing } = await crawled({
      "/": article("home", links("/entry", "/short")),
      "/entry": redirect("/round"),
      "/round": redirect("/about"),
      "/about": redirect("/round"),
      "/short": redirect("/private"),
      "/private": { status: 403, headers: { "cf-mitigated": "challenge" } },
    });
    expect([await agreeing("broken"), await agreeing("unchecked")]).toEqual([["/round"], ["/private"]]);
    expect(await inlinks("/round")).toEqual({ "/": ["/entry"] });
  });

  test("a broken URL that only a sitemap lists has that for its link", async () => {
    const { inlinks, agreeing } = await crawled({
      "/": article("home"),
      "/sitemap.xml": ({ headers }) => ({
        headers: { "content-type": "application/xml" },
        body: `<urlset><url><loc>http://${headers.host}/lost</loc></url></urlset>`,
      }),
    });
    expect(await inlinks("/lost")).toEqual({ "/sitemap.xml": ["/lost"] });
    expect(await agreeing("broken")).toEqual(["/lost"]);
  });
});

async function troubledCrawl() {
  const site = await startSite({
    "/": article("home", links("/old", "/wall", "/#nowhere")),
    "/old": redirect("/lost"),
    "/wall": { status: 403, headers: { "cf-mitigated": "challenge" } },
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  return { site, crawler };
}

test.each<[string, (source: Source, signal: AbortSignal) => AsyncIterable<unknown>]>([
  ["broken", (source, signal) => brokenRows(source, false, signal)],
  ["unchecked", uncheckedRows],
  ["anchors", anchorRows],
  ["orphans", orphanRows],
])("report %s stops at its next read once it is aborted", async (name, rowsOf) => {
  const { store } = await workerOn((await troubledCrawl()).crawler);
  const leaving = new AbortController();
  const leave = async () => leaving.abort(new Error("left"));
  if (name === "anchors") before(store.pages, "pages", leave);
  else before(store.urls.graph, "redirects", leave);
  const indexing = vi.spyOn(store.urls.graph, "position");
  const rows = rowsOf({ store, settings: rulesOf(store, {}).settings, now: 0 }, leaving.signal);
  await expect(rows[Symbol.asyncIterator]().next()).rejects.toThrow("left");
  expect(indexing).not.toHaveBeenCalled();
});

test("any report, and inlinks, take a signal", async () => {
  const { site, crawler } = await troubledCrawl();
  const signal = AbortSignal.abort(new Error("left"));
  for (const rows of [crawler.report("redirects", { signal }), crawler.inlinks(site.url("/lost"), { signal })])
    await expect(all<unknown>(rows)).rejects.toThrow("left");
});

test("rows that lie far apart are all found, and other work comes in between", async () => {
  const { crawler } = await troubledCrawl();
  const ids = [25_000, 25_001, 50_000, 400_000];
  const db = new Sqlite(crawler.db);
  const add = db.prepare(
    "INSERT INTO url (id, key, url, origin_id, role, depth, hops, skip) VALUES (?, ?, ?, 1, 'page', 1, 0, 'trap')",
  );
  for (const id of ids) add.run(id, String(id), `http://a.test/${id}`);
  db.close();
  expect((await all(crawler.report("traps"))).map(({ url }) => url)).toEqual(ids.map((id) => `http://a.test/${id}`));

  const { store } = await workerOn(crawler);
  const other = vi.fn();
  setImmediate(other);
  expect(await store.urls.list("trap", 25_000, 2)).toMatchObject([{ id: 25_001 }, { id: 50_000 }]);
  expect(await store.urls.list("trap", 50_000, 1)).toMatchObject([{ id: 400_000 }]);
  expect(other).toHaveBeenCalled();
});
