import { expect, test } from "vitest";
import { DAY, links, startCrawler } from "../../support/crawl.js";
import { startSite } from "../../support/site.js";

async function startTrappedCrawl() {
  const site = await startSite({
    "/": links("/calendar?day=1", "/about"),
    "/about": "<p>About us</p>",
    "/calendar": ({ url = "" }) => `<p>No events.</p><a href="?day=${Number(url.split("=")[1]) + 1}">Next</a>`,
  });
  return { site, crawler: await startCrawler({ seeds: [site.url()] }) };
}

test("a trap is cut off, the summary says so, and a recrawl goes no deeper", async () => {
  const { crawler } = await startTrappedCrawl();
  const first = await crawler.crawl();
  expect(first).toMatchObject({ stoppedBy: "done", trapped: 1, notes: [expect.stringContaining("--no-trap-guard")] });
  crawler.clock.skip(DAY);
  expect(await crawler.crawl()).toMatchObject({ added: 0, unchanged: first.added });
});

test("a crawl in many short runs ends where an unbroken one does", async () => {
  const { visited } = await (await startTrappedCrawl()).crawler.crawl();
  const { site, crawler } = await startTrappedCrawl();
  for (let runs = 0; runs < visited / 10 + 3; runs++) await crawler.crawl({ maxPages: 10 });
  expect(site.pageRequests).toHaveLength(visited);
});

test("requeue gives what was cut off another chance, and the crawl still ends", async () => {
  const { crawler } = await startTrappedCrawl();
  await crawler.crawl();
  await crawler.requeue({ pattern: "/calendar" });
  const again = await crawler.crawl();
  expect(again).toMatchObject({ stoppedBy: "done", trapped: 1 });
  expect(again.added).toBeGreaterThan(0);
});

test("--no-trap-guard carries on from the cut", async () => {
  const { crawler } = await startTrappedCrawl();
  const maxPages = (await crawler.crawl()).visited + 20;
  const summary = await crawler.crawl({ trapGuard: false, maxPages });
  expect(summary).toMatchObject({ stoppedBy: "max-pages", added: maxPages, trapped: 0 });
});

test.each([{ maxPages: 1 }, { maxPagesPerHost: 1 }])("an endless path is cut in runs of %o too", async (budget) => {
  const site = await startSite({ "*": `<p>Nothing here.</p>${links("more/")}` });
  const crawler = await startCrawler({ seeds: [site.url("/a/b/")] });
  let runs = 1;
  while (runs < 150 && (await crawler.crawl(budget)).trapped === 0) runs++;
  expect(runs).toBeLessThan(110);
});
