import { expect, test } from "vitest";
import type { CrawlOptions } from "../../src/index.js";
import { links, startCrawler } from "../support/crawl.js";
import { type Reply, type Routes, startSite } from "../support/site.js";

const text = (body: string): Reply => ({ headers: { "content-type": "text/plain" }, body });
const LIST = text(
  "# Quayside\n\n> Boats.\n\n## Docs\n\n- [Tides](/docs/tides.md): when\n- [Knots](docs/knots)\n- [Shop](/shop)\n",
);
const LISTED = ["/docs/knots", "/docs/tides.md", "/llms.txt", "/shop"];
const ANNOUNCING = '<title>Home</title><link rel="describedby" href="/llms.txt"><p>Home';

async function requested(routes: Routes, seed = "/", options: CrawlOptions = {}) {
  const site = await startSite({
    "/": "<title>Home</title>",
    "/llms.txt": LIST,
    "*": ({ url }) => `<title>${url}</title>`,
    ...routes,
  });
  const crawler = await startCrawler();
  const { notes } = await crawler.crawl({ seeds: [site.url(seed)], ...options });
  return {
    paths: site.takePages().filter((path) => path !== seed || path === "/llms.txt"),
    notes,
    records: await crawler.records(site),
  };
}

test("as a seed it is a list, with sitemaps or without", async () => {
  const { paths, records } = await requested({}, "/llms.txt", { sitemaps: false });
  expect(paths).toEqual(LISTED);
  expect(records["/shop"]).toMatchObject({ depth: 1, foundOn: expect.stringMatching(/llms\.txt$/) as string });
});

test.each<[string, Routes]>([
  ["a link", { "/": links("/llms.txt") }],
  ["a link element", { "/": ANNOUNCING }],
  ["a Link header", { "/": { headers: { link: '</llms.txt>; rel="llms-txt"' }, body: "<title>Home</title>" } }],
  ["robots.txt", { "/robots.txt": text("# For language models: /llms.txt") }],
])("it is found through %s", async (_, routes) => {
  expect((await requested(routes)).paths).toEqual(LISTED);
});

test.each<[string, Routes, CrawlOptions]>([
  ["nothing names it", { "/": "<title>Home</title>" }, {}],
  ["sitemaps are off", {}, { sitemaps: false }],
  ["it is excluded", {}, { exclude: "/llms.txt" }],
  ["robots.txt forbids it", { "/robots.txt": text("User-agent: *\nDisallow: /llms.txt") }, {}],
])("it is not requested if %s", async (_, routes, options) => {
  expect((await requested({ "/": ANNOUNCING, ...routes }, "/", options)).paths).toEqual([]);
});

test("with --llms-txt it is asked for though nothing names it", async () => {
  expect((await requested({}, "/", { llmsTxt: true })).paths).toEqual(LISTED);
});

test("its entries keep to the scope", async () => {
  const { paths } = await requested({ "/docs/": ANNOUNCING }, "/docs/", { scope: "prefix" });
  expect(paths).toEqual(["/docs/knots", "/docs/tides.md", "/llms.txt"]);
});

test.each<[string, Reply]>([
  ["a 404", { status: 404 }],
  ["a page", { body: `<!-- app --><html>${links("/lost")}` }],
  ["a redirect home", { status: 302, headers: { location: "/lost" } }],
  ["a line of text", text("Not found")],
])("%s in its place is no page and no news", async (_, reply) => {
  const { paths, notes, records } = await requested({ "/": ANNOUNCING, "/llms.txt": reply });
  expect([paths, notes, Object.keys(records)]).toEqual([["/llms.txt"], [], ["/"]]);
});

test("its links may be relative to a Base URL", async () => {
  const list: Routes[string] = ({ headers }) => text(`# Q\n\nBase URL: http://${headers.host}/v2\n\n- [Tides](tides)`);
  expect((await requested({ "/llms.txt": list }, "/llms.txt")).paths).toContain("/v2/tides");
});

test.each([
  ["/llms.txt", text("# Q\n\n- [Tides](https://docs.example/tides)")],
  ["/map.xml", { body: "<urlset><url><loc>https://docs.example/tides</loc></url></urlset>" }],
])("the seed %s says why, if all that it lists is out of scope", async (seed, { body }) => {
  const { paths, notes } = await requested({ [seed]: text(String(body)) }, seed);
  expect(paths.filter((path) => path !== seed)).toEqual([]);
  expect(notes).toEqual([
    expect.stringMatching(/^1 URL out of scope, such as https:..docs.example.tides.*--scope any/),
  ]);
});

test("a saved one is a seed file", async () => {
  const site = await startSite({ "*": ({ url }) => `<title>${url}</title>` });
  const crawler = await startCrawler();
  const list = `# Q\n\n> Boats. See example.org\n\n- [Tides](${site.url("/tides_(sea).md")}): when\n- [Knots](knots.md)\n`;
  const warnings: string[] = [];
  await crawler.crawl({ seeds: crawler.write("llms.txt", list), onWarning: (warning) => warnings.push(warning) });
  expect(site.takePages()).toEqual(["/tides_(sea).md"]);
  expect(warnings).toEqual([expect.stringMatching(/\b6\b.*relative link/)]);
});
