import fs from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ExportOptions } from "../../src/index.js";
import { mirrorPath } from "../../src/report/export/folder/paths.js";
import { PageView } from "../../src/report/page-view.js";
import { onEachStore } from "../admin/support.js";
import { Cli } from "../support/cli.js";
import { DAY, links, paths, redirect, startCrawler, type TestCrawler } from "../support/crawl.js";
import { article, crawledSite, wordOf } from "../support/history.js";
import { type Route, startSite } from "../support/site.js";

function filesIn(folder: string): Record<string, string> {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => fs.statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]));
}

function mirrorOf(crawler: TestCrawler) {
  const output = join(crawler.cwd, "mirror");
  const write = (options: ExportOptions = {}, by = crawler) => by.export({ format: "markdown", output, ...options });
  return {
    output,
    write,
    file: (url: string) => join(output, mirrorPath(url)),
    /** An empty folder has no file to keep, so every one is made anew. */
    expectFresh: async (options: ExportOptions = {}, by = crawler) => {
      const fresh = fs.mkdtempSync(join(crawler.cwd, "fresh-"));
      expect(await write(options, by)).toBe(await write({ ...options, output: fresh }, by));
      expect(filesIn(output)).toEqual(filesIn(fresh));
    },
  };
}

/** Gives the paths of the pages that have been judged since it was last called. */
function judgedPages(): () => string[] {
  const spy = vi.spyOn(PageView.prototype, "mainContent");
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.contexts.splice(0).map((view) => new URL((view as PageView).page.url).pathname);
}

async function mirrored() {
  const routes = {
    "/a": article("a", '<p>See <a href="/b#part">the next</a>, or <a href="/later">one to come</a>. <b>12</b>'),
    "/b": article("b", '<h2 id="part">A part</h2><p>It has <i>words</i> of its own.'),
    "/c/d": article("d"),
  };
  const crawl = await crawledSite(Object.keys(routes), routes);
  const mirror = mirrorOf(crawl.crawler);
  await mirror.write();
  return { ...crawl, ...mirror, file: (path: string) => mirror.file(crawl.site.url(path)) };
}

test("only a page that has changed, or whose links lead elsewhere now, is read again", async () => {
  const { site, write, file, nextDay } = await mirrored();
  expect(fs.readFileSync(file("/b"), "utf8")).toContain('<a id="part"></a>');
  site.serve({ "/c/d": article("d", "<p>News.") });
  await nextDay();
  const judged = judgedPages();
  const shares: number[] = [];
  expect([await write({ onProgress: (share) => shares.push(share) }), judged(), shares]).toEqual([
    4,
    ["/c/d"],
    [0.75, 1],
  ]);
  expect([await write(), judged()]).toEqual([4, []]);

  site.serve({ "/later": article("later") });
  await nextDay({}, 400);
  judged();
  expect([await write(), judged().sort()]).toEqual([5, ["/a", "/later"]]);
  expect(fs.readFileSync(file("/a"), "utf8")).toContain("[one to come](later.md)");
});

test("a file that was deleted or edited is repaired, even if its size and time are as they were", async () => {
  const { output, write, file } = await mirrored();
  const whole = filesIn(output);
  await vi.waitFor(() => expect(Date.now() - fs.statSync(file("/a")).ctimeMs).toBeGreaterThan(50));
  await write();
  const { atime, mtime } = fs.statSync(file("/a"));
  fs.writeFileSync(file("/a"), fs.readFileSync(file("/a"), "utf8").replace("story", "yarns"));
  fs.utimesSync(file("/a"), atime, mtime);
  fs.appendFileSync(file("/b"), "More.");
  fs.rmSync(dirname(file("/c/d")), { recursive: true });
  await write();
  expect(filesIn(output)).toEqual(whole);
});

