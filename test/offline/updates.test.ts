import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { css, file, noise, png } from "../files/support.js";
import { Cli, FAST } from "../support/cli.js";
import { article } from "../support/history.js";
import { startSite } from "../support/site.js";
import { contentsOf, copiedSite, filesIn } from "./support.js";

const ROUTES = {
  "/a": article("a", '<link rel=stylesheet href="/a.css"><img src="/img/a.png"><a href="/b">next</a>'),
  "/b": article("b", '<img src="/b.png"><a href="/big.zip">all</a>'),
  "/notes.txt": file("text/plain", "Notes"),
  "/a.css": css("a{background:url(/tile.png)}"),
  "/img/a.png": png("a"),
  "/b.png": png("b"),
  "/tile.png": png("tile"),
  "/big.zip": file("application/zip", noise(700_000)),
};
const ALL = "a.css a.html b.html b.png big.zip img/a.png index.html notes.txt tile.png".split(" ");
const without = (...names: string[]) => ALL.filter((name) => !names.includes(name));
const copied = () => copiedSite(["/a", "/b", "/notes.txt"], ROUTES, { download: "/*.zip$" });

test("a later export writes only what has changed, and leaves the folder as a first one would", async () => {
  const { site, output, host, write, nextDay, names, anew, file: place } = await copied();
  expect(names()).toEqual(ALL);
  expect(readFileSync(place("big.zip")).equals(noise(700_000))).toBe(true);
  const written = async (): Promise<string[]> => {
    const stampOf = (name: string) => statSync(join(output, name), { bigint: true }).ctimeNs;
    const before = new Map(filesIn(output).map((name) => [name, stampOf(name)]));
    await write();
    return filesIn(output).flatMap((name) => (before.get(name) === stampOf(name) ? [] : name.replace(host, "")));
  };
  expect(await written()).toEqual([]);

  site.serve({ "/tile.png": png("new") });
  await nextDay();
  expect(await written()).toEqual([".crawlite-files", "/tile.png"]);

  site.serve({ "/b": { status: 410 }, "/notes.txt": { status: 410 }, "/a.css": css("a{color:red}") });
  await nextDay();
  expect(await written()).toEqual([".crawlite-files", "/a.css", "/a.html", "/index.html", "index.html"]);
  expect(names()).toEqual(["a.css", "a.html", "img/a.png", "index.html"]);
  expect(contentsOf(output)).toEqual(await anew());
});

test("a forgotten page takes its files with it, but not those of pages that a filter passes over", async () => {
  const { crawler, write, names, file: place } = await copied();
  await crawler.forget("/a$");
  expect(await write({ include: "/$" })).toBe(1);
  expect(names()).toEqual(without("a.css", "a.html", "img/a.png", "tile.png"));
  expect(existsSync(place("img"))).toBe(false);
});

test("a filter leaves the files that other pages' styles use, and --exclude leaves out a download", async () => {
  const { site, write, names, read } = await copied();
  await write({ include: "/b", exclude: "/*.zip$" });
  expect(names()).toEqual(without("big.zip"));
  expect(read("b.html")).toContain(`href="${site.url("/big.zip")}"`);
});

test("what is deleted or emptied comes back, even with no index and no ledger", async () => {
  const { crawler, output, write, file: place } = await copied();
  const whole = contentsOf(output);
  rmSync(place("tile.png"));
  writeFileSync(place("b.png"), "");
  appendFileSync(place("a.html"), "more");
  await write();
  expect(contentsOf(output)).toEqual(whole);
  for (const lost of [[], [`${crawler.db}-mirror`]]) {
    for (const path of [join(output, ".crawlite-files"), ...lost]) rmSync(path);
    await write();
    expect(contentsOf(output)).toEqual(whole);
  }
});

test("an export that was cut short leaves no file that a later one would not remove", async () => {
  const { crawler, output, write, anew, file: place } = await copied();
  rmSync(output, { recursive: true });
  const onProgress = (): void => {
    if (existsSync(place("b.png"))) throw new Error("cut short");
  };
  await expect(write({ onProgress })).rejects.toThrow("cut short");
  writeFileSync(place(`.crawlite-${process.pid}-7.partial`), "half");
  await crawler.forget("/b$");
  await write();
  expect(contentsOf(output)).toEqual(await anew());
});

test("it neither overwrites nor removes a file of the user's, and follows no link", async () => {
  const { crawler, site, output, write, nextDay, read, file: place } = await copied();
  const outside = join(crawler.cwd, "outside");
  mkdirSync(outside);
  rmSync(place("img"), { recursive: true });
  symlinkSync(outside, place("img"));
  for (const name of ["tile.png", "b.png", "mine.png", "a.html"]) writeFileSync(place(name), "mine");
  writeFileSync(place("saved.html"), read("b.html"));
  const victim = crawler.write("victim", "");
  appendFileSync(join(output, ".crawlite-files"), '{"path":"../victim","hash":"x"}\nnonsense');
  await expect(write()).rejects.toThrow("1 page and 1 file not written");

  rmSync(place("a.html"));
  site.serve({ "/b": { status: 410 } });
  await nextDay();
  await expect(write()).rejects.toThrow("2 files not written");
  expect(["tile.png", "b.png", "mine.png"].map(read)).toEqual(["mine", "mine", "mine"]);
  expect([readdirSync(outside), existsSync(victim), existsSync(place("saved.html"))]).toEqual([[], true, true]);
});

test("two crawls share a folder", async () => {
  const [one, other] = [await copied(), await copied()];
  await other.write({ output: one.output });
  await one.write();
  expect([one.names(), filesIn(join(one.output, other.host))]).toEqual([ALL, ALL]);
});

test("the mirror has the pictures and downloads of its pages, for as long as they are used", async () => {
  const { crawler, site, host, nextDay } = await copied();
  const output = join(crawler.cwd, "mirror");
  const write = () => crawler.export({ format: "markdown", output });
  const stored = () => filesIn(join(output, "_files", host));
  await write();
  const page = readFileSync(join(output, host, "b.md"), "utf8");
  expect(page).toContain(`![](../_files/${host}/b.png)[all](../_files/${host}/big.zip)`);
  expect(stored()).toEqual(["b.png", "big.zip", "img/a.png"]);

  site.serve({ "/a": article("a", "<p>The picture has gone."), "/b.png": png("redrawn") });
  await nextDay();
  await write();
  expect(stored()).toEqual(["b.png", "big.zip"]);
  expect(readFileSync(join(output, "_files", host, "b.png"), "latin1")).toContain("redrawn");
  await crawler.forget("/b$");
  await write();
  expect(readdirSync(output)).toEqual([host]);
});

test("the command says what the crawl has not stored, and what it cannot do", async () => {
  const [cli, site] = [new Cli(), await startSite({ "/": article("home") })];
  const { stderr } = await cli.run("crawl", FAST, site.url(), "--format", "site", "-o", "copy");
  expect(stderr).toMatch(/Add --assets.*Wrote 1 page to copy. Open copy.index.html/s);
  const text = await cli.run(
    "crawl",
    FAST,
    site.url(),
    "--db",
    "t.db",
    "--store",
    "text",
    "--format",
    "site",
    "-o",
    "t",
  );
  expect(text.stderr).toContain("lacks 1 page whose HTML was not stored");
  for (const [args, message] of [
    ["--format site", "Name it with --output"],
    ["--format site -o copy --at noon", "--at takes a time"],
    ["--format markdown -o m --at 1d", "Leave out --at"],
    ["--no-scripts", "Leave out --no-scripts"],
  ]) {
    expect(await cli.run("export", args.split(" "))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
});
