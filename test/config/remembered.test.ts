import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkOptions } from "../../src/config/options.js";
import { commandDefaults } from "../../src/config/resolve.js";
import { StoreError } from "../../src/model/errors.js";
import { Project, refusal } from "./support.js";

describe("flags", () => {
  test("a bare crawl keeps the scope and drops the budget", () => {
    const project = new Project();
    project.crawl({ maxDepth: 2, scope: "prefix", sitemaps: false, maxPages: 5 });
    expect(project.crawl().settings).toMatchObject({
      maxDepth: 2,
      scope: "prefix",
      sitemaps: false,
      maxPages: Infinity,
    });
    project.crawl({ maxDepth: "none" });
    expect(project.crawl().settings.maxDepth).toBe(Infinity);
  });

  test("repeatable ones add up, entry by entry", () => {
    const project = new Project();
    project.crawl({ exclude: "/a", priority: ["a.org=1", "b.org=2"], recrawlAfter: ["1h", "/news=1s"] });
    project.crawl({ exclude: ["/b", "/a"], priority: "A.org=3", recrawlAfter: "2s" });
    expect(project.crawl().settings).toMatchObject({
      exclude: ["/a", "/b"],
      priorities: [
        { rule: "a.org", value: 3 },
        { rule: "b.org", value: 2 },
      ],
      recrawlMs: 2000,
      recrawlRules: [{ rule: "/news", value: 1000 }],
    });
  });

  test("a file is remembered by its absolute path, and only if it is there", () => {
    const project = new Project();
    const path = project.write("", "lists/seeds.txt");
    expect(refusal(() => project.crawl({ cookies: "typo.txt" }))).toMatch(/^--cookies .*typo.txt does not exist/);
    expect(refusal(() => project.crawl({ seeds: "lists" }))).toContain("is a folder");
    project.crawl({ seeds: "lists/seeds.txt" });
    expect(project.rows("seeds")).toEqual([[path, "remembered"]]);
    project.set("seeds", project.write("", "seed.txt"));
    expect(project.crawl().settings.seedFile).toBe(join(project.cwd, "seed.txt"));
  });

  test("a run says so when it inherits a lifted guard", () => {
    const project = new Project();
    expect(project.crawl({ ignoreRobots: true }).warnings).toEqual([]);
    expect(project.crawl().warnings).toEqual([expect.stringContaining("--no-ignore-robots")]);
    expect(project.read().warnings).toEqual([]);
    project.crawl({ ignoreRobots: false });
    expect(project.crawl().warnings).toEqual([]);
    expect(new Project("allow-private = true").crawl().warnings).toEqual([expect.stringContaining("crawlite.toml")]);
  });

  test("a run says when an inherited --adaptive goes over the interval that it is given", () => {
    const project = new Project();
    expect(project.crawl({ adaptive: true, recrawlAfter: "2d" }).warnings).toEqual([]);
    expect(project.crawl().warnings).toEqual([]);
    expect(project.crawl({ recrawlAfter: "/news/=1h" }).warnings).toEqual([]);
    expect(project.crawl({ recrawlAfter: "0" }).warnings).toEqual([expect.stringContaining("--no-adaptive")]);
    expect(project.crawl({ recrawlAfter: "0", adaptive: false }).warnings).toEqual([]);
  });

  test.each([
    ["{", "damaged"],
    ["null", "damaged"],
    ['{"flags":{"delay":"1s"}}', "damaged"],
    ['{"flags":{"delay":["soon"]}}', "damaged"],
    ['{"file":{"path":"/a","texts":{},"seeds":[],"hosts":{"a.org":{"perHost":["0"]}}}}', "damaged"],
    ['{"flags":{"warp":["9"]}}', "warp of a newer release"],
  ])("%s is not passed over", (remembered, message) => {
    const project = new Project();
    project.remembered = remembered;
    expect(() => project.crawl()).toThrow(StoreError);
    expect(() => project.crawl()).toThrow(message);
  });
});

