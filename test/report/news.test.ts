import { expect, test } from "vitest";
import { HOME, INNER, MILL, NO_HOST, pages, REFUSED, SEEDS, status, watched, whole } from "../outages/support.js";
import { DAY, links, paths } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { startSite } from "../support/site.js";

test("the news counts each site's changes after the first pass, the site with most first", async () => {
  const { site, crawler, nextDay } = await crawledSite(paths(5), { "*": ({ url }) => article(url) });
  const other = await startSite({ "/": article("other") });
  await crawler.crawl({ seeds: [other.url()] });
  const first = await crawler.news();
  expect(first).toMatchObject({ changes: 0, sites: { rows: [], total: 0 } });

  other.serve({ "/": article("other", "<p>The quay is closed.") });
  site.serve({ "/p0": article("/p0", `<p>See ${links("/new", "/newer")}`), "/p1": { status: 410 } });
  await nextDay();
  const news = await crawler.news({ after: first.lastChangeId });
  expect(news).toMatchObject({ changes: 5, sites: { total: 2 } });
  expect(news.sites.rows.map(({ name, counts, latest }) => [name, counts, latest.length])).toEqual([
    [site.host, { added: 2, changed: 1, gone: 1 }, 3],
    [other.host, { changed: 1 }, 1],
  ]);
  expect((await crawler.news({ limit: 1 })).sites).toMatchObject({ rows: [{ origin: site.origin }], total: 2 });
  expect((await crawler.news({ after: news.lastChangeId })).changes).toBe(0);
  crawler.clock.skip(2 * DAY);
  expect([(await crawler.news({ since: "1d" })).changes, (await crawler.news({ since: "3d" })).changes]).toEqual([
    0, 5,
  ]);
});

test("a site is failing, then down, and then among those that are back", async () => {
  const { crawler, nights } = await watched(SEEDS);
  const shown = async () =>
    (await crawler.outages()).rows.map((row) => `${row.state} ${row.scope} ${row.cause} ${row.url}`);
  expect(await shown()).toEqual([]);
  await nights(1, whole(REFUSED));
  expect(await shown()).toEqual([`failing site network ${HOME}`]);
  await nights(2, whole(REFUSED));
  expect(await shown()).toEqual([`down site network ${HOME}`]);
  await nights(1, pages(status(403, { "cf-mitigated": "challenge" })));
  expect(await shown()).toEqual([`down site blocked ${HOME}`]);
  await nights(1);
  expect(await shown()).toEqual([]);
  expect((await crawler.news()).up).toMatchObject({ rows: [{ name: "mill.test", scope: "site" }], total: 1 });
});

test("one seed of a site that answers is named alone", async () => {
  const { crawler, nights } = await watched([...SEEDS, MILL + INNER[0]]);
  await nights(1, pages(status(500), INNER[0]));
  expect((await crawler.outages()).rows).toMatchObject([{ url: MILL + INNER[0], scope: "seed", cause: "http" }]);
});

test("with no sign that our network works, a site is only unreached", async () => {
  const { crawler, nights } = await watched([HOME]);
  await nights(3, whole(NO_HOST));
  expect((await crawler.outages()).rows).toMatchObject([{ url: HOME, state: "unreached", cause: "network" }]);
});

test("a look cannot be ahead of the changes", async () => {
  const { crawler } = await crawledSite([], {});
  expect(await crawler.lastLook()).toBeNull();
  expect((await crawler.look(99)).changeId).toBe(await crawler.lastChangeId());
  await expect(crawler.look(0.5)).rejects.toThrow("the id of a change");
});
