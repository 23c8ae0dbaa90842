import { expect, test } from "vitest";
import { Cli } from "../support/cli.js";
import { DAY, links, startCrawler } from "../support/crawl.js";
import { all } from "../support/history.js";
import { type Reply, startSite } from "../support/site.js";

const typed = (type: string, body: string): Reply => ({ headers: { "content-type": type }, body });
const LIST = `<title>Lamps</title><script type="application/ld+json">{"brand": "Quayside"}</script><ul>
  <li class=item data-sku=1><b>Brass</b><i>£19.00</i><a href="#brass">x</a><a href="#more">y</a>
  <li class=item data-sku=2><b>Tin</b>
  <li class=item data-sku=3><b>=Glass</b><i>£7.50</i></ul>`;
const SITE = {
  "/": links("/lamps", "/old/lamps", "/stock.json", "/stock.csv", "/feed.xml"),
  "/lamps": LIST,
  "/old/lamps": "<p class=item><b>Oil</b>",
  "/stock.json": typed("application/json", '{"items": [{"sku": 1, "left": 4}, {"sku": 2}]}'),
  "/stock.csv": typed("text/csv", 'sku;name\n1;"Brass; large"\n2;<Tin>\n'),
  "/feed.xml": typed(
    "text/xml",
    "<rss><item><link>/a</link><pubDate><![CDATA[May <1>]]></pubDate></item><item/></rss>",
  ),
};

async function crawled() {
  const [crawler, site] = [await startCrawler(), await startSite(SITE)];
  await crawler.crawl({ seeds: [site.url()] });
  return { crawler, site };
}

test("each match is a record with its own gaps, text and HTML", async () => {
  const { crawler, site } = await crawled();
  const extract = ["name=b", "price=i", "sku=@data-sku", "to[]=a@href", "next=+ li > b", "brand=jsonld:brand"];
  const rows = await all(crawler.pages({ each: ".item", exclude: "/old/", extract, columns: ["html"] }));
  expect(rows.map(({ fields }) => fields)).toEqual([
    { name: "Brass", price: "£19.00", sku: "1", to: ["#brass", "#more"], next: "Tin", brand: "Quayside" },
    { name: "Tin", price: null, sku: "2", to: [], next: "=Glass", brand: "Quayside" },
    { name: "=Glass", price: "£7.50", sku: "3", to: [], next: null, brand: "Quayside" },
  ]);
  expect(rows[1]).toMatchObject({ url: site.url("/lamps"), title: "Lamps", text: "Tin" });
  expect(rows[1]?.html).toMatch(/^<li .*<b>Tin<\/b>\s*<\/li>$/);
});

test.each([
  [
    "json:items",
    { a: "json:sku", b: "json:left" },
    [
      ["1", "4"],
      ["2", null],
    ],
  ],
  [
    "tbody tr",
    { a: "td", b: "td:nth-child(2)" },
    [
      ["1", "Brass; large"],
      ["2", "<Tin>"],
    ],
  ],
  [
    "item",
    { a: "link", b: "pubDate" },
    [
      ["/a", "May <1>"],
      [null, null],
    ],
  ],
])("files have rows too: %s", async (each, extract, expected) => {
  const rows = await all((await crawled()).crawler.pages({ each, extract }));
  expect(rows.map(({ fields }) => [fields?.a, fields?.b])).toEqual(expected);
});

test("the command writes rows as CSV, and leaves out what is excluded", async () => {
  const [cli, site] = [new Cli(), await startSite(SITE)];
  await cli.crawl(site.url());
  const rows = ["--each", ".item", "--extract", "name=b", "--extract", "all=:scope", "--include", "/old/"];
  expect(await cli.ok("export", ...rows, "--format", "csv", "--columns", "url,fields")).toBe(
    `url,fields.name,fields.all\n${site.url("/old/lamps")},Oil,Oil\n`,
  );
  const urls = await cli.ok(
    "export",
    "--format",
    "urls",
    "--exclude",
    "/stock",
    "--exclude",
    "*lamps",
    "--exclude",
    "/$",
  );
  expect(urls).toBe(`${site.url("/feed.xml")}\n`);
});

test.each([
  [{ each: "//li" }, "write li"],
  [{ each: " " }, "needs a selector"],
  [{ each: "li", format: "warc" }, "no place for rows"],
  [{ each: "dt", extract: "x=~ dd" }, "every row would read all later ones"],
  [{ each: "dt", extract: "x=:not(:scope) b" }, "put it first"],
  [{ extract: "x[]=//a[@rel='next']/@href" }, "write x[]=a[rel='next']@href"],
  [{ extract: "x=a.next::attr(href)" }, "write x=a.next@href"],
  [{ extract: "x=h1::text" }, "write x=h1"],
  [{ extract: "x=$.items[0]" }, "write x=json:items[0]"],
] as const)("%j is refused: %s", async (options, message) => {
  const { crawler } = await crawled();
  const refusal = { exitCode: 2, message: expect.stringContaining(message) as string };
  await expect(crawler.export({ output: "rows", ...options })).rejects.toMatchObject(refusal);
});

test("rows of pages whose HTML was not kept are refused, and not silently none", async () => {
  const [crawler, site] = [await startCrawler({ store: "text" }), await startSite({ "/": LIST })];
  await crawler.crawl({ seeds: [site.url()] });
  await expect(all(crawler.pages({ each: ".item" }))).rejects.toThrow("--store html");
});

test.each(["html", "text", "none"] as const)("with --store %s, a path's value counts as a change", async (store) => {
  const product = (price: number): string =>
    `<title>Lamp</title><script type="application/ld+json">{"offers": {"price": ${price}}}</script><p>A lamp.`;
  const site = await startSite({ "/": product(34), "/v.json": typed("application/json", '{"tags": ["a", "b"]}') });
  const crawler = await startCrawler({ store });
  const config = crawler.write("c.toml", '[extract]\nprice = "jsonld:offers.price"\n"tags[]" = "json:tags"\n');
  await crawler.crawl({ seeds: [site.url(), site.url("/v.json")], config });
  expect((await crawler.records(site))["/v.json"]?.fields).toEqual({ price: null, tags: ["a", "b"] });
  site.serve({ "/": product(29) });
  crawler.clock.skip(2 * DAY);
  await crawler.crawl();
  const changes = await all(crawler.changes({ kind: "changed", diff: true }));
  expect(changes.map(({ fieldsBefore, fieldsAfter }) => [fieldsBefore?.price, fieldsAfter?.price])).toEqual([
    ["34", "29"],
  ]);
});
