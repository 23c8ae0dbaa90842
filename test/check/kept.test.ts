import { describe, expect, test } from "vitest";
import { openCrawler } from "../../src/index.js";
import { Cli } from "../support/cli.js";
import { DAY, links, startCrawler, TestClock } from "../support/crawl.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { type Route, startSite } from "../support/site.js";
import { addresses, checkFolder, checkSite, css, PICTURE, plain, project } from "./support.js";

/** Answers 304 to a request that has its tag. */
const tagged =
  (body: string, type = "text/html"): Route =>
  ({ headers }) => {
    const etag = `"${Buffer.from(body).toString("base64")}"`;
    return headers["if-none-match"] === etag ? { status: 304 } : { headers: { etag, "content-type": type }, body };
  };

async function checksAgain(db: string): Promise<void> {
  const home = (...hrefs: string[]) => tagged(`<link rel=stylesheet href=/s.css><img src=/a.png>${links(...hrefs)}`);
  const site = await startSite({
    "/": home("/a#one", "/b", "/lost", "/dropped"),
    "/a": tagged('<h1 id="one">A heading</h1>'),
    "/b": tagged(`<p>Page B</p>${links("/a#two")}`),
    "/dropped": tagged(`<p>Dropped</p>${links("/lost-too")}`),
    "/s.css": css("a { background: url(lost.gif) }"),
    "/a.png": PICTURE,
  });
  const first = ["/a#two", "/lost", "/lost-too", "lost.gif"];
  expect(addresses(await checkSite(site, { db }))).toEqual(first);
  site.takePages();
  expect(addresses(await checkSite(site, { db }))).toEqual(first);
  expect(site.requests.find(({ path }) => path === "/a")?.headers).toHaveProperty("if-none-match");
  expect(addresses(await checkSite(site, { db, exclude: "/lost" }))).toEqual(["/a#two"]);
  expect(await checkSite(site, { db, maxPages: 1 })).toMatchObject({ stoppedBy: "max-pages", pages: 1 });

  site.serve({
    "/": home("/a#one", "/b", "/lost"),
    "/a": tagged('<h1 id="two">A heading</h1>'),
    "/lost": "Found",
    "/s.css": css("a { color: red }"),
    "/a.png": { status: 404 },
  });
  expect(addresses(await checkSite(site, { db }))).toEqual(["/a#one", "/a.png"]);
  site.serve({ "/b": { status: 404 }, "/a.png": PICTURE, "/robots.txt": plain("User-agent: *\nDisallow: /a$") });
  const last = await checkSite(site, { db });
  expect([addresses(last), addresses(last, "unchecked")]).toEqual([["/b"], ["/a#one"]]);
}

test("a second check is right about what was mended or broken since", () => checksAgain(new Cli().path("check.db")));

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();
  test("it is so too", () => checksAgain(server().newUrl()));
});

test("an entry that has left the sitemap is no longer broken", async () => {
  const site = await startSite({ "/": "Home" });
  const sitemap = (path: string) => tagged(`<urlset><url><loc>${site.url(path)}</loc></url></urlset>`, "text/xml");
  const db = new Cli().path("check.db");
  site.serve({ "/sitemap.xml": sitemap("/dead") });
  for (let run = 0; run < 2; run++) expect(addresses(await checkSite(site, { db }))).toEqual([site.url("/dead")]);
  site.serve({ "/sitemap.xml": sitemap("/") });
  expect((await checkSite(site, { db })).outcome).toBe("clean");
});

test("a check of another site leaves the first alone, and other commands can read it", async () => {
  const [first, second] = [await startSite({ "/": "<img src=/a.png>One" }), await startSite({ "/": links("/lost") })];
  const db = new Cli().path("check.db");
  await checkSite(first, { db });
  first.requests.length = 0;
  expect(addresses(await checkSite(second, { db, allowPrivate: true }))).toEqual(["/lost"]);
  expect(first.requests).toEqual([]);
  const crawler = await openCrawler({ db, create: false });
  expect(await crawler.why(second.url("/lost")).finally(() => crawler.close())).toMatchObject({ stage: "crawled" });
});

test("an outside link that was good is spared for a day, and a broken one is not", async () => {
  const other = await startSite({ "/good": "Good" });
  const cli = project({ "index.html": links(other.url("/good"), other.url("/lost")) });
  const options = { db: "check.db", checkExternal: true, allowPrivate: true, clock: new TestClock() };
  expect((await checkFolder(cli, options)).outcome).toBe("broken");
  other.takePages();
  other.serve({ "/lost": "Found", "/good": { status: 404 } });
  expect((await checkFolder(cli, options)).outcome).toBe("clean");
  expect(other.takePages()).toEqual(["/lost"]);
  options.clock.skip(DAY);
  expect(addresses(await checkFolder(cli, options))).toEqual([other.url("/good")]);
});

test("a database that holds a crawl is refused, and stays as it is", async () => {
  const site = await startSite({ "/": "Home" });
  const crawler = await startCrawler({ exclude: "/tag/" });
  await crawler.crawl({ seeds: [site.url()] });
  const before = [await crawler.records(site), await crawler.config.list()];
  await expect(checkSite(site, { db: crawler.db })).rejects.toThrow(/holds a crawl/);
  expect([await crawler.records(site), await crawler.config.list()]).toEqual(before);
});
