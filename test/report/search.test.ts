import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { article, crawledSite } from "../support/history.js";

const routes = {
  "/aside": article("aside", "<p>A kettle is mentioned once."),
  "/k": "<title>The kettle</title><p>Fill the kettle, then boil the kettle.",
  "/cafe": article("drinks", "<p>Un CAFÉ crème à l'Überseering, près de la Straße."),
  "/apart": "<p>Tea is green when young.",
  "/n": "<p>Young leaves make green tea, or so it is said.",
  "/zh": "<title>新闻</title><p>今天北京的天气很好。",
  "/ja": "<title>お知らせ</title><p>東京タワーは明日休みです。",
  "/code": article("code", "<p>Use foo-bar AND NOT baz in C++."),
};

async function searchable() {
  const crawl = await crawledSite(Object.keys(routes), routes);
  const find = async (query: string) => (await crawl.crawler.search(query)).map(({ url }) => new URL(url).pathname);
  return { ...crawl, find };
}

test("pages are ranked, with their matches marked", async () => {
  const { crawler, find } = await searchable();
  expect(await find("kettle")).toEqual(["/k", "/aside"]);
  expect(await find('"boil the kettle"')).toEqual(["/k"]);
  expect(await find('"kettle the boil"')).toEqual([]);
  expect(await find("green tea")).toEqual(["/n", "/apart"]);
  const [{ snippet, highlights }] = await crawler.search("cafe creme", { limit: 1 });
  expect(highlights.map((span) => snippet.slice(...span))).toEqual(["CAFÉ", "crème"]);
});

test("accents are folded, Chinese and Japanese are found, and any query is text", async () => {
  const { find } = await searchable();
  for (const [query, path] of Object.entries({
    uberseering: "/cafe",
    "cafe\u0301": "/cafe",
    北京: "/zh",
    天: "/zh",
    タワー: "/ja",
    東京: "/ja",
    "foo-bar AND NOT": "/code",
    '"baz': "/code",
    "(C++)*": "/code",
  }))
    expect(await find(query), query).toContain(path);
  for (const query of ["京北", "title:kettle", "NEAR(", '"', "*", "'; DROP TABLE page", "\0"])
    expect(await find(query), query).toEqual([]);
});

test("the index follows edits and pages that go, and is made anew if it is damaged", async () => {
  const { site, crawler, find, nextDay } = await searchable();
  await find("kettle");
  site.serve({ "/aside": article("aside", "<p>A teapot is mentioned once."), "/k": { status: 410 } });
  await nextDay();
  expect([await find("kettle"), await find("teapot")]).toEqual([[], ["/aside"]]);

  const shares: number[] = [];
  await crawler.search("teapot", { onProgress: (share) => shares.push(share) });
  expect(shares).toEqual([]);
  writeFileSync(`${crawler.db}-search`, "rubbish".repeat(1000));
  expect(await crawler.search("teapot", { onProgress: (share) => shares.push(share) })).toHaveLength(1);
  expect(shares).toEqual([0]);
});
