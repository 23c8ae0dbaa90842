import { expect, onTestFinished, test } from "vitest";
import { type Crawler, checkExport, openCrawler } from "../../src/index.js";
import { Cli } from "../support/cli.js";
import { type Routes, type Site, startSite } from "../support/site.js";

const DAY = 86_400_000;

async function crawled(routes: Routes): Promise<{ cli: Cli; site: Site; crawler: Crawler; time: { aheadMs: number } }> {
  const cli = new Cli();
  const site = await startSite(routes);
  const time = { aheadMs: 0 };
  const clock = { now: () => Date.now() + time.aheadMs };
  const crawler = await openCrawler({ cwd: cli.folder, db: "x.db", seeds: [site.url()], delay: 0, minFree: 0, clock });
  onTestFinished(() => crawler.close());
  await crawler.crawl();
  return { cli, site, crawler, time };
}

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

test("text, html and links come from the stored response, in its own charset", async () => {
  const html = '<title>Café</title><script>no</script><p>Crème<p><a href="/a">brûlée</a>';
  const headers = { "content-type": "text/html; charset=iso-8859-1" };
  const { site, crawler } = await crawled({ "/": { headers, body: Buffer.from(html, "latin1") } });
  expect(await all(crawler.pages({ columns: ["links", "html"] }))).toMatchObject([
    { url: site.url(), state: "ok", title: "Café", text: "Crème\nbrûlée", html, links: [site.url("/a")], depth: 0 },
    { url: site.url("/a"), state: "missing", status: 404, text: null, html: null, links: [], foundOn: site.url() },
  ]);
});

test("since and include narrow an export", async () => {
  const { cli, site, crawler, time } = await crawled({ "/": "<a href=/a>a</a><a href=/b>b</a>", "*": "<p>Old" });
  site.serve({ "/b": "<p>New" });
  time.aheadMs = 3 * DAY;
  await crawler.crawl();
  const output = cli.path("out.txt");
  expect(await crawler.export({ output, since: "1d" })).toBe(1);
  expect(cli.read("out.txt")).toBe(`${site.url("/b")}\n`);
  expect(await crawler.export({ output, since: new Date(0), include: ["/a", "/$"] })).toBe(2);
  expect(cli.read("out.txt")).toBe(`${site.url()}\n${site.url("/a")}\n`);
});

test("an export has every page once, however many reads it takes", async () => {
  const paths = Array.from({ length: 1100 }, (_, n) => `/${n}`);
  const index = paths.map((path) => `<a href="${path}">${path}</a>`).join("");
  const { cli, site, crawler } = await crawled({ "/": index, "*": { status: 410 } });
  await crawler.export({ output: cli.path("out.csv"), columns: ["url"] });
  expect(cli.read("out.csv").trim().split("\n")).toEqual(["url", ...["/", ...paths].map((path) => site.url(path))]);
});

test.each([
  [{}, "jsonl"],
  [{ output: "/dev/stdout" }, "jsonl"],
  [{ output: "PAGES.CSV" }, "csv"],
  [{ output: "a.ndjson" }, "jsonl"],
  [{ output: "a.json" }, "json"],
  [{ output: "a.foo", format: "urls" }, "urls"],
])("%j is written as %s", (options, format) => {
  expect(checkExport(options, "x.db").format).toBe(format);
});

test.each([
  [{ output: "a.xlsx" }, /"\.xlsx"/],
  [{ format: "toString" }, /"toString"/],
  [{ columns: ["url", "titel"] }, /"titel"/],
  [{ format: "urls", columns: ["title"] }, /--columns/],
  [{ since: "yesterday" }, /"yesterday"/],
  [{ since: new Date(Number.NaN) }, /--since/],
])("%j is refused", (options, cause) => {
  expect(() => checkExport(options, "x.db")).toThrow(cause);
});