describe("secrets", () => {
  test("each header must be given again until it is unset", () => {
    const project = new Project();
    project.crawl({ header: ["Authorization: sesame", "X-Team: sesame"] });
    expect(project.remembered).not.toContain("sesame");
    expect(refusal(() => project.crawl({ header: "X-Team: b" }))).toMatch(
      /--header authorization,.*config unset header/,
    );
    expect(project.read().remembered).toBe(project.remembered);
    project.unset("header", "Authorization");
    expect(project.crawl({ header: "X-Team: b" }).settings.headers).toEqual({ "x-team": "b" });
    project.unset("header");
    expect(project.crawl().settings.headers).toEqual({});
  });

  test("so must the proxy", () => {
    const project = new Project();
    const proxy = "http://me:sesame@localhost:3128";
    expect(project.crawl({ proxy }).settings.proxy).toBe(proxy);
    expect(project.remembered).not.toMatch(/sesame|3128/);
    expect(project.rows("proxy", { proxy })).toEqual([["http://***@localhost:3128", "flag"]]);
    expect(project.rows("proxy")).toEqual([[expect.stringContaining("used before"), "remembered"]]);
    expect(refusal(() => project.crawl())).toContain("config unset proxy");
    project.unset("proxy");
    expect(project.crawl().settings.proxy).toBeNull();
  });

  test("those in the file are used, and neither stored nor shown", () => {
    const project = new Project('db = "postgres://me:sesame@localhost/db"\nheader = "Authorization: sesame"');
    project.crawl();
    expect(project.crawl().settings.headers).toEqual({ authorization: "sesame" });
    expect(project.remembered).not.toContain("sesame");
    expect(project.rows("header")).toEqual([["authorization: ***", "file"]]);
    expect(project.rows("db")).toEqual([["postgres://***@localhost/db", "file"]]);
    project.write("");
    expect(refusal(() => project.crawl())).toContain("config unset header");
  });
});

describe("flags and the file", () => {
  test("the one set last wins", () => {
    const project = new Project('delay = "1s"');
    expect(project.crawl({ delay: "2s" }).settings.delayMs).toBe(2000);
    project.write('delay = "1s"\nretries = 5');
    expect(project.crawl().settings).toMatchObject({ delayMs: 2000, retries: 5 });
    project.write('delay = "3s"');
    expect(project.rows("delay")).toEqual([["3s", "file"]]);
    expect(project.crawl().settings).toMatchObject({ delayMs: 3000, retries: 2 });
    project.write('delay = "4s"');
    project.set("delay", "5s");
    expect(project.crawl().settings.delayMs).toBe(5000);
    project.unset("delay");
    expect(project.crawl().settings.delayMs).toBe(4000);
  });

  test("entries win one by one", () => {
    const project = new Project('exclude = ["/a"]\npriority = ["a.org=1", "b.org=1"]');
    project.crawl({ exclude: "/b", priority: ["a.org=2", "b.org=2"] });
    project.write('exclude = ["/b", "/c"]\npriority = "a.org=1"\n[hosts."b.org"]\npriority = 3');
    const { settings } = project.crawl();
    expect(settings.exclude).toEqual(["/b", "/c"]);
    expect(settings.priorities.map(({ value }) => value)).toEqual([2, 3]);
    project.write("");
    expect(project.crawl().settings.exclude).toEqual(["/b"]);
  });

  test("another file goes over flags that were set before it", () => {
    const project = new Project("retries = 1");
    project.crawl({ retries: 3 });
    project.write("retries = 1", "other.toml");
    project.crawl({ config: "other.toml" });
    expect(project.crawl().settings.retries).toBe(1);
  });

  test("a crawl that began without the file only mentions it", () => {
    const project = new Project();
    project.crawl();
    project.write("retries = 9");
    expect(project.crawl()).toMatchObject({
      settings: { retries: 2 },
      warnings: [expect.stringContaining("--config")],
    });
    project.set("config", "crawlite.toml");
    expect(project.crawl()).toMatchObject({ settings: { retries: 9 }, warnings: [] });
  });

  test.each([
    ["missing", (path: string) => rmSync(path)],
    ["broken", (_: string, project: Project) => project.write("max-depth = = 1")],
  ])("a %s file stops a crawl but not a reader", (_, spoil) => {
    const project = new Project("max-depth = 1");
    project.crawl();
    spoil(join(project.cwd, "crawlite.toml"), project);
    expect(refusal(() => project.crawl())).toContain("crawlite config unset config");
    expect(project.read()).toMatchObject({ settings: { maxDepth: 1 }, warnings: [expect.any(String)] });
    project.unset("config");
    expect(project.crawl()).toMatchObject({ settings: { maxDepth: Infinity }, warnings: [] });
  });

  test("a file that was broken when the database was made counts once it is mended", () => {
    const project = new Project("max-depth = ");
    project.set("delay", "1s");
    project.write("max-depth = 1");
    expect(project.crawl().settings).toMatchObject({ maxDepth: 1, delayMs: 1000 });
  });

  test("a named file that is missing is refused", () => {
    expect(refusal(() => new Project().crawl({ config: "typo.toml" }))).toMatch(/typo.toml does not exist$/);
  });
});

