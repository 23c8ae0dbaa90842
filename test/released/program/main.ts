// Run in an empty folder. Prints "all used", or throws.
import { writeFileSync } from "node:fs";
import * as api from "crawlite";
import { useContent, useCrawl, useHistory, useOverview, useSettings, useUpkeep } from "./crawler.js";
import { useBuiltInFetcher, useOwnFetcherAndClock } from "./fetcher.js";
import { useConstants, useErrors, useOutputHelpers, useTextHelpers } from "./helpers.js";
import { serveSite } from "./site.js";

const site = await serveSite();
writeFileSync("seed.txt", `${site.origin}/\nftp://a.bad.line/\n`);
const crawler = await api.openCrawler({
  db: "crawl.db",
  seeds: "seed.txt",
  delay: 0,
  minFree: 0,
  extract: "heading=h1",
});
await useCrawl(crawler, site.edit);
await useContent(crawler, site.origin);
await useHistory(crawler, site.origin);
await useOverview(crawler, site.origin);
await useSettings(crawler);
await useUpkeep(crawler, site.origin);
await crawler.close();
await useBuiltInFetcher(site.origin);
await useOwnFetcherAndClock();
site.close();

useConstants();
useErrors();
useTextHelpers();
await useOutputHelpers();
