import Sqlite from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { A, B, type Bench, DAY, found, NOW, timetable, visit } from "../contract/bench.js";
import { bench, tempPath, withSql } from "./support.js";

/** Tables that grow with the crawl. A plan names a table by its alias, if it has one. */
const LARGE = "url|u|parent|queue|q|crawled|c|version|v|body|link|seed|s|listing|l|change";

/** All that a run does over and over, or at its start. */
async function crawlAWhile(t: Bench): Promise<void> {
  const { frontier, sweep, pages, seeds } = t.store;
  await t.seed(["/", `${B}/`]);
  await t.seed(["/"]);
  await seeds.roots(["a.test"], false);
  await sweep.rank((await sweep.unranked(9)).map(({ originId }) => ({ originId, priority: 0, level: 0 })));
  await t.lease();
  const { id, originId } = await t.claimOf("/");
  await frontier.state(originId, "a.test");
  const links = [
    found("/deep", 9, { skip: "too-deep" }),
    found("/odd", 4, { doubtful: true }),
    found("/cut", 4, { doubtful: true }),
  ];
  const committed = await t.commit({
    found: links,
    visits: [{ ...visit(await t.claimOf("/"), NOW, "Home"), links: links.map(({ url }) => url) }],
    sitemaps: [{ url: `${A}/feed`, source: "feed", owner: A, nesting: 0, foundOn: id }],
    seedTargets: [{ seedId: id, url: `${A}/odd` }],
  });
  await t.crawl("/page");
  await t.crawl("/page", NOW + DAY, "Again", { version: 1 });
  await t.commit({
    found: [found("/deep"), found("/odd"), found("/page")],
    cuts: committed.found.slice(2).map((known) => known.id),
    relaxed: [{ id, depth: 0 }],
    laps: [{ url: `${A}/page`, laps: 1, rule: "forced" }],
  });
  await t.queue({ order: "dfs" });
  await frontier.lowered(9);
  await frontier.redirects([`${A}/`]);
  await frontier.backlog(originId, timetable(NOW + DAY), 99);
  await sweep.blocked(originId, 0, 9);
  await t.swept();
  await t.crawl(`${B}/`);
  await t.release(B, NOW);
  await frontier.nextWorkAt(t.runId);
  await frontier.closeBaselines();
  await pages.counts();
  await pages.due(timetable(NOW + DAY));
  await pages.page(`${A}/`);
  await pages.pages({ afterId: 0, limit: 9, bodies: true });
}

/** The plan of each statement that the store prepares meanwhile. */
async function plans(): Promise<{ statement: string; plan: string }[]> {
  const path = tempPath();
  const t = await bench(path);
  const prepare = vi.spyOn(Sqlite.prototype, "prepare");
  await crawlAWhile(t);
  const statements = prepare.mock.calls.map(([text]) => text);
  prepare.mockRestore();
  return withSql(path, (db) =>
    statements.map((statement) => {
      const params = Array.from(statement.matchAll(/\?/g), () => 1);
      const steps = db.prepare<number[], { detail: string }>(`EXPLAIN QUERY PLAN ${statement}`).all(...params);
      return { statement, plan: steps.map(({ detail }) => detail).join("\n") };
    }),
  );
}

test("no statement of a crawl scans a table that grows with it", async () => {
  const all = await plans();
  expect(all.length).toBeGreaterThan(60);
  const scan = new RegExp(`^SCAN (${LARGE})\\b|AUTOMATIC`, "m");
  expect(all.filter(({ plan }) => scan.test(plan))).toEqual([]);
});

test("a statement that takes the first few rows reads them in order from an index", async () => {
  // The list of origins is for reports, and an origin has few families.
  const limited = (await plans()).filter(
    ({ statement }) => /LIMIT/.test(statement) && !/FROM family|o\.seeds \+/.test(statement),
  );
  expect(limited.length).toBeGreaterThan(10);
  expect(limited.filter(({ plan }) => plan.includes("TEMP B-TREE"))).toEqual([]);
});

test.each([
  ["queued pages", /q\.place BETWEEN/, "queue_next (origin_id=? AND place>? AND place<?)"],
  ["stale pages", /c\.url_id AS id, c\.rule FROM/, "crawled_due (origin_id=? AND rule=? AND run_at<?)"],
  ["sitemaps", /'sitemap' AS role/, "listing_due (origin_id=? AND source=? AND read_at<?)"],
  ["origins to lease", /o\.rest_until <= /, "origin_work"],
  ["blocked URLs", /u\.origin_id = \? AND u\.skip IN/, "url_blocked"],
  ["an origin's next work", /FROM robots WHERE origin_id = \?\s+AND EXISTS/, "url_blocked"],
])("the search for %s uses its index", async (_name, text, index) => {
  const found = (await plans()).filter(({ statement }) => text.test(statement));
  expect(found.map(({ plan }) => plan)).toEqual([expect.stringContaining(index)]);
});
