import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { applyRules, rankOrigins } from "../../src/admin/rescope.js";
import { links, startCrawler, type TestCrawler } from "../support/crawl.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { Web } from "../support/web.js";
import { before, rulesOf, workerOn } from "./support.js";

const [A, B, C] = ["https://a.test/", "https://b.test/", "https://c.test/"];

async function seedsOf(crawler: TestCrawler): Promise<string[]> {
  const urls: string[] = [];
  for await (const { url } of crawler.seeds.list()) urls.push(url);
  return urls.sort();
}

/** A crawl of A that has /x and /y queued, a second worker on it, and someone who edits it. */
async function crawlAt(db: string | undefined) {
  const crawler = await startCrawler({ ...(db && { db }), fetcher: new Web(() => links("/x", "/y")) });
  await crawler.crawl({ seeds: crawler.write("list.txt", A), maxPages: 1 });
  const editor = await crawler.another();
  return { editor, queued: async () => (await editor.status()).queued, ...(await workerOn(crawler)) };
}

function onEitherStore(newDb: () => string | undefined): void {
  test("a setting that is set while a run waits for its lock holds, beside the run's own flags", async () => {
    const { editor, handle, store } = await crawlAt(newDb());
    before(store.runs, "lock", () => editor.config.set("exclude", "/x"));
    expect(await handle.crawl({ retries: 7 })).toMatchObject({ visited: 1 });
    const remembered = (await editor.config.list()).filter(({ source }) => source === "remembered");
    expect(Object.fromEntries(remembered.map(({ key, value }) => [key, value]))).toMatchObject({
      exclude: "/x",
      retries: "7",
    });
  });

  test("a setting that is set while a run starts up applies to that run", async () => {
    const { editor, handle, store } = await crawlAt(newDb());
    before(store.runs, "begin", () => editor.config.set("exclude", "/x"));
    expect(await handle.crawl({})).toMatchObject({ visited: 1, queued: 0 });
  });

  test("a seed that is removed while the list is followed stays removed", async () => {
    const { editor, handle, store } = await crawlAt(newDb());
    editor.write("list.txt", `${A}\n${B}`);
    before(store.seeds, "add", () => editor.seeds.remove([A]));
    await handle.crawl({});
    expect(await seedsOf(editor)).toEqual([B]);
    editor.write("list.txt", `${A}\n${B}\n${C}`);
    await handle.crawl({});
    expect(await seedsOf(editor)).toEqual([B, C]);
  });

  test("a seed that is removed and added again meanwhile stays added", async () => {
    const { editor, handle, store } = await crawlAt(newDb());
    editor.write("list.txt", `${A}\n${B}`);
    before(store.seeds, "add", () => editor.seeds.remove([A]).then(() => editor.seeds.add([A])));
    await handle.crawl({});
    expect(await seedsOf(editor)).toEqual([A, B]);
  });

  test("of two edits at once, the later is in force", async () => {
    const { editor, handle, store, queued } = await crawlAt(newDb());
    before(store.runs, "isRunning", () => editor.config.set("exclude", "/x"));
    await handle.edit(async () => undefined);
    expect(await queued()).toBe(1);
  });

  test("a slow sweep does not hide that a later one has been made", async () => {
    const { editor, store, queued } = await crawlAt(newDb());
    const other = (await workerOn(editor)).store;
    before(store.sweep, "step", () => applyRules(other, rulesOf(other, { exclude: "/x" })));
    await applyRules(store, rulesOf(store, { checkExternal: true }));
    await applyRules(store, rulesOf(store, { checkExternal: true }));
    expect(await queued()).toBe(2);
  });

  test("nor does one that had other things to mark", async () => {
    const { editor, store, queued } = await crawlAt(newDb());
    const other = (await workerOn(editor)).store;
    before(store.sweep, "mark", () => applyRules(other, rulesOf(other, { exclude: "/x" })));
    await applyRules(store, rulesOf(store, { feeds: false }));
    await applyRules(store, rulesOf(store, { feeds: false }));
    expect(await queued()).toBe(2);
  });

  test("a worker with old settings leaves the marks of new ones alone", async () => {
    const { editor, store, queued } = await crawlAt(newDb());
    const other = (await workerOn(editor)).store;
    before(store.sweep, "step", () => applyRules(other, rulesOf(other, { exclude: "/x" }), () => true));
    await applyRules(store, rulesOf(store, {}));
    await applyRules(other, rulesOf(other, { exclude: "/x" }));
    expect(await queued()).toBe(1);
  });

  test("origins that a worker ranks by old priorities are ranked again", async () => {
    const { editor, store } = await crawlAt(newDb());
    const other = (await workerOn(editor)).store;
    const raised = rulesOf(other, { priority: "a.test=5" });
    before(other.sweep, "unranked", () => rankOrigins(store, rulesOf(store, {})));
    await applyRules(other, raised);
    await applyRules(other, raised);
    expect(await store.pages.origins(9)).toMatchObject([{ priority: 5 }]);
  });
}

describe("on SQLite", () => onEitherStore(() => undefined));

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();
  onEitherStore(() => server().newUrl());

  test("workers that start together each have their flags remembered", async () => {
    const { editor, handle, store } = await crawlAt(server().newUrl());
    const other = await workerOn(editor);
    before(store.runs, "lock", () => other.handle.crawl({ exclude: "/x", maxPages: 0 }));
    await handle.crawl({ exclude: "/y" });
    const rows = (await editor.config.list()).filter(({ key }) => key === "exclude");
    expect(rows.map(({ value }) => value)).toEqual(["/x", "/y"]);
  });

  test("workers that follow two versions of a list do not retire each other's seeds", async () => {
    const { editor, handle, store } = await crawlAt(server().newUrl());
    const other = await workerOn(editor);
    editor.write("list.txt", `${A}\n${B}`);
    let second: Promise<unknown> | undefined;
    before(store.seeds, "retire", () => {
      editor.write("list.txt", `${A}\n${C}`);
      second = other.handle.crawl({ maxPages: 0 });
      // It is right to wait for the first worker, and so may not end.
      return Promise.race([second, sleep(1000)]);
    });
    await handle.crawl({ maxPages: 0 });
    await second;
    expect(await seedsOf(editor)).toEqual([A, C]);
  });
});
