import { expect, test } from "vitest";
import { Cli } from "../support/cli.js";
import { links, startCrawler } from "../support/crawl.js";
import { all, crawledSite } from "../support/history.js";
import { startSite } from "../support/site.js";

const lamp = `<title>Lamp</title><meta property="og:title" content="A lamp &amp; shade">
  <script type="application/ld+json">{"@type": "Product", "name": "Lamp"}</script>
  <script type="application/ld+json">{not json</script>
  <h1>Lamp</h1><p class=price> 12.50 <b>€</b></p><img src=a.png><img src=b.png><p class=sum>=1+1</p>`;
const shop = { "/shop/lamp": lamp, "/blog/post": "<h1>Post</h1><p class=price>a word on prices" };

test("fields are taken by pattern, from flags and from the config file", async () => {
  const cli = new Cli();
  const site = await startSite({ "/": links(...Object.keys(shop)), ...shop });
  cli.write("crawlite.toml", '[extract]\nname = "h1"\n[extract."/shop/"]\nprice = ".price"\n');
  const { notes } = await cli.crawl(site.url(), "--extract", "/shop/ images[]=img@src", "--extract", "sku=.sku");
  expect((await cli.records()).slice(1).map(({ fields }) => fields)).toEqual([
    { name: "Lamp", price: "12.50 €", images: ["a.png", "b.png"], sku: null },
    { name: "Post", sku: null },
  ]);
  expect(notes).toEqual([expect.stringContaining("sku")]);
});

test("a selector that is added later needs no request, and CSV gives each field a column", async () => {
  const cli = new Cli();
  const site = await startSite({ "/": lamp });
  await cli.crawl(site.url(), "--extract", "name=h1");
  site.takePages();
  const csv = await cli.ok("export", "--format", "csv", "--columns", "title,fields", "--extract", "sum=.sum");
  expect(csv).toBe("title,fields.name,fields.sum\nLamp,Lamp,'=1+1\n");
  await cli.ok("config", "set", "extract", "price=.price");
  expect((await cli.records())[0].fields).toEqual({ name: "Lamp", price: "12.50 €" });
  expect(site.requests).toEqual([]);
});

test.each(["price=p[", "price=p:nonsense(", "=p", "price"])("%s is refused before the crawl", async (extract) => {
  const site = await startSite();
  await expect((await startCrawler()).crawl({ seeds: [site.url()], extract })).rejects.toMatchObject({ exitCode: 2 });
  expect(site.requests).toEqual([]);
});

test("JSON-LD and OpenGraph are columns on request", async () => {
  const { crawler } = await crawledSite(Object.keys(shop), shop);
  const [page] = await all(crawler.pages({ include: "/shop/", columns: ["jsonLd", "openGraph"] }));
  expect(page.jsonLd).toEqual([{ "@type": "Product", name: "Lamp" }]);
  expect(page.openGraph).toEqual({ title: "A lamp & shade" });
});
