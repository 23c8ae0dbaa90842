// Follows each page of docs/recipes as its reader would, with local sites in place of example.com and example.org.
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import markdownIt from "markdown-it";
import { expect, test, vi } from "vitest";
import type { PageRecord } from "../../src/model/page.js";
import { BIN, Cli, ROOT, type Running } from "../support/cli.js";
import { links } from "../support/crawl.js";
import { article } from "../support/history.js";
import { type Site, startSite } from "../support/site.js";

const RECIPES = join(ROOT, "docs/recipes");
/** As `FAST`, but in the config file, so that the commands stay as they are written. */
const FAST_CONFIG = "delay = 0\nmin-free = 0\n";

/** A recipe in an empty folder. Its commands can only be run in the order in which the page has them. */
class Recipe {
  readonly cli = new Cli();
  /** Those that have not been run yet. */
  readonly commands: string[];
  readonly #blocks: { info: string; content: string }[];

  constructor(name: string, sites: Record<string, Site>) {
    let text = readFileSync(join(RECIPES, `${name}.md`), "utf8");
    for (const [host, site] of Object.entries(sites)) {
      text = text.replaceAll(`https://${host}`, site.origin).replaceAll(` ${host}=`, ` ${site.hostname}=`);
    }
    this.#blocks = markdownIt()
      .parse(text, {})
      .filter(({ type }) => type === "fence");
    // A host that has no stand-in would be contacted for real.
    expect(this.#blocks.filter(({ content }) => content.includes("https://"))).toEqual([]);
    this.commands = this.blocks("sh").flatMap((block) => block.trim().split("\n"));
    this.install("crawlite", `exec "${process.execPath}" "${BIN}" "$@"`);
    this.cli.env.PATH = [this.cli.path("bin"), "/usr/bin", "/bin"].join(delimiter);
    this.cli.env.XDG_STATE_HOME = this.cli.path("state");
  }

  blocks(language: string): string[] {
    return this.#blocks.filter(({ info }) => info === language).map(({ content }) => content);
  }

  install(program: string, script: string): void {
    this.cli.write(`bin/${program}`, `#!/bin/sh\n${script}\n`);
    chmodSync(this.cli.path(`bin/${program}`), 0o755);
  }

  /** Starts the next command, which has to be this subcommand. */
  start(subcommand: string, moreFlags = ""): Running {
    const command = this.commands.shift();
    expect(command).toMatch(new RegExp(`^crawlite ${subcommand}\\b`));
    return this.cli.spawn("sh", "-c", `exec ${command} ${moreFlags}`);
  }

  /** The stdout of the next command. */
  async run(subcommand: string, exitCode = 0, moreFlags = ""): Promise<string> {
    const { code, stdout, stderr } = await this.start(subcommand, moreFlags).ended;
    expect(code, stdout + stderr).toBe(exitCode);
    return stdout;
  }

  /** Makes every page due, as a night does, and runs a crontab line as cron does. */
  async night(line: string): Promise<void> {
    await this.cli.ok("requeue");
    const command = line.replace(/^(\S+ ){5}/, "").replaceAll("\\%", "%");
    expect(await this.cli.spawn("env", "-i", "sh", "-c", command).ended).toMatchObject({ code: 0, stdout: "" });
  }
}

test("every recipe is followed here", () => {
  expect(readdirSync(RECIPES).sort()).toEqual(["check-links.md", "long-crawl.md", "mirror.md", "watch.md"]);
});

// Where the sites have to share one address, no priority can tell them apart.
test.skipIf(process.platform === "darwin")("a long crawl outlasts a stop and a kill, and loses no page", async () => {
  const paths = Array.from({ length: 30 }, (_, n) => `/page-${n}`);
  let answersLeft = 6;
  // A request beyond the allowance hangs, so a crawl is still running whenever the test gets round to it.
  const startLongSite = () =>
    startSite({
      "/": article("home", links(...paths)),
      "*": ({ url = "" }) => (answersLeft-- > 0 ? article(url) : undefined),
    });
  const [com, org] = [await startLongSite(), await startLongSite()];
  const recipe = new Recipe("long-crawl", { "example.com": com, "example.org": org });
  const { cli } = recipe;
  const crawled = (count: number) =>
    vi.waitUntil(async () => (await cli.json<{ crawled: number }>("status")).crawled === count, 30_000);
  cli.write("crawlite.toml", FAST_CONFIG);
  cli.write("seed.txt", recipe.blocks("text")[0] ?? "");

  const first = recipe.start("crawl");
  await vi.waitUntil(() => answersLeft < 0, 30_000);
  await crawled(8);
  expect(await recipe.run("status")).toMatch(/^Pages +8 crawled, 54 queued.*\nRunning +yes/m);
  expect(await recipe.run("stop")).toMatch(/^Stopped: 8 visited .* 54 queued/);
  expect((await first.ended).code).toBe(143);

  answersLeft = 6;
  const second = recipe.start("crawl");
  await crawled(14);
  second.child.kill("SIGKILL");
  await second.ended;

  await recipe.run("config set priority");
  answersLeft = Infinity;
  for (const site of [com, org]) site.takePages();
  await recipe.run("crawl");
  expect([com.takePages().length, org.takePages().length]).toEqual([0, 10]);

  await recipe.run("export");
  await recipe.run("export");
  const records = cli.read("pages.jsonl").trim().split("\n");
  expect(records.map((line) => (JSON.parse(line) as PageRecord).text)).toEqual(
    Array(24).fill(expect.stringContaining("The long story")),
  );
  expect(cli.read("pages.csv")).toMatch(/^url,status,title\r?\nhttp\S+,200,About home/);
  expect(recipe.commands).toEqual([]);

  expect(await cli.crawl()).toMatchObject({ stoppedBy: "done", visited: 62 - 24, failed: 0, queued: 0 });
});

test("a watch sends edits by mail and webhook, and neither noise nor a night's outage", async () => {
  let [day, tip] = ["Tuesday", "Mind the fog."];
  const wiki = await startSite({ "/": () => article("wiki", `<p>Backups run every ${day}.<p>Tip of the day: ${tip}`) });
  const blog = await startSite({ "/": article("blog") });
  const chat = await startSite({ "*": "ok" });
  const recipe = new Recipe("watch", { "example.org": wiki, "example.com": blog, "ntfy.sh": chat });
  const { cli } = recipe;
  const takeMail = () => {
    const mail = cli.read("mailbox");
    cli.write("mailbox", "");
    return mail;
  };
  recipe.install("mail", '{ echo "$@"; cat; } >> mailbox');
  cli.write("mailbox", "");
  cli.write("sites.csv", recipe.blocks("csv").join(""));
  cli.write("crawlite.toml", FAST_CONFIG + recipe.blocks("toml").join(""));

  await recipe.run("crawl");
  expect([takeMail(), chat.takePages()]).toEqual(["", []]);

  day = "Friday";
  await recipe.run("requeue");
  await recipe.run("crawl");
  expect(takeMail()).toMatch(/^-s Team wiki changed me@example.com\n[^]*~ Backups run every \[Tuesday -> Friday\]/);
  expect(chat.takePages()).toEqual(["/YOUR-SECRET-TOPIC"]);

  const job = await recipe.run("schedule");
  for (tip of ["Check your anodes.", "Oil all blocks.", "Coil ropes clockwise."]) {
    await recipe.night(job);
    expect(takeMail()).toContain("Tip of the day");
  }

  expect(await recipe.run("report noisy")).toContain(`--ignore-text '${wiki.url()}$ Tip of the day:*'`);
  const tried = await recipe.run("changes");
  expect(tried).toContain("Friday");
  expect(tried).not.toContain("Tip of the day");
  await recipe.run("config set");
  expect(recipe.commands).toEqual([]);

  tip = "Reef early.";
  blog.serve({ "/": { status: 503, headers: { "retry-after": "600" }, body: "Back soon" } });
  for (const site of [wiki, blog, chat]) site.takePages();
  await recipe.night(job);
  expect([wiki, blog, chat].map((site) => site.takePages())).toEqual([["/"], ["/"], []]);
  expect(takeMail()).toBe("");
});

test("a mirror and an offline copy follow the site, by hand and from cron", async () => {
  let day = "Tuesday";
  const site = await startSite({
    "/": article("home", links("/backups", "/old")),
    "/backups": () => article("backups", `<p>Backups run every ${day}.<p><img src="/plan.svg" alt="The plan">`),
    "/old": article("old"),
    "/plan.svg": { headers: { "content-type": "image/svg+xml" }, body: '<svg xmlns="http://www.w3.org/2000/svg"/>' },
  });
  const recipe = new Recipe("mirror", { "example.com": site });
  const { cli } = recipe;
  const folder = `${site.hostname}+http${site.port}`;
  const files = (name: string) => [`mirror/${folder}/${name}.md`, `copy/${folder}/${name}.html`];
  const expectDay = () => {
    for (const file of files("backups")) expect(cli.read(file)).toContain(`Backups run every ${day}.`);
  };
  const homeWrittenAt = () => statSync(cli.path(`mirror/${folder}/index.md`)).mtimeMs;
  cli.write("crawlite.toml", FAST_CONFIG);

  await recipe.run("crawl");
  site.takePages();
  await recipe.run("export");
  await recipe.run("export");
  expect(site.requests).toEqual([]);
  expectDay();
  expect(cli.read(`mirror/${folder}/backups.md`)).toContain(`![The plan](../_files/${folder}/plan.svg)`);
  const others = ["copy/index.html", `copy/${folder}/plan.svg`, `mirror/_files/${folder}/plan.svg`, ...files("old")];
  expect(others.filter((file) => !existsSync(cli.path(file)))).toEqual([]);

  day = "Friday";
  site.serve({ "/old": { status: 410 } });
  await recipe.run("requeue");
  await recipe.run("crawl");
  await recipe.run("export");
  expectDay();
  expect(files("old").filter((file) => existsSync(cli.path(file)))).toEqual([]);

  day = "Sunday";
  const before = homeWrittenAt();
  await recipe.night(await recipe.run("schedule"));
  await recipe.night(await recipe.run("schedule"));
  expectDay();
  expect(homeWrittenAt()).toBe(before);
  expect(recipe.commands).toEqual([]);
});

test("a link check fails a folder until it is mended, and finds what is broken on a live site and beyond", async () => {
  const other = await startSite();
  const site = await startSite({
    "/": article("home", links("/guide", "/gone", other.url("/gone"))),
    "/guide": article("guide"),
  });
  const recipe = new Recipe("check-links", { "example.com": site });
  const { cli } = recipe;
  const untimed = (text = "") => text.replace(/ in [\d.]+s:/, ":");
  const [broken, mended] = recipe.blocks("text").map((text) => untimed(text));
  const writeHome = (anchor: string, guide: string) =>
    cli.write(
      "build/index.html",
      `<title>Home</title>
      <a href="guide/#${anchor}">Set-up</a>
      <a href="${guide}/">Guide</a>
      <img src="logo.png" alt="">
      <a href="/api/users">Users</a>
      <a href="guide/#tab-linux">Linux</a>
      <a href="${other.url()}">Elsewhere</a>`,
    );
  cli.write("build/guide/index.html", `<h2 id="install">Install</h2><a href="${site.url()}">Home</a>`);

  writeHome("setup", "Guide");
  expect(untimed(await recipe.run("check build", 5))).toBe(broken);

  writeHome("install", "guide");
  cli.write("build/logo.png", "picture");
  expect(untimed(await recipe.run("check build"))).toBe(mended);
  await recipe.run("check build");
  expect(cli.read("links.csv")).toMatch(/^verdict,page,line,.*\s*$/);
  expect(site.requests).toEqual([]);

  expect(await recipe.run("check http", 5)).toMatch(/\/gone +HTTP 404[^]* 1 broken, 1 good, 1 external/);
  expect(other.requests).toEqual([]);
  // The other site is on loopback, where no link may lead a check without leave.
  expect(await recipe.run("check http", 5, "--allow-private --delay 0")).toContain(" 2 broken, 1 good.");
  expect(existsSync(cli.path("check.db"))).toBe(true);
  expect(recipe.commands).toEqual([]);
});
