import { mkdirSync, readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import type { Finding } from "../../src/index.js";
import { Cli, FAST } from "../support/cli.js";
import { links } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { plain, project } from "./support.js";

/** Gives a way to list the temporary files of the command. */
function ownTemp(cli: Cli): () => string[] {
  mkdirSync(cli.path("tmp"));
  cli.env.TMPDIR = cli.path("tmp");
  return () => readdirSync(cli.path("tmp")).filter((name) => name.startsWith("crawlite-check"));
}

test("what is broken is listed by page and gives 5, and a mended folder gives 0", async () => {
  const cli = project({ "index.html": links("a#lost", "../lost.html", "#top"), "a.html": links("htp://x") });
  const { code, stdout } = await cli.run("check", "site");
  expect([code, stdout.replace(/ in [\d.]+s/, "")]).toEqual([
    5,
    `site/a.html
  line 1  htp://x  the scheme htp: is misspelled

site/index.html
  line 1  a#lost        the page has no such anchor
  line 2  ../lost.html  no such file (/lost.html)

4 links on 2 pages: 3 broken, 1 good.
`,
  ]);
  cli.write("site/index.html", links("a"));
  cli.write("site/a.html", "A");
  expect(await cli.ok("check", "site", "--quiet")).toBe("");
  expect(readdirSync(cli.folder)).toEqual(["site"]);
});

test("a site's text stays text in every format", async () => {
  const cli = project({ "index.html": links("=cmd()", "a\x1b[2J") });
  const run = (...flags: string[]) => cli.run("check", "site", flags);
  const [table, json, csv, lines] = [
    await run(),
    await run("--json"),
    await run("--format", "csv"),
    await run("--format", "jsonl"),
  ];
  expect(table.stdout).toContain("a\ufffd[2J");
  expect((JSON.parse(json.stdout) as Finding[]).map(({ address }) => address)).toEqual(["=cmd()", "a\x1b[2J"]);
  expect(json.stderr).toContain("2 broken");
  expect(csv.stdout).toMatch(/^verdict,page,line,address,kind,url,status,reason\nbroken,site\/index.html,1,'=cmd/);
  expect(lines.stdout.trim().split("\n")).toHaveLength(2);
});

test("it takes nothing from the crawl in its folder, and leaves nothing", async () => {
  const [site, other] = [await startSite({ "/": links("/lost") }), await startSite()];
  const cli = new Cli();
  const temporary = ownTemp(cli);
  cli.write("seed.txt", other.url());
  cli.write(
    "crawlite.toml",
    `exclude = ["/lost"]\nseeds = ["${other.url()}"]\ndb = "named.db"\non-change = "touch told"`,
  );
  cli.env.CRAWLITE_DB = "variable.db";
  expect(await cli.run("check", site.url(), FAST)).toMatchObject({ code: 5, stderr: "" });
  expect(await cli.run("check", site.url(), FAST, "--config", "crawlite.toml")).toMatchObject({ code: 0, stderr: "" });
  expect([readdirSync(cli.folder).sort(), temporary(), other.requests]).toEqual([
    ["crawlite.toml", "seed.txt", "tmp"],
    [],
    [],
  ]);
});

test("no page and a budget give 4, and bad usage gives 2", async () => {
  const site = await startSite({ "/": links("/a"), "/a": "A", "/robots.txt": plain("User-agent: *\nDisallow: /b") });
  const cli = new Cli();
  const said = (text: string) => ({ code: 4, stderr: expect.stringContaining(text) as string });
  expect(await cli.run("check", site.url("/b"), FAST, "-q")).toMatchObject(said("robots.txt"));
  expect(await cli.run("check", site.url(), FAST, "--max-pages", 1, "-q")).toMatchObject(said("incomplete"));
  for (const args of [[], ["build"], [".", "--watch"], [".", "--accept", "ok"], [".", "more"]])
    expect((await cli.run("check", args)).code).toBe(2);
});

test("Ctrl-C gives 130 and removes the temporary database", async () => {
  const site = await startSite({ "/": links("/hangs"), "/hangs": () => undefined });
  const cli = new Cli();
  const temporary = ownTemp(cli);
  const running = cli.start("check", site.url(), FAST);
  await vi.waitUntil(() => site.pageRequests.includes("/hangs"), 30_000);
  expect(temporary()).toHaveLength(1);
  running.child.kill("SIGINT");
  expect(await running.ended).toMatchObject({ code: 130, stderr: expect.stringContaining("incomplete") });
  expect(temporary()).toEqual([]);
});
