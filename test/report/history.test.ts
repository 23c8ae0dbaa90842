import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import sax from "sax";
import { expect, test } from "vitest";
import { unifiedDiff, wordDiff } from "../../src/report/changes/diff.js";
import { DAY } from "../support/crawl.js";
import { all, article, crawledSite } from "../support/history.js";

async function fourVersions(options = {}, bulk = () => "") {
  const crawled = await crawledSite(
    ["/a"],
    { "/a": (_q, _r, nth) => article("a", `<p>Price: ${nth}<!--${bulk()}-->`) },
    options,
  );
  for (let day = 0; day < 3; day++) await crawled.nextDay();
  const prices = async () =>
    (await all(crawled.crawler.pages({ history: true, include: "/a" }))).map(({ text }) => text?.at(-1));
  return { ...crawled, prices, url: crawled.site.url("/a") };
}

test("each version can be shown as it was, and exported", async () => {
  const { crawler, site, url, prices, nextDay } = await fourVersions();
  expect(await prices()).toEqual(["1", "2", "3", "4"]);
  site.serve({ "/a": { status: 410 } });
  await nextDay();
  expect(await crawler.show(url, { at: "2d12h" })).toMatchObject({
    state: "ok",
    version: 2,
    text: expect.stringContaining("Price: 2"),
  });
  expect(await crawler.show(url)).toMatchObject({ state: "missing", version: 4, history: { length: 5 } });
  await expect(crawler.show(url, { at: "9d" })).rejects.toThrow(/no version .* is kept/);
  await expect(crawler.show(site.url("/b"))).rejects.toThrow(/has not been crawled/);
});

test("--keep-versions drops the oldest as new ones come", async () => {
  const { prices, crawler } = await fourVersions({ keepVersions: 2 });
  expect([await prices(), await crawler.verify()]).toEqual([["3", "4"], []]);
});

test("prune gives space back, and keeps the current version and every change", async () => {
  const { crawler, prices, changes } = await fourVersions({}, () => randomBytes(200_000).toString("base64"));
  expect(await crawler.prune({ olderThan: crawler.clock.now() - 2.5 * DAY })).toMatchObject({ versions: 1 });
  const size = statSync(crawler.db).size;
  expect(await crawler.prune({ olderThan: "0" })).toMatchObject({ versions: 2 });
  expect(size - statSync(crawler.db).size).toBeGreaterThan(350_000);
  expect([await prices(), await crawler.verify()]).toEqual([["4"], []]);
  expect((await changes({ cursor: "new", kind: "changed", diff: true })).map(({ diff }) => diff)).toEqual([
    null,
    null,
    null,
  ]);
});

test("a cursor moves only when all was taken, or when it is told to", async () => {
  const { crawler, changes } = await fourVersions();
  const ids = async (options: object) => (await changes({ cursor: "c", ...options })).map(({ id }) => id);
  for await (const change of crawler.changes({ cursor: "c" })) if (change.id === 3) break;
  expect(await ids({ peek: true })).toEqual([1, 2, 3, 4, 5]);
  await crawler.ack("c", 2);
  await crawler.ack("c", 1);
  expect([await ids({ limit: 2 }), await ids({}), await ids({})]).toEqual([[3, 4], [5], []]);
  await expect(crawler.ack("c", 6)).rejects.toThrow(/no change 6/);
  expect(await ids({ cursor: undefined, limit: 2 })).toEqual([5, 4]);
});

test("a site's text stays text in the feed", async () => {
  const title = "</title><script>&]]>\u0001";
  const { crawler } = await crawledSite([], { "/": `<title>${title.replaceAll("<", "&lt;")}</title>` });
  const xml = (await all(crawler.atom(crawler.changes({ diff: true, columns: ["title"] })))).join("");
  const parser = sax.parser(true);
  const texts: string[] = [];
  parser.ontext = (text) => texts.push(text);
  parser.write(xml).close();
  expect(texts).toContain("added: </title><script>&]]>\ufffd");
  expect(texts.find((text) => text.startsWith("<pre>"))).toContain("+&lt;/title&gt;&lt;script&gt;");
});

test("a diff is unified, and can be read word by word", () => {
  const diff = unifiedDiff(["-x", "Tea costs 3.50 now"], ["-x", "Tea costs 3.80 now", "@@ new"], ["a", "b"]);
  expect(diff).toBe("--- a\n+++ b\n@@ -1,2 +1,3 @@\n -x\n-Tea costs 3.50 now\n+Tea costs 3.80 now\n+@@ new\n");
  expect(
    wordDiff(diff)
      .flat()
      .map((parts) => parts.map(({ kind, text }) => `${kind[0]}:${text}`)),
  ).toEqual([["s:-x"], ["s:Tea costs ", "r:3.50", "a:3.80", "s: now"], ["a:@@ new"]]);
});
