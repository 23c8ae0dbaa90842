import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { fingerprintOf, pageContentOf } from "../../src/parse/content/page-content.js";
import { parsePage } from "../../src/parse/html/page.js";
import { links, startCrawler } from "../support/crawl.js";
import { all, crawledSite, wordOf } from "../support/history.js";
import { startSite } from "../support/site.js";
import { busy, list, paragraph, response } from "./pages.js";

const story = (name) => list(["bridge", "mill", "pier"], (part) => `<p>${paragraph(`${name} ${part}`)}</p>`);
const post = ({ fee = "ten", comment = "Lovely" } = {}) =>
  busy(
    "The town is mended",
    `<h1>The town is mended</h1><div class="entry-content">${story("old")}<p>The toll is ${fee} pence.</p></div>
     <div id="comments"><div class="comment"><p>${comment} work by all who took part, and long may it stand.</p></div></div>`,
  );
const recordOf = async (crawler, path) =>
  (await all(crawler.pages({ include: `${path}$`, columns: ["mainText", "markdown"] })))[0];

test("text, Markdown, search and changes agree on what is content", async () => {
  const { site, crawler, nextDay, changes } = await crawledSite(["/post"], { "/post": post() }, { maxDepth: 1 });
  const { mainText, markdown } = await recordOf(crawler, "/post");
  for (const text of [mainText, markdown]) expect([/ten pence/.test(text), /Lovely/.test(text)]).toEqual([true, false]);
  expect([(await crawler.search("pence")).length, (await crawler.search("lovely")).length]).toEqual([1, 0]);

  site.serve({ "/post": post({ comment: "Splendid" }) });
  expect((await nextDay()).news).toEqual([]);
  site.serve({ "/post": post({ comment: "Fine", fee: "twelve" }) });
  expect((await nextDay()).news).toEqual(["changed /post"]);
  const [{ diff }] = await changes({ kind: "changed", diff: true });
  expect(diff.match(/^[-+](?![-+]).*/gm)).toEqual(["-The toll is ten pence.", "+The toll is twelve pence."]);
});

test("a content selector rules them all for the URLs of its pattern, and giving one is no change", async () => {
  const routes = { "/post": post(), "/other": post({ fee: "two" }) };
  const { site, crawler, nextDay } = await crawledSite(["/post", "/other"], routes, { maxDepth: 1 });
  await crawler.search("pence");
  site.serve({ "/post": `${post()}<!-- again -->` });
  expect((await nextDay({ contentSelector: "/post #comments" })).news).toEqual([]);
  expect((await recordOf(crawler, "/post")).markdown).toMatch(/^Lovely work.*stand\.$/);
  expect((await recordOf(crawler, "/other")).mainText).toContain("two pence");
  expect((await crawler.search("lovely")).map(({ url }) => url)).toEqual([site.url("/post")]);
  site.serve({ "/post": post({ fee: "twelve" }) });
  expect((await nextDay()).news).toEqual([]);
  site.serve({ "/post": post({ fee: "twelve", comment: "Fine" }) });
  expect((await nextDay()).news).toEqual(["changed /post"]);
});

describe("a site's template", () => {
  const APPEAL = "We are a small charity and rely on readers like you, so please think of giving a little each month.";
  const recipe = (n) =>
    `<title>Recipe ${wordOf(n)}</title><main><h1>Recipe ${wordOf(n)}</h1>${story(wordOf(n))}<p>${APPEAL}</p><h2>Ingredients</h2><p>Salt</p><p>Two ${wordOf(n)} fish</p>
     <pre>${"oven --heat 200 ".repeat(6)}</pre><p><a href="/">Back to all recipes</a></p></main>`;
  const paths = (count) => Array.from({ length: count }, (_, n) => `/r${n}`);
  const routes = (count, page = recipe) => Object.fromEntries(paths(count).map((path, n) => [path, page(n)]));

  test("is learned as the site grows, which is no change, and spares labels and code", async () => {
    const { site, crawler, nextDay } = await crawledSite(paths(2), routes(8));
    expect((await recordOf(crawler, "/r0")).mainText).toContain(APPEAL);
    expect(await crawler.search("charity")).toHaveLength(2);

    site.serve({ "/r0": `${recipe(0)}<!-- again -->` });
    const { news } = await nextDay({ seeds: paths(8).map((path) => site.url(path)) });
    expect(news).toEqual(
      paths(8)
        .slice(2)
        .map((path) => `added ${path}`),
    );
    const { mainText, markdown } = await recordOf(crawler, "/r0");
    for (const text of [mainText, markdown]) expect(text).not.toMatch(/charity|Back to all/);
    expect(mainText).toMatch(/Ingredients\nSalt\nTwo ba fish\noven --heat/);
    expect(await crawler.search("charity")).toEqual([]);
  });

  test("does not depend on the order of the crawl", async () => {
    const page = (n) => (n % 3 === 0 ? recipe(n).replace(APPEAL, "") : recipe(n));
    const site = await startSite(routes(40, page));
    const texts = [];
    for (const order of [paths(40), paths(40).reverse()]) {
      site.serve({ "/": links(...order) });
      const crawler = await startCrawler({ perHost: 1 });
      await crawler.crawl({ seeds: [site.url()] });
      const pages = await all(crawler.pages({ include: "/r", columns: ["mainText"] }));
      texts.push(new Set(pages.map(({ mainText }) => mainText)));
    }
    expect(texts[0].size).toBe(40);
    expect(texts[1]).toEqual(texts[0]);
  });

  test("is not what near copies share", async () => {
    const lamp = (n) =>
      `<title>Lamp ${wordOf(n)}</title><h1>Lamp ${wordOf(n)}</h1>${story("lamp")}<p>Colour: ${wordOf(n)}</p>`;
    const { crawler } = await crawledSite(paths(8), routes(8, lamp));
    expect((await recordOf(crawler, "/r1")).mainText).toContain(paragraph("lamp mill"));
  });
});

describe.each(["html", "text", "none"])("a crawl of format 1 with --store %s", (store) => {
  const STREAMED = '<div hidden id="S:0"><p>A part that was streamed, and that format 1 did not see.</p></div>';

  /** Rewrites the stored version of each page as format 1 took it. */
  function makeFormer(crawler, site, pages) {
    const db = new Database(crawler.db);
    db.exec("UPDATE crawled SET capture = '1' || substr(capture, 2); UPDATE version SET recipe = '1'");
    for (const [path, html] of Object.entries(pages)) {
      const page = parsePage({ ...response(html), agent: "", streamedParts: false });
      const content = pageContentOf(response(html), page, { fields: [], judge: "regions" });
      const where = "url_id = (SELECT id FROM url WHERE url = ?)";
      db.prepare(`UPDATE version SET fingerprint = ? WHERE ${where}`).run(fingerprintOf(content), site.url(path));
    }
    db.close();
  }

  test("reports no change for the new judge, and misses no edit", async () => {
    const pages = { "/same": post() + STREAMED, "/edited": post({ fee: "two" }) };
    const { site, crawler, nextDay } = await crawledSite(Object.keys(pages), pages, { store, maxDepth: 1 });
    makeFormer(crawler, site, pages);
    site.serve({ "/same": `${pages["/same"]}<!-- again -->`, "/edited": post({ fee: "twelve" }) });
    expect((await nextDay()).news).toEqual(["changed /edited"]);
    site.serve({ "/same": `${pages["/same"]}<!-- and again -->` });
    expect((await nextDay()).news).toEqual([]);
  });
});
