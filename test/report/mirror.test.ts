import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeUrl } from "../../src/parse/url.js";
import { mirrorPath } from "../../src/report/export/folder/paths.js";
import { redirect } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";

async function mirrored() {
  const routes = {
    "/docs/a": article(
      "a",
      '<p>See <a href="/old#top">the next</a> and <a href="https://example.com/x">elsewhere</a>.',
    ),
    "/old": redirect("/docs/B"),
    "/docs/B": article("b"),
    "/gone/c": article("c"),
  };
  const crawl = await crawledSite(Object.keys(routes), routes);
  const output = join(crawl.crawler.cwd, "mirror");
  const write = () => crawl.crawler.export({ format: "markdown", output });
  return { ...crawl, output, write, file: (path: string) => join(output, mirrorPath(crawl.site.url(path))) };
}

test("pages have front matter, and links that lead to each other's files", async () => {
  const { site, write, file } = await mirrored();
  expect(await write()).toBe(4);
  const text = readFileSync(file("/docs/a"), "utf8");
  expect(text).toContain(`---\ngenerator: crawlite\nurl: "${site.url("/docs/a")}"\ntitle: "About a"\n`);
  expect(text).toContain("[elsewhere](https://example.com/x)");
  expect(join(dirname(file("/docs/a")), /\[the next\]\((.*?)#top\)/.exec(text)[1])).toBe(file("/docs/B"));
});

test("a later export rewrites what changed, and removes only its own files of pages that are gone", async () => {
  const { site, write, file, nextDay } = await mirrored();
  await write();
  const notes = join(dirname(file("/gone/c")), "notes.md");
  writeFileSync(notes, "mine");
  const inodes = () => ["/", "/docs/a", "/docs/B"].map((path) => statSync(file(path)).ino);
  const [, a, b] = inodes();
  site.serve({ "/docs/B": article("b", "<p>News."), "/gone/c": { status: 410 }, "/docs/a": { status: 403 } });
  await nextDay();
  await write();
  expect(inodes()[1]).toBe(a);
  expect(inodes()[2]).not.toBe(b);
  expect(readFileSync(file("/docs/B"), "utf8")).toContain("News.");
  expect([existsSync(file("/gone/c")), existsSync(notes)]).toEqual([false, true]);
});

test("it overwrites no other file, and follows no link out of the folder", async () => {
  const { crawler, write, file } = await mirrored();
  const outside = join(crawler.cwd, "outside");
  mkdirSync(outside);
  mkdirSync(dirname(file("/docs/a")), { recursive: true });
  writeFileSync(file("/docs/a"), "mine");
  symlinkSync(outside, dirname(file("/gone/c")));
  await expect(write()).rejects.toThrow("2 pages not written");
  expect([readFileSync(file("/docs/a"), "utf8"), readdirSync(outside), existsSync(file("/docs/B"))]).toEqual([
    "mine",
    [],
    true,
  ]);
});

test("names are safe, and never meet, whatever the disk makes of case", () => {
  const parts = [
    "a",
    "A",
    "/",
    "..",
    "%2e",
    "%2F",
    "index",
    ".md",
    "con",
    "?",
    "é",
    "%C3%A9",
    "\\",
    ":",
    " ",
    ".",
    "x".repeat(300),
  ];
  const url = fc
    .array(fc.constantFrom(...parts), { maxLength: 5 })
    .map((list) => normalizeUrl(`https://example.com/${list.join("")}`));
  const urls = new Set(fc.sample(url, { seed: 1, numRuns: 20_000 }));
  const files = new Set([...urls].map((each) => mirrorPath(each).normalize("NFD").toLowerCase()));
  expect(files.size).toBe(urls.size);
  const names = [...files].flatMap((path) => path.split("/"));
  expect(
    names.filter((name) => /^$|^\.|[. ]$|[\\:?*"<>|]|^con(\.|$)/.test(name) || Buffer.byteLength(name) > 255),
  ).toEqual([]);
  expect([...files].filter((path) => files.has(dirname(path)))).toEqual([]);
});
