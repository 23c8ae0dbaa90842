import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Cli, FAST } from "../support/cli.js";
import { links, redirect } from "../support/crawl.js";
import { type Route, startSite } from "../support/site.js";

const PAGES = 400;
const KILLS = fc.sample(fc.record({ requests: fc.integer({ min: 1, max: 70 }), ms: fc.nat(20) }), {
  seed: 7,
  numRuns: 6,
});

/** A tree with cross links, so that a page that is lost takes others with it, and depths fall along the way. */
function pageAt(n: number): Route {
  if (n % 23 === 22) return { status: 404 };
  if (n % 17 === 16) return redirect(`/${(n * 2 + 1) % PAGES}`, 301);
  const targets = [n * 2 + 1, n * 2 + 2, (n * 37 + 11) % PAGES].filter((target) => target < PAGES);
  return `<title>Page ${n}</title>${links(...targets.map((target) => `/${target}`))}`;
}

async function pagesOf(cli: Cli): Promise<Record<string, unknown>> {
  const records = await cli.records();
  return Object.fromEntries(
    records.map(({ url, state, title, text, depth, redirectTo }) => [url, { state, title, text, depth, redirectTo }]),
  );
}

test("a crawl that is killed at random moments ends with the pages of an unbroken one", async () => {
  let onRequest = (): void => undefined;
  const site = await startSite({
    "*": ({ url = "" }) => {
      onRequest();
      return pageAt(Number(url.slice(1)));
    },
  });
  site.latencyMs = 8;
  const job = [site.url("/0"), "--no-trap-guard"];
  const [unbroken, killed] = [new Cli(), new Cli()];
  await unbroken.crawl(job, "--per-host", 8);

  for (const { requests, ms } of KILLS) {
    const { child, ended } = killed.start("crawl", FAST, job);
    let seen = 0;
    onRequest = () => {
      if (++seen === requests) void sleep(ms).then(() => child.kill("SIGKILL"));
    };
    expect(await ended).toMatchObject({ signal: "SIGKILL" });
  }
  const last = await killed.crawl("--per-host", 8);
  const expected = await pagesOf(unbroken);
  expect(Object.keys(expected).length).toBeGreaterThan(PAGES / 2);
  expect(last).toMatchObject({ stoppedBy: "done", queued: 0 });
  expect(last.visited).toBeLessThan(Object.keys(expected).length);
  expect(await pagesOf(killed)).toEqual(expected);
  await killed.ok("verify");
});
