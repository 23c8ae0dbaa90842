import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import type { Status } from "../../src/index.js";
import { Cli, FAST, type Running } from "../support/cli.js";
import { type Site, startSite } from "../support/site.js";

const PAGES = {
  "/": "<title>Home</title><a href=/a>a</a><a href=/b>b</a>",
  "/a": "<title>A</title>",
  "/b": "<title>B</title>",
};

/** A crawl that waits for ever on its second page, which answers the next time. */
async function hungCrawl(cli: Cli, ...args: string[]): Promise<{ site: Site; crawl: Running }> {
  const site = await startSite({
    "/": "<a href=/slow>slow</a>",
    "/slow": (_request, _response, nth) => (nth > 1 ? "<p>At last" : undefined),
  });
  const crawl = cli.start("crawl", site.url(), FAST, args);
  await vi.waitUntil(() => site.pageRequests.includes("/slow"), 30_000);
  return { site, crawl };
}

test("away from a terminal a crawl prints one line", async () => {
  const cli = new Cli();
  const site = await startSite(PAGES);
  const { stdout, stderr } = await cli.run("crawl", site.url(), FAST);
  expect(stdout).toMatch(/^Done: 3 visited in \S+ \(3 added\)\.\n$/);
  expect(stderr).toBe("");
  expect(await cli.ok("crawl")).toBe("Done: nothing was due.\n");
});

test("-q prints nothing, and -v a line per URL on stderr", async () => {
  const cli = new Cli();
  const site = await startSite(PAGES);
  expect(await cli.run("crawl", site.url(), FAST, "-q", "--max-pages", 1)).toMatchObject({
    code: 0,
    stdout: "",
    stderr: "",
  });
  const { stdout, stderr } = await cli.run("crawl", "-v", "--json");
  expect(stderr.trim().split("\n").sort()).toEqual(["/a", "/b"].map((path) => `200 added     ${site.url(path)}`));
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: "done", visited: 2, queued: 0 });
});

test("stopping early names the command that carries on, and no secret", async () => {
  const cli = new Cli();
  const site = await startSite(PAGES);
  const { code, stderr } = await cli.run(
    "--db",
    "Jo's crawl.db",
    "crawl",
    site.url(),
    FAST,
    "--max-pages",
    1,
    "-H",
    "Key: secret",
  );
  expect(code).toBe(0);
  expect(stderr).toBe("To carry on, repeat --header and run: crawlite crawl --db 'Jo'\\''s crawl.db'\n");
});

test("an export to stdout has stdout to itself", async () => {
  const site = await startSite({ "/": "<p>Alone" });
  const { stdout, stderr } = await new Cli().run("crawl", site.url(), FAST, "--format", "urls");
  expect(stdout).toBe(`${site.url()}\n`);
  expect(stderr).toMatch(/^Done: 1 visited/);
});

test("the config file can name the database and the output, and a flag overrules it", async () => {
  const cli = new Cli();
  const site = await startSite(PAGES);
  cli.write("crawlite.toml", 'db = "own.db"\noutput = "pages.out"\nformat = "urls"\nquiet = true\n');
  expect(await cli.run("crawl", site.url(), FAST)).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(cli.read("pages.out").trim().split("\n")).toHaveLength(3);
  expect(existsSync(cli.path("own.db"))).toBe(true);
  expect(await cli.ok("crawl", "--no-quiet", "-o", "pages.csv")).toMatch(/^Done/);
  expect(cli.read("pages.csv")).toMatch(/^url,state,/);
  expect(await cli.json("status")).toMatchObject({ crawled: 3 });
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
] as const)("%s stops cleanly with exit %i", async (signal, code) => {
  const cli = new Cli();
  const { site, crawl } = await hungCrawl(cli, "--json");
  crawl.child.kill(signal);
  const ended = await crawl.ended;
  expect(ended).toMatchObject({ code, stderr: "To carry on, run: crawlite crawl\n" });
  expect(JSON.parse(ended.stdout)).toMatchObject({ stoppedBy: "signal", visited: 1, queued: 1 });
  await cli.crawl();
  expect(site.pageRequests).toEqual(["/", "/slow", "/slow"]);
});

test("a running crawl turns a second one away, and can be read and backed up; a killed one shows as such", async () => {
  const cli = new Cli();
  const { crawl } = await hungCrawl(cli);
  expect((await cli.run("crawl")).code).toBe(3);
  await vi.waitUntil(async () => (await cli.json<Status>("status")).progress?.visited === 1, 30_000);
  expect(await cli.json("status")).toMatchObject({ running: true, lastRun: null, crawled: 1, queued: 1 });
  await cli.ok("backup", "copies/now.db");
  expect(await cli.records("--db", "copies/now.db")).toEqual(await cli.records());

  crawl.child.kill("SIGKILL");
  await crawl.ended;
  expect(await cli.json("status")).toMatchObject({
    running: false,
    progress: null,
    lastRun: { stoppedBy: "killed", visited: 1 },
  });
});

test("no answer is exit 4, said even when quiet", async () => {
  const site = await startSite();
  await site.stop();
  const { code, stderr } = await new Cli().run("crawl", site.url(), FAST, "--retries", 0, "-q");
  expect(stderr).toContain(site.host);
  expect(code).toBe(4);
});

test("too little disk is exit 1", async () => {
  const { code, stdout, stderr } = await new Cli().run(
    "crawl",
    (await startSite(PAGES)).url(),
    "--min-free",
    "9000TB",
    "--json",
  );
  expect(stderr).toMatch(/--min-free/);
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: "disk" });
  expect(code).toBe(1);
});
