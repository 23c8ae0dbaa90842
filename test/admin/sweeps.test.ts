import { expect, test, vi } from "vitest";
import { basisOf } from "../../src/admin/applied.js";
import { applyRules } from "../../src/admin/rescope.js";
import type { SettingOptions } from "../../src/config/options.js";
import { SWEEPS } from "../../src/config/table.js";
import { Project } from "../config/support.js";
import { links, startCrawler } from "../support/crawl.js";
import { Web } from "../support/web.js";
import { before, rulesOf, workerOn } from "./support.js";

test.each<[SettingOptions, string, SettingOptions?]>([
  [{ scope: "any" }, "ranks places"],
  [{ priority: "a.org=1" }, "ranks"],
  [{ include: "/a" }, "places"],
  [{ exclude: "/a" }, "places"],
  [{ maxDepth: 3 }, "places"],
  [{ maxDepth: 0 }, "places times"],
  [{ trapGuard: false }, "places"],
  [{ allowPrivate: true }, "places"],
  [{ ignoreRobots: true }, "places"],
  [{ userAgent: "other/1" }, "places"],
  [{ userAgent: "other/1" }, "", { ignoreRobots: true }],
  [{ userAgent: "crawlite/99" }, ""],
  [{ recrawlAfter: "1h" }, "times"],
  [{ recrawlAfter: "/a=1h" }, "places times"],
  [{ recrawlAfter: "/a=1h" }, "times", { recrawlAfter: "/a=2h" }],
  [{ adaptive: true }, "places times"],
  [{ minInterval: "2h", maxInterval: "9d", maxPages: 5 }, ""],
  [{ minInterval: "2h" }, "times", { adaptive: true }],
  [{ maxInterval: "9d" }, "times", { adaptive: true }],
  [{ maxPages: 5 }, "times", { adaptive: true }],
  [{ sitemaps: false }, "times"],
  [{ feeds: false }, "places times"],
  [{ watch: true }, "times"],
  [{ checkExternal: true }, "places times"],
  [{ checkAssets: true }, "places times"],
  [{ assets: true }, "places times"],
  [{ download: "/*.pdf$" }, "places times"],
  [{ pdf: true }, "places"],
  [{ store: "none" }, "places"],
  [{ ignoreNofollow: true }, "places"],
  [{ treatAsContent: "/a" }, "places"],
  [{ header: "X-Key: b" }, "places"],
  [{ delay: "9s", order: "dfs", retries: 9, header: "Accept-Language: de" }, ""],
])("%j needs the sweeps %j", (change, sweeps, base = {}) => {
  const [was, is] = [base, { ...base, ...change }].map((options) => new Project().crawl(options).settings);
  expect(SWEEPS.filter((sweep) => basisOf(sweep, was) !== basisOf(sweep, is)).join(" ")).toBe(sweeps);
});

test("a database of release 0.1.0 is swept once, and no page is asked for again", async () => {
  const crawler = await startCrawler({ fetcher: new Web(() => links("/x", "/y")) });
  await crawler.crawl({ seeds: ["https://a.test/"], exclude: "/y" });
  const { handle, store } = await workerOn(crawler);
  await store.meta.update("applied", () =>
    JSON.stringify({
      ranks: '[[],"host"]',
      places: '["host",[],["/y"],null,[],"crawlite",false,true,false]',
      times: "[86400000,[],true,true,true,false,false,false,false]",
      owesChecks: false,
    }),
  );
  const mark = vi.spyOn(store.sweep, "mark");
  for (const marks of [SWEEPS, []]) {
    expect(await handle.crawl({})).toMatchObject({ visited: 0, queued: 0 });
    expect(mark.mock.calls.flat()).toEqual(marks);
    mark.mockClear();
  }
});

test("a sweep that is cut off before its marks are made is made the next time", async () => {
  const crawler = await startCrawler({ fetcher: new Web(() => links("/x", "/y")) });
  await crawler.crawl({ seeds: ["https://a.test/"], maxPages: 1 });
  const { store } = await workerOn(crawler);
  const rules = rulesOf(store, { exclude: "/x" });
  before(store.sweep, "mark", () => Promise.reject(new Error("cut off")));
  await expect(applyRules(store, rules)).rejects.toThrow("cut off");
  await applyRules(store, rules);
  expect(await crawler.status()).toMatchObject({ queued: 1 });
});
