import { expect, test } from "vitest";
import { pageOf } from "../../src/report/search/paging.js";
import { rankedGroups } from "../../src/report/search/ranking.js";
import { packSections, SearchIndex } from "../../src/store/indexes/search-index.js";
import { onEachStore } from "../admin/support.js";
import { Cli } from "../support/cli.js";
import { links, paths } from "../support/crawl.js";
import { article } from "../support/history.js";
import { startSite } from "../support/site.js";

const PAGES = paths(23);

function kettleSite() {
  const original = `<title>Copper</title><p>${"A kettle of copper boils the water for the whole house. ".repeat(9)}`;
  return startSite({
    "/": article("home", links(...PAGES, "/copper", "/copper?print=1")),
    ...Object.fromEntries(PAGES.map((path) => [path, article(path, "<p>It has a kettle.")])),
    "/copper": `<link rel=canonical href="/copper">${original}`,
  });
}

onEachStore((start) => {
  test("the total is what paging reaches", async () => {
    const [site, crawler] = await Promise.all([kettleSite(), start()]);
    await crawler.crawl({ seeds: [site.url()] });
    const pages = [];
    for (const offset of [0, 12, 24]) pages.push(await crawler.searchResults("kettle", { offset, limit: 12 }));
    expect(pages).toMatchObject([true, false, false].map((more) => ({ total: 24, isExact: true, more })));
    expect(pages.flatMap(({ hits }) => hits)).toEqual(await crawler.search("kettle", { limit: 99 }));
    expect(await crawler.searchResults("kettle", { allPages: true })).toMatchObject({ total: 25 });
    expect(await crawler.searchResults("kettle", { include: "/p2*" })).toMatchObject({ total: 4, more: false });
    expect(await crawler.searchResults("*")).toEqual({ hits: [], total: 0, isExact: true, more: false });
    for (const offset of [-1, 0.5, Number.NaN])
      await expect(crawler.searchResults("kettle", { offset })).rejects.toThrow("offset takes a whole number");
  });
});

/** Every page has the word, and every seventh has it for a title. */
function indexOf(size: number): SearchIndex {
  const index = new SearchIndex("");
  const sections = packSections([]);
  const entries = Array.from({ length: size }, (_, n) => {
    const terms: [string, string] = [n % 7 === 0 ? "kettle" : "lamp", `kettle${" tea".repeat(n % 11)}`];
    return { id: n + 1, url: `/${n}`, origin: "", template: "", words: { title: null, sections, terms, names: [] } };
  });
  index.update([], entries);
  return index;
}

test.each([
  [1000, true],
  [4999, true],
  [5000, true],
  [16_000, false],
])("paging through %i matches gives each hit once, in one order", async (size, isExact) => {
  const index = indexOf(size);
  const leftOut = async (ids: readonly number[]) => ids.filter((id) => id % 4 === 0);
  const page = (offset: number, limit: number) =>
    pageOf(rankedGroups(index, "kettle", [["kettle"]]), { offset, limit, leftOut, counts: true });
  const whole = await page(0, size);
  const hits = size - Math.floor(size / 4);
  expect([whole.total, whole.isExact, new Set(whole.ranked.map(({ id }) => id)).size]).toEqual([hits, true, hits]);
  const paged = [];
  for (let offset = 0; offset < hits; offset += 701) paged.push(...(await page(offset, 701)).ranked);
  expect(paged).toEqual(whole.ranked);

  const first = await page(0, 20);
  expect(first.isExact).toBe(isExact);
  expect(first.total).toBeGreaterThanOrEqual(Math.min(hits, 5000));
  expect(first.total).toBeLessThanOrEqual(hits);
  index.close();
});

test("content is found behind any number of tools", async () => {
  const index = indexOf(7000);
  const leftOut = async (ids: readonly number[]) => ids.filter((id) => id !== 6999);
  const found = await pageOf(rankedGroups(index, "kettle", [["kettle"]]), {
    offset: 0,
    limit: 20,
    leftOut,
    counts: false,
  });
  expect(found).toMatchObject({ ranked: [{ id: 6999 }], total: 1, isExact: true });
  index.close();
});

test("the command says when it cuts the list", async () => {
  const cli = new Cli();
  await cli.crawl((await kettleSite()).url());
  const cut = await cli.run("search", "kettle", "--json");
  expect([JSON.parse(cut.stdout).length, cut.stderr]).toEqual([20, "20 of 24 pages; --limit shows more\n"]);
  expect((await cli.run("search", "kettle", "--limit", "24")).stderr).toBe("");
});
