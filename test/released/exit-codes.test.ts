import { expect, test } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { startSite } from "../support/site.js";

const HOME = { "/": '<a href="/missing">a</a> <a href="/other">b</a>', "/other": "other" };

async function outcome(cli: Cli, ...args: (string | string[])[]) {
  const { code, stdout } = await cli.run("crawl", FAST, "--json", ...args);
  return { code, ...JSON.parse(stdout) };
}

test("0 at a budget and with failed pages, and 5 when report --fail finds one", async () => {
  const [cli, site] = [new Cli(), await startSite(HOME)];
  expect(await outcome(cli, site.url(), "--max-pages", "1")).toMatchObject({ code: 0, stoppedBy: "max-pages" });
  expect(await outcome(cli)).toMatchObject({ code: 0, stoppedBy: "done", missing: 1 });
  expect((await cli.run("report", "broken", "--fail")).code).toBe(5);
  expect((await cli.run("report", "redirects", "--fail")).code).toBe(0);
});

test("1 for a full disk, a failed hook and a foreign database", async () => {
  const [cli, site] = [new Cli(), await startSite(HOME)];
  expect(await outcome(cli, site.url(), "--min-free", "1000000GB")).toMatchObject({ code: 1, stoppedBy: "disk" });
  expect(await outcome(cli, "--on-change", "exit 7")).toMatchObject({ code: 1, onChangeError: expect.any(String) });
  cli.write("foreign.db", "This is not a database. ".repeat(100));
  expect((await cli.run("status", "--db", "foreign.db")).code).toBe(1);
});

test.each([
  ["an unknown command", ["fly"]],
  ["an unknown flag", ["crawl", "--fly"]],
  ["a bad setting", ["crawl", "http://127.0.0.1:1/", "--delay", "soon"]],
  ["a seed file of bad lines", ["crawl", "--seeds", "bad.txt"]],
  ["no seeds", ["crawl"]],
  ["no database", ["status"]],
])("2 for %s", async (_name, args) => {
  const cli = new Cli();
  cli.write("bad.txt", "ftp://127.0.0.1/\n");
  expect(await cli.run(args)).toMatchObject({ code: 2, stdout: "" });
});

test("4 when no host answers", async () => {
  const site = await startSite();
  await site.stop();
  expect(await outcome(new Cli(), site.url(), "--patience", "0", "--retries", "0")).toMatchObject({
    code: 4,
    stoppedBy: "offline",
  });
});

test.each([
  ["SIGHUP", 129],
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const)("3 beside a running crawl, which %s ends with %d", async (signal, code) => {
  const [cli, site] = [new Cli(), await startSite(HOME)];
  const { child, ended } = cli.start("crawl", site.url(), FAST, "--watch", "--json");
  await expect.poll(() => site.pageRequests, { timeout: 30_000 }).toHaveLength(3);
  expect((await cli.run("crawl")).code).toBe(3);
  child.kill(signal);
  const stopped = await ended;
  expect([stopped.code, JSON.parse(stopped.stdout).stoppedBy]).toEqual([code, "signal"]);
});
