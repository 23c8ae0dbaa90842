import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { builtFile } from "../../../src/built.js";
import { LinkNumbers, LinkTable } from "../../../src/crawl/extract/link-table.js";
import { ExtractPool } from "../../../src/crawl/extract/pool.js";
import { type ExtractJob, extractHtml } from "../../../src/crawl/extract/extract.js";
import { links, paths, startCrawler } from "../../support/crawl.js";
import { all, article } from "../../support/history.js";
import { Web } from "../../support/web.js";

vi.mock("../../../src/built.js", { spy: true });

const jobs = paths(50).map(
  (path, n): ExtractJob => ({
    url: `https://a.test${path}`,
    headers: {},
    html: Buffer.from(article(path, links(...paths(n)))),
    agent: "crawlite",
    knownDigest: null,
    wantsMarks: n % 2 === 0,
    wantsAssets: false,
    extraction: null,
    store: "html",
    requireSelector: null,
  }),
);

test.for([false, true])("a worker extracts as the main thread does, also if it dies meanwhile: %s", async (dies) => {
  const warn = vi.fn();
  const pool = new ExtractPool(1, warn);
  onTestFinished(() => pool.close());
  pool.startEarly();
  const results = jobs.map((job) => pool.read(job));
  expect(results[0]).toBeInstanceOf(Promise);
  if (dies) await pool.close();
  expect(await Promise.all(results.map(async (result) => result))).toEqual(jobs.map(extractHtml));
  await pool.close();
  expect(warn).not.toHaveBeenCalled();
});

test.for<[string, URL, RegExp]>([
  ["fails", new URL("data:text/javascript,throw new Error('out of luck')"), /out of luck/],
  ["ends", new URL("data:text/javascript,process.exit(7)"), /code 7/],
  ["cannot be made", new URL("about:blank"), /scheme/],
])("a worker that %s is reported once, and its pages are extracted all the same", async ([, script, why]) => {
  vi.mocked(builtFile).mockReturnValueOnce(script);
  const warn = vi.fn();
  const pool = new ExtractPool(2, warn);
  onTestFinished(() => pool.close());
  for (let round = 0; round < 2; round++) {
    pool.startEarly();
    expect(await Promise.all(jobs.map(async (job) => pool.read(job)))).toEqual(jobs.map(extractHtml));
  }
  await pool.close();
  expect(warn.mock.calls).toEqual([[expect.stringMatching(why)]]);
});

test("links keep their meaning when the table of them starts anew", () => {
  const [numbers, table] = [new LinkNumbers(), new LinkTable()];
  const restarts = Array.from({ length: 12 }, (_, n) => {
    const urls = ["nav", String(n).repeat(1_000_000)];
    const { links, news } = numbers.number([urls]);
    table.learn(news);
    expect(table.urlsOf(links[0] ?? []).join() === urls.join()).toBe(true);
    return news.startsAnew;
  });
  expect(restarts).toContain(true);
});

test("pages that were stored one by one are packed together later, and stay whole", async () => {
  const furniture = `<nav>${paths(3000).join(" ")}</nav>`;
  const fetcher = new Web(({ pathname }) => article(pathname, furniture + links(...paths(30))));
  const crawler = await startCrawler({
    fetcher,
    seeds: ["https://a.test/"],
    delay: "400ms",
    speed: 20,
    trapGuard: false,
  });
  await crawler.crawl();
  const db = new Sqlite(crawler.db);
  expect(
    db.prepare("SELECT max(n) FROM (SELECT count(*) AS n FROM body GROUP BY pack_id)").pluck().get(),
  ).toBeGreaterThan(10);
  db.close();
  expect(await crawler.verify()).toEqual([]);
  for (const { url, html } of await all(crawler.pages({ columns: ["html"] })))
    expect(html).toContain(article(new URL(url).pathname));
});
