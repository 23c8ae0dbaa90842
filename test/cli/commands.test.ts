import { readdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { VERSION } from "../../src/index.js";
import { BIN, Cli, FAST, ROOT } from "../support/cli.js";
import { startSite } from "../support/site.js";

const PAGES = {
  "/": "<title>Home</title><a href=/a>a</a><a href=/bad>b</a>",
  "/a": "<title>A</title>",
  "/bad": { status: 403 },
};

test("--version", async () => {
  expect(await new Cli().ok("--version")).toBe(`${VERSION}\n`);
});

test("seeds are added, listed and removed, and their pages stay", async () => {
  const cli = new Cli();
  const [a, b] = [await startSite(PAGES), await startSite(PAGES)];
  expect(await cli.json("seed", "add", a.url(), "priority=-2", "every=90m", b.url())).toEqual({ added: 2 });
  expect(await cli.json("seed", "list")).toMatchObject([
    { url: a.url(), priority: -2, every: "1h30m" },
    { url: b.url(), priority: null, every: null },
  ]);
  await cli.crawl();
  expect(await cli.json("seed", "remove", a.url())).toEqual({ removed: [a.url()] });
  expect((await cli.run("seed", "remove", a.url())).code).toBe(2);
  expect(await cli.ok("seed", "list")).not.toContain(a.url());
  expect(await cli.records()).toHaveLength(6);
});

test("requeue makes pages due, and status counts them", async () => {
  const cli = new Cli();
  const site = await startSite(PAGES);
  await cli.crawl(site.url());
  site.takePages();
  expect(await cli.json("requeue", "--failed")).toEqual({ requeued: 1 });
  expect(await cli.json("requeue", "/a")).toEqual({ requeued: 1 });
  const text = await cli.ok("status");
  expect(text).toMatch(/Last run .* ago\n +Done: 3 visited/);
  expect(text).toMatch(new RegExp(`${site.origin} +3 `));
  await cli.crawl();
  expect(site.takePages()).toEqual(["/a", "/bad"]);
});

test("config shows where each value came from", async () => {
  const cli = new Cli();
  await cli.ok("config", "set", "delay", "2s");
  expect(await cli.json("config")).toContainEqual({ key: "delay", value: "2s", source: "remembered" });
  await cli.ok("config", "unset", "delay");
  expect(await cli.ok("config")).toMatch(/^delay +default +500ms$/m);
});

test("verify finds a damaged page", async () => {
  const cli = new Cli();
  await cli.crawl((await startSite(PAGES)).url());
  expect(await cli.json("verify")).toEqual({ ok: true, problems: [] });
  new Sqlite(cli.path("data/crawl.db")).exec("UPDATE pack SET data = x'010203'").close();
  for (const command of ["verify", "export"]) {
    const { code, stderr } = await cli.run(command);
    expect(stderr).toMatch(/^crawlite: .*damaged.*\n$/);
    expect(code).toBe(1);
  }
});

test("a site's control characters reach no output", async () => {
  const cli = new Cli();
  const title = "a\x1b[2Jb\u009bc\u202ed";
  const site = await startSite({
    "/": `<title>${title}</title><p>${title}<a href=/r>r</a>`,
    "/r": { status: 302, headers: { location: "odd:\x9b2J" } },
  });
  const runs = [await cli.run("crawl", site.url(), FAST, "-v")];
  for (const format of ["jsonl", "csv"])
    runs.push(await cli.run("export", "--format", format, "--columns", "title,text,html,error"));
  for (const { stdout, stderr } of runs) expect(stdout + stderr).toMatch(/^(?:[^\p{Cc}\u202e]|\n)+$/u);
  expect((await cli.records())[0]?.title).toBe(title);
});

test("a large export arrives whole, and a reader may leave it early", async () => {
  const cli = new Cli();
  const text = "word ".repeat(400_000).trim();
  await cli.crawl((await startSite({ "/": `<p>${text}` })).url());
  expect((await cli.records("-o", "/dev/stdout"))[0]?.text).toHaveLength(text.length);
  const { child, ended } = cli.start("export");
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});

test("the demo ignores the user's files and proxy, and leaves nothing behind", async () => {
  const cli = new Cli();
  const bystander = await startSite();
  cli.write("crawlite.toml", "not toml");
  cli.write("seed.txt", bystander.url());
  Object.assign(cli.env, { CRAWLITE_DB: "mine.db", HTTP_PROXY: bystander.origin, TMPDIR: cli.folder });
  const stdout = await cli.ok("demo");
  expect(stdout).toMatch(/1 added, 2 changed, 4 unchanged, 1 gone/);
  expect(stdout).toMatch(/dark rye \[-5\.50-\]\{\+5\.80\+\}/);
  expect(bystander.connections).toBe(0);
  expect(readdirSync(cli.folder).sort()).toEqual(["crawlite.toml", "seed.txt"]);
});

test("npm start shows the demo until seed.txt holds a URL", async () => {
  const cli = new Cli();
  const site = await startSite(PAGES);
  const start = (...args: string[]) => cli.spawn(process.execPath, join(ROOT, "dist/cli/start.cjs"), args).ended;
  cli.write("seed.txt", "\ufeff# none yet\r\n\r\n  # https://example.com\r\n");
  expect((await start()).stdout).toContain("npm start -- crawl https://example.com");
  cli.write("seed.txt", `# mine\n${site.url("/a")}\n`);
  expect((await start()).stdout).toMatch(/^Done: 1 visited/);

  cli.write("typed-here/.keep", "");
  cli.env.INIT_CWD = cli.path("typed-here");
  await start("export", "--db", "../data/crawl.db", "-o", "out.txt");
  expect(cli.read("typed-here/out.txt")).toBe(`${site.url("/a")}\n`);
});

test("the command starts from its stored bytecode, and from its source where Node refuses that", async () => {
  const cli = new Cli();
  cli.write(
    "watch.cjs",
    `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(...args) {
        super(...args);
        console.error("refused:", this.cachedDataRejected);
      }
    };`,
  );
  const help = (...flags: string[]) => cli.spawn(process.execPath, flags, "-r", "./watch.cjs", BIN, "--help").ended;
  const stored = await help();
  expect(stored).toMatchObject({ code: 0, stdout: expect.stringContaining("crawl"), stderr: "refused: false\n" });
  expect(await help("--no-lazy")).toEqual({ ...stored, stderr: "refused: true\n" });
});
