import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { checkTarget, forget } from "../../src/admin/forget.js";
import { Jobs } from "../../src/dashboard/jobs.js";
import { changeReads } from "../../src/dashboard/routes/changes.js";
import { pageReads } from "../../src/dashboard/routes/pages.js";
import { LockedError, UsageError } from "../../src/index.js";
import { compileUrlPattern } from "../../src/parse/pattern.js";
import { Cli } from "../support/cli.js";
import { DAY, links, paths, redirect, startCrawler, type TestCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { all, before, changeLines, mirrored, onEachStore, rulesOf, workerOn } from "./support.js";

const page = (word: string, more = ""): string => `<title>${word} title</title><p>All about the ${word}. ${more}</p>`;
const ROUTES = {
  "/": links("/keep", "/wrong/1", "/wrong/2"),
  "/keep": page("heron"),
  "/wrong/1": page("marmoset", "One."),
  "/wrong/2": page("marmoset", "Two."),
};

async function crawled(start: () => Promise<TestCrawler>) {
  const [site, crawler] = [await startSite(ROUTES), await start()];
  await crawler.crawl({ seeds: [site.url()] });
  site.takePages();
  return { site, crawler };
}

function nextDay(crawler: TestCrawler, options: Parameters<TestCrawler["crawl"]>[0] = {}) {
  crawler.clock.skip(DAY + 1000);
  return crawler.crawl(options);
}

onEachStore((start) => {
  test("forgotten pages leave the records, the search and the mirror, and stay out", async () => {
    const { site, crawler } = await crawled(start);
    const expected = { pages: 2, versions: 2, urls: 2, seeds: 0, exclude: ["/wrong/"] };
    expect(await crawler.forget("/wrong/", { dryRun: true })).toMatchObject(expected);
    expect([await mirrored(crawler), (await crawler.search("marmoset")).length]).toEqual([4, 2]);
    expect(await crawler.forget("/wrong/")).toMatchObject(expected);
    expect([await mirrored(crawler), await crawler.search("marmoset")]).toEqual([2, []]);
    expect(await crawler.search("heron")).toHaveLength(1);
    site.serve({ "/": links("/keep", "/wrong/1", "/wrong/3") });
    await nextDay(crawler);
    expect(site.takePages()).toEqual(["/", "/keep"]);
    expect(Object.keys(await crawler.records(site))).toEqual(["/", "/keep"]);
    expect(await crawler.status()).toMatchObject({ crawled: 2, queued: 0, skipped: 3 });
    expect(await crawler.verify()).toEqual([]);
  });

  test("a cursor gets gone for the pages that it had, and nothing of the others", async () => {
    const { site, crawler } = await crawled(start);
    const idOf = async (path: string) => (await crawler.show(site.url(path))).history[0].id;
    const first = (await idOf("/wrong/1")) < (await idOf("/wrong/2")) ? "/wrong/1" : "/wrong/2";
    await crawler.ack("Part", await idOf(first));
    await crawler.ack("part", await idOf("/"));
    await changeLines(crawler, { cursor: "whole" });
    site.serve({ "/wrong/2": { status: 410 } });
    await nextDay(crawler);
    await changeLines(crawler, { cursor: "latest" });
    await crawler.forget("/wrong/");
    await crawler.forget("/wrong/");
    const news = async (cursor: string) =>
      (await changeLines(crawler, { cursor })).filter((line) => line.includes("wrong"));
    expect(await news("whole")).toEqual(["gone /wrong/1", "gone /wrong/2"]);
    expect(await news("latest")).toEqual(["gone /wrong/1"]);
    expect(await news("Part")).toEqual([`gone ${first}`]);
    for (const cursor of ["part", "new", "new", "whole"]) expect(await news(cursor)).toEqual([]);
  });

  test("a change with no record behind it is shown as such, beside those that have one", async () => {
    const { site, crawler } = await crawled(start);
    await crawler.forget("/wrong/1");
    site.serve({ "/keep": page("egret") });
    await nextDay(crawler);
    const [gone, changed] = (await all(crawler.changes({ diff: true, columns: ["url", "title", "redirectTo"] }))).slice(
      -2,
    );
    const url = site.url("/wrong/1");
    expect(gone).toMatchObject({ url, kind: "gone", title: null, redirectTo: null, diff: null, fieldsBefore: null });
    expect(changed).toMatchObject({ title: "egret title", diff: expect.stringContaining("-heron title") });
    await expect(crawler.show(url)).rejects.toThrow("has been forgotten");
    const reads = { ...pageReads(crawler, new Jobs()), ...changeReads(crawler, new Jobs()) };
    expect(await reads.page({ url })).toMatchObject({ page: null, why: { rule: "--exclude /wrong/1" } });
    expect(await reads.diff({ id: String(gone.id) })).toMatchObject({ hunks: null });
  });

  test("--on-change gets gone, and is not run for pages that it never had", async () => {
    const { site, crawler } = await crawled(start);
    const onChange = "cat >> heard; echo ran >> heard";
    await crawler.crawl({ onChange });
    site.serve({ "/": links("/keep", "/late"), "/late": page("late") });
    await crawler.requeue();
    await crawler.crawl({ onChange });
    site.serve({ "/": links("/keep", "/late", "/never"), "/never": page("never") });
    await crawler.requeue();
    await crawler.crawl();
    crawler.write("heard", "");
    for (const pattern of ["/never", "/$"]) await crawler.forget(pattern);
    await crawler.crawl({ onChange });
    const heard = () => readFileSync(join(crawler.cwd, "heard"), "utf8");
    expect(heard().match(/"url":"[^"]*"|"kind":"\w+"/g)).toEqual([`"url":"${site.url()}"`, '"kind":"gone"']);
    await crawler.seeds.add([site.url("/brief")]);
    site.serve({ "/brief": page("brief") });
    await crawler.crawl();
    await crawler.forget("/brief");
    crawler.write("heard", "");
    await crawler.crawl({ onChange });
    expect(heard()).toBe("");
  });

  test("a forgotten host is asked nothing, whoever names its seeds, until the excludes go", async () => {
    const [kept, named, listed] = await Promise.all([startSite(ROUTES), startSite(ROUTES), startSite(ROUTES)]);
    const crawler = await start();
    const seeds = [kept.url(), named.url()];
    await crawler.config.set("seeds", crawler.write("list.txt", listed.url()));
    await crawler.crawl({ seeds });
    const found = [await crawler.forget(named.hostname), await crawler.forget(listed.host)];
    expect(found).toMatchObject([0, 1].map(() => ({ pages: 4, seeds: 1 })));
    crawler.write("list.txt", `# edited\n${listed.url()} priority=2`);
    for (const site of [named, listed]) site.requests.length = 0;
    await nextDay(crawler, { seeds, maxDepth: 5 });
    expect([named.requests, listed.requests, await crawler.verify()]).toEqual([[], [], []]);

    await crawler.config.unset("exclude");
    expect(await crawler.crawl()).toMatchObject({ visited: 8, added: 8 });
    expect((await crawler.show(named.url("/keep"))).history).toMatchObject([{ kind: "added", version: 1 }]);
    expect(await crawler.verify()).toEqual([]);
  });

  test("the target of a seed's redirect stays out, and the rest of its site stays in", async () => {
    const site = await startSite({ "/home": links("/keep"), "/keep": page("heron") });
    const old = await startSite({ "/": redirect(site.url("/home"), 301) });
    const crawler = await start();
    await crawler.crawl({ seeds: [old.url()] });
    await crawler.forget("/home");
    site.takePages();
    await nextDay(crawler);
    expect([site.takePages(), await crawler.verify()]).toEqual([["/keep"], []]);
  });

  test("queued URLs, sitemaps, feeds, assets and link checks that match are not requested either", async () => {
    const [site, outside] = [await startSite(), await startSite()];
    const feed = '<link rel="alternate" type="application/rss+xml" href="/wrong/feed">';
    const home = `${feed}<img src="/wrong/logo.png">${links(outside.url("/wrong/out"))}`;
    site.serve({ "/": home, "/robots.txt": `Sitemap: ${site.url("/wrong/map.xml")}` });
    const crawler = await start();
    await crawler.crawl({ seeds: [site.url()], checkAssets: true, checkExternal: true });
    const asked = () => [...site.takePages(), ...outside.takePages()].filter((path) => path.includes("wrong"));
    const first = asked();
    expect(first).toEqual(["/wrong/feed", "/wrong/logo.png", "/wrong/map.xml", "/wrong/out"]);
    await crawler.seeds.add([site.url("/wrong/queued")]);
    expect(await crawler.forget("/wrong/")).toMatchObject({ urls: 5, pages: 0 });
    site.serve({ "/": `${home}<p>News` });
    crawler.clock.skip(40 * DAY);
    await crawler.crawl();
    expect([asked(), await all(crawler.report("broken")), await crawler.verify()]).toEqual([[], [], []]);
    await crawler.config.unset("exclude", "/wrong/");
    await crawler.crawl();
    expect([asked(), await crawler.verify()]).toEqual([expect.arrayContaining([...first, "/wrong/queued"]), []]);
  });

  test("it refuses while a crawl runs, and a pattern that matches nothing changes nothing", async () => {
    const { site, crawler } = await crawled(start);
    const other = await crawler.another();
    const refusals: unknown[] = [];
    await crawler.requeue({ pattern: "/keep" });
    site.serve({
      "/keep": async () => {
        refusals.push(await other.forget("/wrong/").catch((error: unknown) => error));
        return page("heron");
      },
    });
    await crawler.crawl();
    expect(refusals).toEqual([expect.any(LockedError)]);
    expect(await crawler.forget("/worng/")).toMatchObject({ urls: 0, exclude: [] });
    expect(await crawler.config.list()).toContainEqual(expect.objectContaining({ key: "exclude", value: "" }));
    expect(await crawler.status()).toMatchObject({ crawled: 4 });
  });

  test.each(["forget", "finishForgetting"] as const)(
    "cut off before %s, it is finished by the next call",
    async (step) => {
      const { site, crawler } = await crawled(start);
      await changeLines(crawler, { cursor: "feed" });
      await crawler.search("marmoset");
      const { store } = await workerOn(crawler);
      before(store.aside, step, () => Promise.reject(new Error("cut off")));
      const place = { cwd: crawler.cwd, now: crawler.clock.now(), isShared: true };
      await expect(forget(store, rulesOf(store, {}).settings, checkTarget("/wrong/"), place)).rejects.toThrow(
        "cut off",
      );
      await nextDay(crawler);
      expect([site.takePages(), await crawler.verify()]).toEqual([["/", "/keep"], []]);
      // The index has not been deleted, as on another machine.
      expect(await crawler.search("marmoset")).toHaveLength(step === "forget" ? 2 : 0);
      await crawler.forget("/wrong/");
      expect(await changeLines(crawler, { cursor: "feed" })).toEqual(["gone /wrong/1", "gone /wrong/2"]);
    },
  );

  test("a copy hands out no id again", async () => {
    const { site, crawler } = await crawled(start);
    await changeLines(crawler, { cursor: "feed" });
    await crawler.forget("/wrong/");
    await changeLines(crawler, { cursor: "feed" });
    await crawler.backup("copy.db");
    const copy = await crawler.another({ db: join(crawler.cwd, "copy.db"), delay: 0, minFree: 0 });
    site.serve({ "/keep": page("egret") });
    await nextDay(copy);
    expect(await changeLines(copy, { cursor: "feed" })).toEqual(["changed /keep"]);
  });
});

test("no byte of a forgotten page is left in the files, though the database is still open", async () => {
  const routes = (edition: number) =>
    paths(300).map((path, n) => [
      n % 3 ? path : `/wrong${path}`,
      page(n % 3 ? "heron" : "marmoset", `${n} `.repeat(edition * 99)),
    ]);
  const site = await startSite({ "/": links(...routes(1).map(([path]) => path)) });
  const crawler = await startCrawler({ keepVersions: 2 });
  for (const edition of [1, 2, 3]) {
    site.serve(Object.fromEntries(routes(edition)));
    await nextDay(crawler, { seeds: [site.url()] });
  }
  await crawler.search("marmoset");
  const holders = () => {
    const db = new Sqlite(crawler.db, { readonly: true });
    const packs = db.prepare<[], Buffer>("SELECT data FROM pack").pluck().all();
    db.close();
    const files = readdirSync(crawler.cwd).filter((name) => readFileSync(join(crawler.cwd, name)).includes("marmoset"));
    return packs.some((data) => brotliDecompressSync(data).includes("marmoset")) ? [...files, "packs"] : files;
  };
  expect(holders()).toEqual(expect.arrayContaining(["crawl.db-wal", "crawl.db-search", "packs"]));
  expect(await crawler.forget("/wrong/")).toMatchObject({ pages: 100, versions: 200 });
  expect([holders(), existsSync(`${crawler.db}-search`)]).toEqual([[], false]);
  expect([await crawler.search("heron", { limit: 999 }), holders(), await crawler.verify()]).toMatchObject([
    { length: 200 },
    [],
    [],
  ]);
});

test("a site that is forgotten whole leaves neither its robots.txt nor its cookies", async () => {
  const home = { headers: { "set-cookie": "member=marmoset; Max-Age=9999" }, body: "Home" };
  const site = await startSite({ "/": home, "/robots.txt": "User-agent: *\nDisallow: /marmoset" });
  const crawler = await startCrawler();
  await crawler.crawl({ seeds: [site.url()] });
  expect(readFileSync(`${crawler.db}-wal`).includes("member")).toBe(true);
  await crawler.forget(site.hostname);
  expect(readFileSync(crawler.db).includes("marmoset")).toBe(false);
});

test.each([
  ["example.com", "https://www.example.com:8443/a", "https://example.com.au/ https://blog.example.com/"],
  ["www.example.com", "http://www.example.com/", "http://example.com/"],
  ["*.example.com", "https://example.com/ http://a.b.example.com:81/", "https://myexample.com/"],
  ["Bücher.example", "https://xn--bcher-kva.example/", "https://bucher.example/"],
  ["[::1]", "http://[::1]:8080/ http://[::1]/", "http://[::2]/"],
  ["https://example.com", "https://example.com/a", "https://example.community/ http://example.com/"],
  ["localhost:80", "http://localhost/", "http://localhost:8080/"],
  ["*.pdf$", "https://example.com/a.pdf", "https://example.com/a.pdfs"],
])("%s takes %s and not %s, and so do its excludes", (what, taken, left) => {
  const { matches, exclude } = checkTarget(what);
  const excludes = (url: string) => exclude.some((pattern) => compileUrlPattern(pattern)(url));
  for (const url of `${taken} ${left}`.split(" ")) {
    const isTaken = taken.split(" ").includes(url);
    expect([url, matches(url), excludes(url)]).toEqual([url, isTaken, isTaken]);
  }
});

test.each([
  ...["*", "/", "/*", "https://", "http*"].map((what) => [what, /matches every URL/] as const),
  [" ", /name what to forget/],
  ["^/a.*", /regular expression/],
  ["wrong/", /can never match/],
])("%j is refused", (what, message) => {
  expect(() => checkTarget(what)).toThrow(message);
  expect(() => checkTarget(what)).toThrow(UsageError);
});

test("the command says what it would do and what it did", async () => {
  const [site, cli] = [await startSite(ROUTES), new Cli()];
  await cli.crawl(site.url());
  expect(await cli.ok("forget", "/wrong/", "--dry-run")).toMatch(/^Would forget 2 pages with 2 versions.*\n.*wrong\/1/);
  expect(await cli.ok("forget", "/wrong/1")).toMatch(/^Forgot 1 page .*\nExcluded from now on: \/wrong\/1/);
  expect(await cli.json("forget", "/wrong/")).toMatchObject({ pages: 1, urls: 2 });
  expect(await cli.ok("changes", "--diff")).toContain(`gone ${site.url("/wrong/2")}`);
  expect(await cli.run("forget")).toMatchObject({ code: 2, stderr: expect.stringContaining("name what to forget") });
});
