import { afterAll, expect, test } from "vitest";
import { crawlSite, HOW, IN_FULL, inManners, MANNERS, PLAIN } from "./crawl-site.js";
import { ARCHIVES, CALENDARS, OPEN_ENDED } from "./dated-sites.js";

test.each(inManners(ARCHIVES))(`loses no day of $name (${HOW})`, async ({ site: [pages, site], ...manner }) => {
  const { fetched, cut } = await crawlSite(site, manner, 2 * pages);
  expect(cut.slice(0, 3)).toEqual([]);
  expect(fetched).toHaveLength(pages);
});

test.each(MANNERS)(`keeps an archive whose next day never runs out, and ends (${HOW})`, async (manner) => {
  const { fetched } = await crawlSite(OPEN_ENDED.site, manner, 1500);
  expect(fetched).toContain(OPEN_ENDED.firstDay);
  expect(fetched.length).toBeLessThan(750);
});

test.each(["a count from 0 to 3", "a comic with a name"])("%s is followed in runs of two pages", async (name) => {
  const [, site] = ARCHIVES[name]!;
  expect((await crawlSite(site, { ...PLAIN, runPages: 2 }, 140)).cut).toEqual([]);
});

test.each(["days with a counter", "days with a PDF that is missing"])("%s end in runs of two pages", async (name) => {
  const { fetched } = await crawlSite(CALENDARS[name]!(), { ...PLAIN, runPages: 2 }, 300);
  expect(fetched.length).toBeLessThan(300);
});

const requests: Record<string, number[]> = {};
if (IN_FULL) afterAll(() => console.table(requests));

test.each(inManners(CALENDARS))(`ends on $name (${HOW})`, async ({ name, site, ...manner }) => {
  const { fetched, cut } = await crawlSite(site(), manner, 1000);
  (requests[name] ??= []).push(fetched.length);
  expect(fetched.length).toBeLessThan(750);
  expect(cut.length).toBeGreaterThan(0);
});
