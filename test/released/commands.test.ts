import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { startSite } from "../support/site.js";
import released from "./command-line.json" with { type: "json" };
import { object, rows, text } from "./program/check.js";
import * as results from "./program/results.js";
import * as unions from "./program/unions.js";
import { dashboardUrl, expectColumns, jsonLines, type RecordingCli, withSampleCrawl } from "./support.js";

type Use = (cli: RecordingCli, origin: string) => Promise<void>;

/** The flags that every command takes, in two halves that do not contradict each other. */
const COMMON = ["--db", "data/crawl.db", "--config", "empty.toml", "--no-quiet", "--no-help"];
const QUIET = ["-q", "--quiet"];

/** The flags that `crawl` and `plan` take from the settings are in settings.test.ts. */
const USES: Record<keyof typeof released.commands, Use> = {
  async crawl(cli) {
    const site = await startSite({ "/": "<title>Home</title>" });
    const first = await cli.run("crawl", site.url(), FAST, "--db=new.db", "--json", "--verbose", "-o", "a.csv");
    object(results.Summary)(JSON.parse(first.stdout));
    expect(first.stderr).toContain(site.url());
    expectColumns(cli.read("a.csv"), ["url"]);
    await cli.ok(
      "crawl",
      "--db",
      "new.db",
      "--output",
      "b",
      "--format",
      "urls",
      "--no-json",
      "-v",
      "--no-verbose",
      QUIET,
    );
    expect(cli.read("b")).toBe(`${site.url()}\n`);
    expect(await cli.ok("crawl", COMMON, "--format", "urls")).toMatch(/^(http\S+\n)+$/);
  },

  async status(cli) {
    object(results.Status)(await cli.json("status", QUIET));
    expect(await cli.ok(COMMON, "status", "--json", "--no-json")).not.toMatch(/^{/);
  },

  async export(cli, origin) {
    rows(results.PageRecord)(jsonLines(await cli.ok("export", COMMON, "--no-history")));
    const [home] = JSON.parse(await cli.ok("export", "--format", "json", "--columns", unions.Column.join(",")));
    expect(home).toMatchObject({
      title: "Home",
      description: "The start",
      language: "en",
      openGraph: { title: "Home" },
    });
    expect(Object.keys(home)).toEqual(expect.arrayContaining(Object.keys(results.FullRecord)));
    await cli.ok("export", "-o", "a.csv", QUIET);
    expectColumns(
      cli.read("a.csv"),
      Object.keys(results.PageRecord)
        .filter((name) => name !== "text")
        .map((name) => (name === "fields" ? "fields.heading" : name)),
    );
    await cli.ok(
      "export",
      "--output",
      "a.ndjson",
      "--history",
      "--since",
      "1d",
      "--include",
      "/news",
      "--include",
      "/none",
      "--extract",
      "first=p",
      "--extract",
      "name=title",
    );
    expect(jsonLines(cli.read("a.ndjson"))).toMatchObject(
      [1, 2].map((version) => ({
        url: `${origin}/news`,
        version,
        fields: { name: "News", first: expect.any(String) },
      })),
    );
  },

  async changes(cli, origin) {
    const changed = await cli.json<never[]>(
      "changes",
      "--no-baseline",
      "--diff",
      "--columns",
      "title",
      "--since",
      "1d",
      QUIET,
    );
    rows(results.Change)(changed);
    expect(changed).toMatchObject([
      {
        url: `${origin}/news`,
        kind: "changed",
        title: "News",
        diff: expect.stringContaining("+Expect sunshine"),
        fieldsBefore: { heading: "Today: rain" },
        fieldsAfter: { heading: "Today: sunshine" },
      },
    ]);
    const csv = await cli.ok(
      "changes",
      COMMON,
      "--format",
      "csv",
      "--baseline",
      "--no-diff",
      "--no-json",
      "--no-peek",
      "--kind",
      "added",
      "--kind",
      "gone",
    );
    expectColumns(csv, ["id", "url", "kind", "at", "baseline"]);
    expect(await cli.ok("changes", "--format", "atom")).toContain("<feed");
    const next = ["changes", "--cursor", "mine", "--limit", "1", "--format", "jsonl"];
    const [first] = jsonLines(await cli.ok(next, "--peek"));
    await cli.ok("changes", "--cursor", "mine", "--ack", first.id);
    expect(jsonLines(await cli.ok(next))).toMatchObject([{ id: first.id + 1 }]);
  },

  async show(cli, origin) {
    const page = await cli.json<never>("show", `${origin}/news`, "--at", "2200-01-01", "--columns", "markdown", QUIET);
    object({ ...results.ShownPage, markdown: text })(page);
    expect(await cli.ok("show", `${origin}/news`, COMMON, "--no-json")).toContain("Expect sunshine");
  },

  async search(cli) {
    const hits = await cli.json<never[]>("search", "lighthouse", "--limit", 1, QUIET);
    rows(results.SearchHit)(hits);
    expect(hits).toHaveLength(1);
    expectColumns(await cli.ok("search", "lighthouse", "keeper", COMMON, "--format", "csv", "--no-json"), [
      "url",
      "title",
      "snippet",
    ]);
  },

  async report(cli) {
    for (const name of unions.ReportName) rows(results.ReportRows[name])(await cli.json("report", name, QUIET));
    const csv = await cli.ok("report", "broken", COMMON, "--format", "csv", "--no-json", "--fail", "--no-fail");
    expectColumns(csv, Object.keys(results.ReportRows.broken));
  },

  async why(cli, origin) {
    const why = await cli.json<never>("why", `${origin}/private`, QUIET);
    object(results.Why)(why);
    expect(why).toMatchObject({ stage: "skipped", reason: "robots", foundOn: `${origin}/` });
    expect(await cli.ok("why", `${origin}/private`, COMMON, "--no-json")).toContain("robots.txt");
  },

  async ui(cli) {
    expect((await fetch(await dashboardUrl(cli.start("ui", COMMON, QUIET, "--port", 0)))).status).toBe(200);
  },

  async plan(cli, origin) {
    const plan = await cli.json<never>("plan", `${origin}/new`, "--every", "1h", QUIET);
    object(results.Plan)(plan);
    expect(plan).toMatchObject({ everySeconds: 3600, queued: 1 });
    expect(await cli.ok("plan", COMMON, "--no-json")).not.toMatch(/^{/);
  },

  async schedule(cli) {
    const line = await cli.ok("schedule", "1d", COMMON, "--at", "02:30", "--for", "cron", "--", "--max-pages", 5);
    expect(line).toMatch(/^30 2 \* \* \* .* crawl .*--max-pages 5/m);
    // Installed jobs name this file.
    expect(line).toContain("dist/cli/bin.cjs");
    expect(await cli.ok("schedule", "6h", "--for", "systemd", QUIET)).toContain("OnCalendar");
    expect(await cli.ok("schedule", "1w", "--for", "launchd")).toContain("<plist");
  },

  async seed(cli, origin) {
    const url = `${origin}/extra`;
    expect(await cli.json("seed", "add", url, "priority=2", "every=1h", QUIET)).toMatchObject({ added: 1 });
    const seeds = await cli.json<never[]>("seed", "list");
    rows(results.SeedRow)(seeds);
    expect(seeds[1]).toMatchObject({ url, priority: 2, every: "1h", source: "command" });
    expectColumns(await cli.ok("seed", COMMON, "--format", "csv", "--no-json"), Object.keys(results.SeedRow));
    expect(await cli.json("seed", "remove", url)).toMatchObject({ removed: [url] });
  },

  async requeue(cli) {
    expect(await cli.json("requeue", "/error", "--failed", QUIET)).toMatchObject({ requeued: 1 });
    expect(await cli.ok("requeue", "/docs/", COMMON, "--no-failed", "--no-json")).toContain("2");
  },

  async config(cli) {
    await cli.ok("config", "set", "exclude", "/tag/", QUIET);
    expect(await cli.json("config", "list")).toContainEqual(
      expect.objectContaining({ key: "exclude", source: "remembered", value: "/tag/" }),
    );
    await cli.ok("config", "unset", "exclude", "/tag/");
    const csv = await cli.ok("config", COMMON, "--format", "csv", "--no-json");
    expectColumns(csv, ["key", "source", "value"]);
    expect(csv).not.toContain("/tag/");
  },

  async verify(cli) {
    expect(await cli.json("verify", QUIET)).toMatchObject({ ok: true, problems: [] });
    await cli.ok("verify", COMMON, "--no-json");
  },

  async backup(cli) {
    await cli.ok("backup", "backup.db", COMMON, QUIET);
    expect(existsSync(cli.path("backup.db"))).toBe(true);
  },

  async copy(cli) {
    await cli.ok("copy", "--to", "copy.db", COMMON, QUIET);
    cli.env.CRAWLITE_DB = "copy.db";
    expect(await cli.ok("status")).toContain("copy.db");
  },

  async prune(cli) {
    await cli.ok("prune", COMMON, "--older-than", "30d", "--no-json");
    expect(await cli.json("prune", "--keep-versions", 1, QUIET)).toMatchObject({
      versions: 1,
      bytes: expect.any(Number),
    });
  },

  async demo(cli) {
    await cli.ok("demo", QUIET, COMMON);
  },
};

test.each(Object.entries(released.commands))("%s takes its flags and gives its fields", async (name, flags) => {
  const { cli, origin } = await withSampleCrawl();
  cli.write("empty.toml", "");
  await USES[name as keyof typeof USES](cli, origin);
  cli.expectGiven([...flags, ...released.commonFlags.filter((flag) => flag !== "--help" && flag !== "-h")]);
});

test("help and the version are given in each way", async () => {
  const cli = new Cli();
  const help = await cli.ok("--help");
  for (const name of Object.keys(released.commands)) expect(help).toContain(name);
  for (const args of [
    ["report", "--help"],
    ["report", "-h"],
    ["help", "report"],
  ])
    expect(await cli.ok(args)).toContain("--fail");
  expect(await cli.ok("--version")).toMatch(/^\d+\.\d+\.\d+/);
});