describe("the command's own flags", () => {
  test("come from the file, with absolute paths", () => {
    const project = new Project();
    const config = project.write('db = "a.db"\noutput = "out.csv"\nformat = "csv"\nquiet = true', "job/c.toml");
    const { cwd } = project;
    const command = { db: join(cwd, "job/a.db"), output: join(cwd, "job/out.csv"), format: "csv", quiet: true };
    expect(commandDefaults(checkOptions({ config }), null, cwd)).toEqual(command);
    project.crawl({ config });
    expect(commandDefaults(checkOptions({}), project.remembered, cwd)).toEqual(command);
    expect(commandDefaults(checkOptions({}), null, cwd)).toEqual({});
  });

  test("a slip elsewhere in the file does not change the database", () => {
    const { cwd } = new Project('db = "a.db"\ndelay = 1s');
    expect(commandDefaults(checkOptions({}), null, cwd)).toEqual({ db: join(cwd, "a.db") });
  });
});

describe("config", () => {
  test("shows where each entry came from", () => {
    const project = new Project('recrawl-after = "/a=1h"\n[hosts."a.org"]\ndelay = "2s"');
    project.set("recrawlAfter", "b.org=2h");
    expect(project.rows("recrawl-after", { recrawlAfter: { "c.org": 10_800_000 } })).toEqual([
      ["24h", "default"],
      ["/a=1h", "file"],
      ["b.org=2h", "remembered"],
      ["c.org=3h", "flag"],
    ]);
    expect(project.rows('hosts."a.org".delay')).toEqual([["2s", "file"]]);
    expect(project.rows("include")).toEqual([["", "default"]]);
  });

  test("unsets one entry, by its rule or in full", () => {
    const project = new Project();
    project.crawl({ exclude: ["/a", "/b"], recrawlAfter: ["1h", "a.org=2h", "/?p=0=3h", "b.org=4h"] });
    project.unset("exclude", "/a");
    project.unset("recrawl-after", "A.org");
    project.unset("recrawl-after", "b.org=4h");
    project.unset("recrawl-after", "/?p=0");
    expect(project.crawl().settings).toMatchObject({ exclude: ["/b"], recrawlMs: 3_600_000, recrawlRules: [] });
  });

  test.each<[string, (project: Project) => void]>([
    ["did you mean delay?", (project) => project.set("dealy", "1s")],
    ["is not a duration", (project) => project.set("delay", "soon")],
    ["max-pages is not remembered", (project) => project.set("max-pages", "5")],
    ["header is not remembered", (project) => project.set("header", "A: b")],
    ["seed add", (project) => project.set("seeds", "https://a.org")],
    ["take it out there", (project) => project.unset("retries")],
    ['exclude has no entry "/x"', (project) => project.unset("exclude", "/x")],
    ["delay has one value", (project) => project.unset("delay", "1s")],
  ])("refuses with: %s", (message, act) => {
    expect(refusal(() => act(new Project("retries = 1")))).toContain(message);
  });
});
