import { afterAll, expect, test } from "vitest";
import { crawlSite, HOW, IN_FULL, inManners } from "./crawl-site.js";
import { ARCHIVES, CALENDARS } from "./dated-sites.js";

test.each(inManners(ARCHIVES))(`loses no day of $name (${HOW})`, async ({ site: [pages, site], ...manner }) => {
  const { fetched, cut } = await crawlSite(site, manner, 2 * pages);
  expect(cut.slice(0, 3)).toEqual([]);
  expect(fetched).toHaveLength(pages);
});

const requests: Record<string, number[]> = {};
if (IN_FULL) afterAll(() => console.table(requests));

test.each(inManners(CALENDARS))(`ends on $name (${HOW})`, async ({ name, site, ...manner }) => {
  const { fetched, cut } = await crawlSite(site(), manner, 1000);
  (requests[name] ??= []).push(fetched.length);
  expect(fetched.length).toBeLessThan(450);
  expect(cut.length).toBeGreaterThan(0);
});
