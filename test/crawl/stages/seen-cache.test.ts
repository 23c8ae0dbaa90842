// The cache may forget a URL, but it must never answer with another URL's entry or an outdated one.
import { expect, test } from "vitest";
import { SeenCache } from "../../../src/crawl/commit/seen-cache.js";
import { SeenTable } from "../../../src/crawl/commit/seen-table.js";

const urlOf = (n: number) => `https://site.test/articles/${n}`;
const seenOf = (n: number) => ({ id: n + 1, depth: n % 1000, marks: n % 8, settled: n % 3 === 0 });
const range = (length: number) => Array.from({ length }, (_, n) => n);

test("a full table forgets some URLs, and gives each of the others its own entry", () => {
  const table = new SeenTable(64);
  for (const n of range(1000)) table.set(urlOf(n), seenOf(n));
  const kept = range(1000).filter((n) => table.get(urlOf(n)));
  expect(kept).toHaveLength(64);
  expect(kept).toContain(999);
  expect(kept.map((n) => table.get(urlOf(n)))).toEqual(kept.map(seenOf));
});

test("a URL that is set again takes no second entry", () => {
  const table = new SeenTable(8);
  for (const n of range(8)) table.set(urlOf(n), seenOf(n));
  table.set(urlOf(3), { ...seenOf(3), depth: 0 });
  expect(range(8).map((n) => table.get(urlOf(n))?.depth)).toEqual([0, 1, 2, 0, 4, 5, 6, 7]);
});

test("an id that does not fit the table is left to the store", () => {
  const table = new SeenTable(8);
  table.set(urlOf(1), { ...seenOf(1), id: 2 ** 31 - 1 });
  table.set(urlOf(2), { ...seenOf(2), id: 2 ** 32 + 5 });
  expect([table.get(urlOf(1))?.id, table.get(urlOf(2))]).toEqual([2 ** 31 - 1, undefined]);
});

test("a crawl of 100,000 URLs finds its first ones in the cache, as they were last committed", () => {
  const cache = new SeenCache();
  const lowered = { ...seenOf(7), depth: 1 };
  for (const n of range(100_000)) {
    cache.set(urlOf(n), seenOf(n));
    if (n === 60_000) cache.set(urlOf(7), lowered);
  }
  expect(range(100).map((n) => cache.get(urlOf(n)))).toEqual(range(100).map((n) => (n === 7 ? lowered : seenOf(n))));
  expect(cache.get(urlOf(100_000))).toBeUndefined();
});
