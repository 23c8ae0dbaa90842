import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, onTestFinished, vi } from "vitest";
import { CrawlerHandle } from "../../src/api/crawler-handle.js";
import { checkOptions, type SettingOptions } from "../../src/config/options.js";
import type { ChangeOptions, Fetcher } from "../../src/index.js";
import { Rules } from "../../src/rules.js";
import { resolveSettings } from "../../src/config/resolve.js";
import { locate } from "../../src/store/open.js";
import type { Store } from "../../src/store/store.js";
import { startCrawler, type TestCrawler, type TestOptions } from "../support/crawl.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { Web } from "../support/web.js";

/** Another worker on a crawler's database, with its store laid open. By default, every page is a dead end. */
export async function workerOn(
  { db, cwd, clock }: TestCrawler,
  fetcher: Fetcher = new Web(() => "page"),
): Promise<{ handle: CrawlerHandle; store: Store }> {
  const given = checkOptions({ delay: 0, minFree: 0 });
  const handle = new CrawlerHandle(locate(db, cwd), given, cwd, clock, fetcher);
  onTestFinished(() => handle.close());
  return { handle, store: await handle.store() };
}

export function rulesOf(store: Store, options: SettingOptions): Rules {
  const { settings } = resolveSettings({ given: checkOptions(options), remembered: "{}", purpose: "read" });
  return new Rules(store, settings);
}

/** Lets `other` happen just before the next call of a method. */
export function before<Name extends string>(
  owner: Record<NoInfer<Name>, (...args: never[]) => Promise<unknown>>,
  name: Name,
  other: () => Promise<unknown>,
): void {
  const methods: Record<string, (...args: never[]) => Promise<unknown>> = owner;
  const spy = vi.spyOn(methods, name as string).mockImplementation(async (...args) => {
    spy.mockRestore();
    await other();
    return owner[name](...args);
  });
}

/** Declares the same tests for each store. `start` gives a crawler on a new database, which may reach unseeded test sites. */
export function onEachStore(tests: (start: (options?: TestOptions) => Promise<TestCrawler>) => void): void {
  describe("SQLite", () => tests((options) => startCrawler({ allowPrivate: true, ...options })));
  describe.skipIf(noPostgres)("PostgreSQL", () => {
    const server = sharedServer();
    tests(async (options) => {
      const crawler = await startCrawler({ allowPrivate: true, ...options, db: server().newUrl() });
      // The search index goes with the test's folder.
      vi.stubEnv("XDG_CACHE_HOME", crawler.cwd);
      onTestFinished(() => void vi.unstubAllEnvs());
      return crawler;
    });
  });
}

export async function all<Row>(rows: AsyncIterable<Row>): Promise<Row[]> {
  const list: Row[] = [];
  for await (const row of rows) list.push(row);
  return list;
}

/** Changes as `gone /path`, sorted. */
export async function changeLines(crawler: TestCrawler, options: ChangeOptions = {}): Promise<string[]> {
  return (await all(crawler.changes(options)))
    .map(({ kind, url }) => `${kind} ${url.replace(/^.*?\/\/[^/]+/, "")}`)
    .sort();
}

/** Brings a mirror up to date, and gives the number of its files. */
export async function mirrored(crawler: TestCrawler): Promise<number> {
  await crawler.export({ format: "markdown", output: "mirror", allPages: true });
  return readdirSync(join(crawler.cwd, "mirror"), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".md"),
  ).length;
}