test("a file that a power cut has left empty, cut short or full of zeros is written again", async () => {
  const { output, write, file } = await mirrored();
  const whole = filesIn(output);
  fs.truncateSync(file("/a"), 0);
  fs.truncateSync(file("/b"), 12);
  fs.writeFileSync(file("/c/d"), Buffer.alloc(fs.statSync(file("/c/d")).size));
  await write();
  expect(filesIn(output)).toEqual(whole);
});

test("a mirror that was moved is read, and not made again", async () => {
  const { output, write } = await mirrored();
  fs.cpSync(output, `${output}2`, { recursive: true });
  const judged = judgedPages();
  expect([await write({ output: `${output}2` }), judged()]).toEqual([4, []]);
});

test.each<[string, (path: string) => void]>([
  ["lost", (path) => fs.rmSync(path)],
  ["no database", (path) => fs.writeFileSync(path, "rubbish".repeat(1000))],
  ["damaged further in", (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(7, 4096))],
  [
    "a folder",
    (path) => {
      fs.rmSync(path);
      fs.mkdirSync(path);
    },
  ],
])("an index that is %s costs only time", async (_, harm) => {
  const { crawler, output, write, file } = await mirrored();
  const [whole, { ino }] = [filesIn(output), fs.statSync(file("/a"))];
  harm(`${crawler.db}-mirror`);
  fs.rmSync(file("/b"));
  expect([await write(), filesIn(output), fs.statSync(file("/a")).ino]).toEqual([4, whole, ino]);
});

