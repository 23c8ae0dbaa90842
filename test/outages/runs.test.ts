import Sqlite from "better-sqlite3";
import { describe, expect, test, vi } from "vitest";
import { select, withSql } from "../store/sqlite/support.js";
import { DAY, HOUR, MINUTE, paths, startCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { startSite } from "../support/site.js";
import {
  type Fault,
  HOME,
  MAINTENANCE,
  MILL,
  NO_HOST,
  outagesOf,
  pages,
  quiet,
  REFUSED,
  SEEDS,
  status,
  watched,
  whole,
  YARD,
} from "./support.js";

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
const stored = (db: string) => select(db, "SELECT url_id FROM outage");

test("a real site that refuses connections is down, with no other to go by", async () => {
  const site = await startSite({ "/": article("home") });
  const crawler = await startCrawler({ seeds: [site.url()], retries: 0 });
  const night = async () => {
    crawler.clock.skip(DAY + MINUTE);
    return (await crawler.crawl()).stoppedBy;
  };
  await crawler.crawl();
  await site.stop();
  expect([await night(), await night(), await night()]).toEqual(["offline", "offline", "offline"]);
  await site.start();
  await night();
  const error = "connect: connection refused (ECONNREFUSED)";
  expect(await outagesOf(crawler)).toMatchObject(["down", "up"].map((kind) => ({ kind, url: site.url(), error })));
  expect(stored(crawler.db)).toEqual([]);
});

test.each(["removed", "forgotten"])("a seed that is %s while it is down is never up", async (how) => {
  const { crawler, nights } = await watched(SEEDS);
  await nights(3, whole(REFUSED));
  expect(stored(crawler.db)).toHaveLength(1);
  await (how === "removed" ? crawler.seeds.remove([HOME]) : crawler.forget("mill.test"));
  expect(await nights(2)).toEqual(quiet(2));
  expect(stored(crawler.db)).toEqual([]);
});

test("a site stays down when the seed that it was told under is removed", async () => {
  const { crawler, nights } = await watched([...paths(3).map((path) => MILL + path), `${YARD}/`]);
  await nights(3, whole(REFUSED));
  await crawler.seeds.remove([`${MILL}/p0`]);
  expect(await nights(3, whole(REFUSED))).toEqual(quiet(3));
  expect(await nights(1)).toEqual([`up site network ${MILL}/p1`]);
});

test("a good seed that is added beside a mistyped one is no return", async () => {
  const { crawler, nights } = await watched([`${MILL}/prodcts`, `${YARD}/`], {}, pages(status(404), "/prodcts"));
  expect(await nights(2)).toEqual(["", `down site http ${MILL}/prodcts`]);
  await crawler.seeds.add([`${MILL}/products`]);
  expect(await nights(4)).toEqual(quiet(4));
});

test("failures that were stored with no outage, as by an earlier release, count for nothing", async () => {
  const { crawler, nights } = await watched(SEEDS, { downAfter: "30d" });
  await nights(4, whole(REFUSED));
  withSql(crawler.db, (db) => db.exec("DELETE FROM outage"));
  const told: number[] = [];
  for (let night = 0; night < 3; night++) {
    crawler.clock.skip(DAY + MINUTE);
    await crawler.crawl({ downAfter: "2d" });
    told.push((await outagesOf(crawler)).length);
  }
  expect(told).toEqual([0, 0, 1]);
});

test("a good night that was killed before its end still breaks the row of failures", async () => {
  const { crawler, nights } = await watched(SEEDS, { maxDepth: 0 });
  await nights(2, pages(status(403)));
  const [row] = withSql(crawler.db, (db) => db.prepare("SELECT * FROM outage").raw().all());
  await nights(1);
  withSql(crawler.db, (db) => db.prepare("INSERT INTO outage VALUES (?, ?, ?, ?, ?)").run(row));
  expect(await nights(3, pages(status(403)))).toEqual(["", "", `down site http ${HOME}`]);
});

test("a watch tells of a site that has no visits, and of its return", async () => {
  const { sites, crawler } = await watched([HOME], { recrawlAfter: "1h", speed: 50 });
  const hasTold = (count: number) => until(async () => expect(await outagesOf(crawler)).toHaveLength(count));
  const stop = new AbortController();
  sites.faults = [whole(REFUSED)];
  crawler.clock.skip(2 * HOUR);
  const watching = crawler.crawl({ watch: true, signal: stop.signal });
  await until(() => expect(stored(crawler.db)).toHaveLength(1));
  expect(await outagesOf(crawler)).toEqual([]);
  crawler.clock.skip(2 * DAY);
  await hasTold(1);
  sites.faults = [];
  await hasTold(2);
  stop.abort();
  expect((await watching).notes).toEqual([expect.stringMatching(/^newly down/), expect.stringMatching(/^up again/)]);
});

test("a watch that is offline for days tells of no site", async () => {
  const { sites, crawler } = await watched(SEEDS, { recrawlAfter: "1m", speed: 50 });
  const stop = new AbortController();
  let [visits, misses] = [0, 0];
  const watching = crawler.crawl({ watch: true, signal: stop.signal, onVisit: () => visits++ });
  await until(() => expect(visits).toBeGreaterThan(9));
  sites.faults = [() => (misses++, NO_HOST)];
  for (let day = 0; day < 4; day++) {
    misses = 0;
    await until(() => expect(misses).toBeGreaterThan(5));
    crawler.clock.skip(DAY);
  }
  [sites.faults, visits] = [[], 0];
  await until(() => expect(visits).toBeGreaterThan(9));
  stop.abort();
  await watching;
  expect(await outagesOf(crawler)).toEqual([]);
});

test("a look at the outages scans no table that grows with the crawl, and a healthy crawl makes one read", async () => {
  const { crawler, sites } = await watched([...SEEDS, `${MILL}/rye`]);
  const statementsOf = async (...faults: Fault[]): Promise<string[]> => {
    const prepare = vi.spyOn(Sqlite.prototype, "prepare");
    const fresh = await crawler.another({ fetcher: sites });
    sites.faults = faults;
    for (let night = 0; night < 4; night++) {
      crawler.clock.skip(DAY + MINUTE);
      await fresh.crawl();
    }
    const statements = prepare.mock.calls.map(([text]) => text);
    prepare.mockRestore();
    return statements;
  };
  expect((await statementsOf()).filter((text) => /\boutage\b/.test(text))).toEqual([expect.stringMatching(/^SELECT/)]);
  const statements = (await statementsOf(pages(MAINTENANCE))).filter((text) =>
    /outage|standing|"seedId"|"originFailed"/.test(text),
  );
  const steps = withSql(crawler.db, (db) =>
    statements.flatMap((text) =>
      db
        .prepare<number[], { detail: string }>(`EXPLAIN QUERY PLAN ${text}`)
        .all(...Array.from(text.matchAll(/\?/g), () => 1)),
    ),
  );
  expect(statements.length).toBeGreaterThan(9);
  expect(
    steps.filter(({ detail }) => /^SCAN (?:url|u|crawled|c|seed|s|t|change|x|outage)\b|AUTOMATIC/.test(detail)),
  ).toEqual([]);
});

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();

  test("a placeholder that outlasts its acceptance is told once, and so is its end", async () => {
    const { nights } = await watched(SEEDS, { db: server().newUrl(), speed: 1 });
    expect(await nights(5, pages(MAINTENANCE))).toEqual(["", "", `down site placeholder ${HOME}`, "", ""]);
    expect(await nights(1)).toEqual([`up site placeholder ${HOME}`]);
  });

  test("two workers tell once between them", async () => {
    const { sites, crawler } = await watched(SEEDS, { db: server().newUrl(), speed: 1 });
    const other = await crawler.another({ fetcher: sites, delay: 0, retries: 0 });
    const told: number[] = [];
    for (const isDown of [true, true, true, true, false, false]) {
      sites.faults = isDown ? [whole(REFUSED)] : [];
      crawler.clock.skip(DAY + MINUTE);
      await Promise.all([crawler.crawl(), other.crawl()]);
      told.push((await outagesOf(crawler)).length);
    }
    expect(told).toEqual([0, 0, 1, 1, 2, 2]);
  });
});
