import { expect, onTestFinished, test } from "vitest";
import { storedSettings } from "../../src/admin/stored-settings.js";
import { type AnchorRow, anchorRows } from "../../src/report/links/anchors.js";
import { locate } from "../../src/store/open.js";
import { links, redirect, startCrawler, type TestOptions } from "../support/crawl.js";
import { type Routes, startSite } from "../support/site.js";

/** Crawls a site, and gives its rows with the origin left out. */
async function rowsOf(routes: Routes, options: TestOptions = {}): Promise<AnchorRow[]> {
  const site = await startSite(routes);
  const crawler = await startCrawler(options);
  await crawler.crawl({ seeds: [site.url()] });
  const store = await locate(crawler.db, undefined).open(false);
  onTestFinished(() => store.close());
  const rows: AnchorRow[] = [];
  for await (const row of anchorRows({ store, settings: await storedSettings(store, crawler.cwd), now: 0 }))
    rows.push(JSON.parse(JSON.stringify(row).replaceAll(site.origin, "")) as AnchorRow);
  return rows;
}

const TARGET = `<h1 id="one">One</h1><a name="two"></a><p id="café">Le Café, <b>au</b> lait</p><p id="a%20b">x</p>
  <p id="c d">x</p><h2 id="user-content-usage">Usage</h2><input name="field"><svg><g id="drawn"/></svg>
  <p hidden>Shown later</p><!-- <p id="comment"> -->`;
const GOOD = [
  ["", "top", "TOP", "one", "two", "café", "caf%C3%A9", "a%20b", "a b", "c d", "c%20d", "usage", "drawn", "one "],
  ["/route", "!/route", "!bang", "page=2", ":~:text=cafe%2C%20AU%20lait", ":~:text=no-,One,lait,-no", ":~:other"],
  ["one:~:text=absent", "absent:~:text=lait", ":~:text=shown%20later"],
].flat();
const BROKEN = ["One", "field", "comment", "100%", "inert", ":~:text=absent", ":~:text=One,absent", "no:~:text=absent"];

test.each(["", '<template><p id="inert"></p><a href="#never"></a></template>'])(
  "fragments go by the HTML standard, in a page with %j",
  async (more) => {
    const rows = await rowsOf({ "/": links(...[...GOOD, ...BROKEN].map((each) => `/a#${each}`)), "/a": TARGET + more });
    expect(rows).toEqual(BROKEN.map((each) => ({ url: `/a#${each}`, linkedFrom: ["/"] })));
  },
);

test("a row has each page that links so, once, also the page itself and through a base", async () => {
  const rows = await rowsOf({
    "/": links("/a#lost", "a#lost", "/b"),
    "/a": `<p>A</p>${links("#lost")}`,
    "/b": `<base href="/a"><p id="lost">B</p>${links("#lost")}`,
  });
  expect(rows).toEqual([{ url: "/a#lost", linkedFrom: ["/", "/a", "/b"] }]);
});

test("a fragment carries through redirects", async () => {
  const rows = await rowsOf({
    "/": links("/old#one", "/old#lost", "/loop#lost"),
    "/old": redirect("/older"),
    "/older": redirect("/a", 301),
    "/loop": redirect("/loop"),
    "/a": TARGET,
  });
  expect(rows).toEqual([{ url: "/old#lost", linkedFrom: ["/"] }]);
});

test("what failed, is no HTML, only sends its reader on or was not asked is not judged", async () => {
  const routes = {
    "/": links(...["/missing", "/failed", "/notes.txt", "/stub", "/excluded", "/a"].map((path) => `${path}#lost`)),
    "/failed": { status: 403, body: "No" },
    "/notes.txt": { headers: { "content-type": "text/plain" }, body: "Notes" },
    "/stub": '<meta http-equiv="refresh" content="0; url=/a">',
    "/a": TARGET,
  };
  expect((await rowsOf(routes, { exclude: "/excluded" })).map(({ url }) => url)).toEqual(["/a#lost"]);
});

test("the text of a shell is not judged", async () => {
  const routes = { "/": links("/app#:~:text=later"), "/app": '<p>App</p><script src="/app.js"></script>' };
  expect(await rowsOf(routes)).toEqual([]);
});

test("a crawl that stored no HTML says so", async () => {
  await expect(rowsOf({ "/": links("#lost") }, { store: "text" })).rejects.toThrow(/--store html/);
});
