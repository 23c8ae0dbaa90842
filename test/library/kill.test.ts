import { mkdirSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openCrawler } from "../../src/index.js";
import { Cli, ROOT } from "../support/cli.js";
import { links } from "../support/crawl.js";
import { all } from "../support/history.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { type Route, startSite } from "../support/site.js";
import { json } from "./support.js";

const PAGES = 240;
const KILLS = fc.sample(fc.record({ requests: fc.integer({ min: 35, max: 55 }), ms: fc.nat(20) }), {
  seed: 11,
  numRuns: 3,
});

const PROGRAM = `
  import { openCrawler } from "crawlite";
  const [db, seed] = process.argv.slice(2);
  const number = (url) => Number(/\\d+$/.exec(url)[0]);
  const crawler = await openCrawler({ db, seeds: [seed], delay: 0, minFree: 0, perHost: 2, trapGuard: false });
  await crawler.crawl({
    follow: async (url, from) => !url.includes("/never/") && (number(url) + number(from)) % 5 !== 0,
    onPage({ url, body, enqueue }) {
      enqueue(body.match(/(?<=hidden )\\d+/g));
      return { fields: { number: number(url), length: body.length } };
    },
  });
  await crawler.close();`;

/** Half of a tree can be reached only through `enqueue`, and cross links are refused on one page and accepted on another. */
function pageAt(n: number): Route {
  const [linked, hidden] = [n * 2 + 1, n * 2 + 2].map((target) => target % PAGES);
  if (n % 7 === 6) return json({ more: `hidden ${linked} hidden ${hidden}` });
  return `<title>Page ${n}</title><!-- hidden ${hidden} -->${links(`/${linked}`, `/${(n * 37 + 11) % PAGES}`, `/never/${n}`)}`;
}

async function stateOf(cli: Cli, db: string) {
  const crawler = await openCrawler({ cwd: cli.folder, db });
  const records = await all(crawler.pages({ columns: ["links"] }));
  const skipped = await all(crawler.report("skipped"));
  await crawler.close();
  return {
    pages: Object.fromEntries(records.map(({ url, depth, fields, links }) => [url, { url, depth, fields, links }])),
    skipped: skipped.map(({ url, reason }) => `${url},${reason}`).sort(),
  };
}

async function comparesEqual(newDb: (name: string) => string, kills = KILLS): Promise<void> {
  let onRequest = (): void => undefined;
  const site = await startSite({
    "*": ({ url = "" }) => {
      onRequest();
      return pageAt(Number(url.slice(1)));
    },
  });
  site.latencyMs = 15;
  const cli = new Cli();
  mkdirSync(cli.path("node_modules"));
  symlinkSync(ROOT, cli.path("node_modules/crawlite"), "junction");
  cli.write("main.mjs", PROGRAM);
  const start = (db: string) => cli.spawn(process.execPath, "main.mjs", db, site.url("/0"));
  const [unbroken, killed] = [newDb("unbroken.db"), newDb("killed.db")];
  expect(await start(unbroken).ended).toMatchObject({ code: 0, stderr: "" });

  for (const { requests, ms } of kills) {
    const { child, ended } = start(killed);
    let seen = 0;
    onRequest = () => {
      if (++seen === requests) void sleep(ms).then(() => child.kill("SIGKILL"));
    };
    expect(await ended).toMatchObject({ signal: "SIGKILL" });
  }
  const expected = await stateOf(cli, unbroken);
  const halfway = Object.values((await stateOf(cli, killed)).pages);
  expect(halfway.length).toBeGreaterThan(0);
  for (const { url, fields } of halfway) expect(fields).toEqual(expected.pages[url]?.fields);

  expect(await start(killed).ended).toMatchObject({ code: 0 });
  expect(Object.keys(expected.pages).length).toBeGreaterThan(PAGES / 2);
  expect(expected.pages[site.url("/2")]?.fields).toMatchObject({ number: 2 });
  expect(expected.skipped).toContain(`${site.url("/never/0")},refused`);
  expect(await stateOf(cli, killed)).toEqual(expected);

  // The command has no hooks, and undoes nothing that they did.
  await cli.crawl("--db", killed, "--recrawl-after", 0, "--scope", "domain", "--per-host", 8);
  expect(await stateOf(cli, killed)).toEqual(expected);
  expect(site.pageRequests.filter((path) => path.startsWith("/never/"))).toEqual([]);
  expect(await cli.ok("changes", "--db", killed, "--kind", "changed", "--format", "jsonl")).toBe("");
  await cli.ok("verify", "--db", killed);
}

const TITLE = "a steered crawl that is killed again and again ends as an unbroken one does";

test(TITLE, () => comparesEqual((name) => name), 120_000);

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();
  // Only one kill, since the next worker waits for the lease to lapse.
  test(TITLE, () => comparesEqual(() => server().newUrl(), [{ requests: 100, ms: 5 }]), 120_000);
});
