import { expect, onTestFinished, test, vi } from "vitest";
import type { SearchOptions } from "../../src/index.js";
import { NO_RULES } from "../../src/parse/content/content.js";
import { PageView } from "../../src/report/page-view.js";
import { SiteRules } from "../../src/report/site-rules.js";
import { links, paths, startCrawler } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { Web } from "../support/web.js";

const page = (title: string, body: string): string => `<title>${title}</title><main><h1>${title}</h1>${body}</main>`;
const term = (id: string, name: string): string => `<dl><dt id="${id}">${name}<dd>It is explained at some length.</dl>`;
const FILLER = "<p>Much else is said here, and none of it bears on the matter.".repeat(60);
const NAMES = "tide_level, os.path.join, date.today, read_text, moon_phase, PyList_Check, --output, typing.final";

const routes = {
  "/howto": page(`Using ${NAMES}`, `<p>Use ${NAMES}, and then ${NAMES}.`),
  "/index": page("Index", `<dl><dt id="entry-7">moon_phase<dd><dl><dt>in winter, <a href="/api">Moon</a></dl></dl>`),
  "/api": page(
    "Reference",
    FILLER +
      term("GUC-TIDE-LEVEL", "tide_level (enum)") +
      term("os.path.join", "os.path.join(path, *paths)") +
      term("datetime.date.today", "classmethod today()") +
      term("pathlib.Path.read_text", "Path.read_text(encoding=None)") +
      term("c.PyList_Check", "int PyList_Check(PyObject *p)") +
      term("option-o", "-o, --output=FILE") +
      term("typing.Final", "typing.Final") +
      term("typing.final", "@typing.final") +
      '<h2 id="moon">Moon</h2><table><tr><td><p>moon_phase ( date ) → text<p>Gives the phase.</table>',
  ),
  "/guide": page(
    "Guide",
    '<h2 id="ropes">Ropes</h2><p>Hemp is rough.<h2 id="knots">Knots</h2><p>A bowline in hemp holds.<h3>Loops</h3><p>Leave a tail.',
  ),
};

async function searchable() {
  const crawl = await crawledSite(Object.keys(routes), routes);
  const find = async (query: string, options?: SearchOptions) =>
    (await crawl.crawler.search(query, options)).map(({ url, anchor }) => `${new URL(url).pathname}#${anchor ?? ""}`);
  return { ...crawl, find };
}

test("a name finds its definition before the pages that use it", async () => {
  const { find } = await searchable();
  for (const [query, anchor] of Object.entries({
    tide_level: "GUC-TIDE-LEVEL",
    TIDE_LEVEL: "GUC-TIDE-LEVEL",
    "os.path.join": "os.path.join",
    '"os.path.join()"': "os.path.join",
    "datetime.date.today": "datetime.date.today",
    "date.today": "datetime.date.today",
    read_text: "pathlib.Path.read_text",
    PyList_Check: "c.PyList_Check",
    "--output": "option-o",
    "typing.final": "typing.final",
    "typing.Final": "typing.Final",
    moon_phase: "moon",
  }))
    expect((await find(query))[0], query).toBe(`/api#${anchor}`);
  expect(await find("tide_level")).toEqual(["/api#GUC-TIDE-LEVEL", "/howto#"]);
});

test("a hit names the section that has the most of the words, which may be anywhere on the page", async () => {
  const { crawler, find } = await searchable();
  expect([await find("hemp"), await find("hemp bowline"), await find("rough tail")]).toEqual([
    ["/guide#ropes"],
    ["/guide#knots"],
    ["/guide#ropes"],
  ]);
  expect(await crawler.search("guide", { limit: 1 })).toMatchObject([{ snippet: "Guide Ropes Hemp is rough." }]);
  expect(await crawler.search("tail")).toMatchObject([
    { anchor: "knots", headings: ["Guide", "Knots", "Loops"], snippet: "Loops Leave a tail." },
  ]);
});

test("include keeps to some URLs, however many other pages match", async () => {
  const names = paths(1100);
  const fetcher = new Web(({ pathname }) => (pathname === "/" ? links(...names) : article(pathname)));
  const crawler = await startCrawler({ fetcher, allowPrivate: true });
  await crawler.crawl({ seeds: ["https://example.com/"] });
  const hits = await crawler.search("story", { include: ["/p1099$", "/p7$"] });
  expect(hits.map(({ url }) => url).sort()).toEqual(["https://example.com/p1099", "https://example.com/p7"]);
});

test("the index is made anew under another selector, and for a site whose template has changed", async () => {
  const { site, crawler, find, nextDay } = await searchable();
  let digest = "one";
  const rules = vi.spyOn(SiteRules.prototype, "for");
  rules.mockImplementation(async () => ({ ...NO_RULES, template: { digest, blocks: new Set() } }));
  await find("hemp");
  const judge = vi.spyOn(PageView.prototype, "mainContent");
  onTestFinished(() => void vi.restoreAllMocks());
  const judgedAfter = async (news: string): Promise<number> => {
    site.serve({ "/guide": `${routes["/guide"].replace("</main>", "")}<p>${news}</main>` });
    await nextDay();
    judge.mockClear();
    expect(await find(news)).toHaveLength(1);
    return judge.mock.calls.length;
  };
  expect(await judgedAfter("Sisal")).toBe(1);
  digest = "two";
  expect(await judgedAfter("Manila")).toBe(5);
  rules.mockClear();
  await find("hemp");
  expect(rules).not.toHaveBeenCalled();

  judge.mockClear();
  await (await crawler.another({ contentSelector: "main" })).search("hemp");
  expect(judge).toHaveBeenCalledTimes(5);
});
