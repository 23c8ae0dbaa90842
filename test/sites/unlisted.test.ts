import { expect, test } from "vitest";
import { DAY, links, startCrawler } from "../support/crawl.js";
import { all, article } from "../support/history.js";
import { startSite } from "../support/site.js";

test("the summary says how many of its changes are not listed, being those of copies", async () => {
  const both = (html: string) => ({ "/oats": html, "/oats?print=1": html });
  const site = await startSite({ "/": article("home", links("/oats", "/oats?print=1")), ...both(article("oats")) });
  const crawler = await startCrawler();
  expect((await crawler.crawl({ seeds: [site.url()] })).notes).toEqual([]);

  site.serve(both(article("oats", "<p>The harvest has been put off until the rain stops.</p>")));
  crawler.clock.skip(2 * DAY);
  const { changed, notes } = await crawler.crawl();
  expect([changed, (await all(crawler.changes({ kind: ["changed"] }))).length]).toEqual([2, 1]);
  expect(notes).toEqual([expect.stringMatching(/^1 of this run's changes is in duplicates.*--all-pages$/)]);
});
