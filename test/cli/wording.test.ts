import { expect, test } from "vitest";
import type { Status } from "../../src/index.js";
import { Cli, FAST } from "../support/cli.js";
import { links } from "../support/crawl.js";
import { article } from "../support/history.js";
import { startSite } from "../support/site.js";

const FORBIDDEN = { "/robots.txt": { body: "User-agent: *\nDisallow: /", headers: { "content-type": "text/plain" } } };

test("the rows of status add up to its totals", async () => {
  const other = await startSite();
  const site = await startSite({ "/": article("home", links(other.url("/a"), other.url("/b"))) });
  const cli = new Cli();
  await cli.crawl(site.url());
  expect(await cli.ok("status")).toMatch(
    /1 crawled, 0 queued, 0 due, 0 failed, 2 skipped[^]*\nother hosts +0 +0 +0 +0 +2\n/,
  );
  expect((await cli.json<Status>("status")).hosts).toHaveLength(1);
});

test("each run and status say that robots.txt forbids the only seed", async () => {
  const site = await startSite(FORBIDDEN);
  const cli = new Cli();
  expect((await cli.run("crawl", FAST, site.url(), "--max-depth", 0)).stderr).toContain("robots.txt forbids 1 seed");
  expect(await cli.ok("status")).toMatch(/0 visited.*\n +robots.txt forbids 1 seed/);
  expect((await cli.run("crawl")).stderr).toContain("robots.txt forbids");
});

test("an export to a folder counts pages, and invites nobody to open an empty one", async () => {
  const site = await startSite({ "/": article("home") });
  const cli = new Cli();
  await cli.crawl(site.url());
  const told = async (...args: string[]): Promise<string> => (await cli.run("export", args)).stderr;
  expect(await told("--format", "markdown", "-o", "m")).toBe("The folder m now has 1 page as Markdown.\n");
  expect(await told("--format", "site", "-o", "c", "--include", "/none")).toBe("There are no pages to export to c.\n");
});

test("why shows only the ends of a long chain, and its JSON all of it", async () => {
  const site = await startSite({ "*": ({ url = "" }) => article(url, links(`/${Number(url.slice(1)) + 1}`)) });
  const cli = new Cli();
  await cli.crawl(site.url("/0"), "--max-depth", 12, "--no-trap-guard");
  const chain = (await cli.ok("why", site.url("/12"))).split("Found by")[1] ?? "";
  expect(chain.replaceAll(site.origin, "").replace(/\s+/g, " ").trim()).toBe(
    "/0 -> /1 -> /2 -> (6 more pages; --json lists them all) -> /9 -> /10 -> /11 ->",
  );
  expect((await cli.json<{ path: string[] }>("why", site.url("/12"))).path).toHaveLength(13);
});