test("other fields and another selector reach the files", async () => {
  const { crawler, file, write, expectFresh } = await mirrored();
  await expectFresh({ extract: "price=b" });
  expect(fs.readFileSync(file("/a"), "utf8")).toContain('fields: {"price":"12"}');
  await expectFresh();
  await expectFresh({}, await crawler.another({ contentSelector: "/b i" }));
  expect(fs.readFileSync(file("/b"), "utf8")).toMatch(/---\n\n\*words\*\n$/);

  await write({ include: "/a" });
  expect(fs.readFileSync(file("/a"), "utf8")).toMatch(/\[the next\]\(http:.*\/b#part\)/);
  expect(fs.existsSync(file("/b"))).toBe(true);
  await expectFresh();
});

test("a file that has not changed loses what its site's other pages now show to be template", async () => {
  const notice = "<p>All of our boats are built by hand, and are sold with a warranty that lasts for ten whole years.";
  const names = paths(8);
  const { site, crawler, nextDay } = await crawledSite(names, {
    ...Object.fromEntries(names.map((name) => [name, article(name)])),
    "/p0": article("/p0", `<p>${"It has much to say for itself. ".repeat(9)}${notice}`),
  });
  const { write, file, expectFresh } = mirrorOf(crawler);
  const hasNotice = () => fs.readFileSync(file(site.url("/p0")), "utf8").includes("warranty");
  await write();
  expect([hasNotice(), (await crawler.search("warranty")).length]).toEqual([true, 1]);
  site.serve(
    Object.fromEntries(names.slice(1).map((name) => [name, article(name, `<p>News of ${wordOf(name)}.${notice}`)])),
  );
  await nextDay();
  await expectFresh();
  expect([hasNotice(), await crawler.search("warranty", { include: "/p0" })]).toEqual([false, []]);
});

test("what an earlier release or a kill has left is brought up to date", async () => {
  const { site, crawler, file, expectFresh } = await mirrored();
  fs.rmSync(`${crawler.db}-mirror`);
  fs.writeFileSync(file("/a"), `---\ngenerator: crawlite\nurl: "${site.url("/a")}"\n---\n\nwal\\_level\n`);
  for (const name of [".crawlite.partial", `.crawlite-${process.pid}.partial`])
    fs.writeFileSync(join(dirname(file("/c/d")), name), "---");
  await expectFresh();
});

test("/ and /index.html are one file for as long as they say the same", async () => {
  const home = `<title>Home</title><h1 id="up">Home</h1><p>See <a href="/a">the first page</a> or <a href="#up">the top</a>.`;
  const site = await startSite({ "/": home, "/index.html": home, "/a": article("a", links("/", "/index.html#up")) });
  const crawler = await startCrawler();
  await crawler.crawl({ seeds: [site.url(), site.url("/index.html")] });
  const { output, write, file, expectFresh } = mirrorOf(crawler);
  const names = () => fs.readdirSync(dirname(file(site.url()))).sort();
  const targets = () => fs.readFileSync(file(site.url("/a")), "utf8").match(/(?<=\]\()[^)]*/g);
  expect([await write(), names(), targets()]).toEqual([2, ["a.md", "index.md"], ["index.md", "index.md#up"]]);

  const nextDay = async (body: string) => {
    site.serve({ "/index.html": body });
    crawler.clock.skip(DAY);
    await crawler.crawl();
    await expectFresh();
  };
  await nextDay(`${home}<p>Only here is there news.`);
  expect(targets()).toEqual(["index.md", "index.html.md#up"]);
  expect(Object.values(filesIn(output)).join()).toContain("Only here");
  await nextDay(home);
  expect(names()).toEqual(["a.md", "index.md"]);
});

onEachStore((start) => {
  test("whatever becomes of pages and their links, it is what a fresh export gives", async () => {
    const names = paths(6);
    const page = (name: string, more = ""): string => article(name, `<p>And so on to ${links(...names)}</p>${more}`);
    const fates: ((name: string, other: string, day: number) => Route)[] = [
      (name, _, day) => page(name, `<p>The news of ${wordOf(day)}.`),
      () => ({ status: 404 }),
      () => ({ status: 403 }),
      (_, other) => redirect(other, 301),
      (_, other) => redirect(other, 302),
      (_, other) => `<link rel=canonical href="${other}">${page(other)}`,
      (name) => page(name),
    ];
    const site = await startSite({ "/": page("home"), ...Object.fromEntries(names.map((name) => [name, page(name)])) });
    const crawler = await start({ seeds: [site.url()] });
    const { expectFresh } = mirrorOf(crawler);
    const edit = fc.tuple(fc.constantFrom(...names), fc.constantFrom(...names), fc.constantFrom(...fates));
    for (const [day, edits] of fc.sample(fc.tuple(edit, edit), { seed: 8, numRuns: 14 }).entries()) {
      await crawler.crawl();
      await expectFresh({ allPages: day % 5 === 4 });
      for (const [name, other, fate] of edits) site.serve({ [name]: fate(name, other, day) });
      crawler.clock.skip(400 * DAY);
    }
  });
});

test("threads write what one thread does, and a kill loses nothing", async () => {
  const names = paths(24);
  const long = (name: string): string =>
    article(
      name,
      paths(3000)
        .map((line) => `<p>Of ${wordOf(name + line)} there is <b>much</b> more to tell, and yet more.`)
        .join("") + links(...names),
    );
  const site = await startSite({
    "/": links(...names),
    ...Object.fromEntries(names.map((name) => [name, long(name)])),
  });
  const cli = new Cli();
  await cli.crawl(site.url());
  const args = ["export", "--format", "markdown", "--output", "mirror"];
  const { child, ended } = cli.start(args);
  await vi.waitFor(() => expect(fs.readdirSync(cli.path("mirror"))).not.toEqual([]), { timeout: 60_000, interval: 5 });
  child.kill("SIGKILL");
  await ended;
  await cli.ok(args);
  const whole = filesIn(cli.path("mirror"));
  expect(Object.keys(whole)).toHaveLength(25);

  const crawler = await startCrawler({ db: cli.path("data/crawl.db") });
  const { output, write, file } = mirrorOf(crawler);
  const judged = judgedPages();
  await write();
  expect([judged().length < 25, filesIn(output)]).toEqual([availableParallelism() > 1, whole]);
  fs.rmSync(file(site.url("/p3")));
  await write();
  expect([judged(), filesIn(output)]).toEqual([["/p3"], whole]);
});
