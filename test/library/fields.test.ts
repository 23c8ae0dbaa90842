import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { CrawledPage, CrawlerOptions } from "../../src/index.js";
import { startCrawler } from "../support/crawl.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { startSite } from "../support/site.js";
import { all, cached } from "./support.js";

const product = (name: string, price: number, aside = ""): string =>
  `<title>Shop</title><!--${aside}--><main><h1>${name}</h1><p>It costs <b>${price}</b> pounds.</p></main>`;
const priceOf = (page: CrawledPage) => ({ fields: { price: Number(page.document.querySelector("b")?.text) } });

async function shop(options: CrawlerOptions = {}) {
  const site = await startSite({ "/": cached(product("Kettle", 10)) });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0, ...options });
  return { site, crawler, fields: async () => (await crawler.records(site))["/"]?.fields };
}

test("returned fields stand beside extracted ones in records, exports, show and changes", async () => {
  const { site, crawler, fields } = await shop({ extract: ["name=h1"] });
  const own = { price: 10, tags: ["a", "b"], sum: "=1+1", maker: { id: 7 }, isNew: false };
  await crawler.crawl({ onPage: async () => ({ fields: own }) });
  const expected = { name: "Kettle", ...own };
  expect(await fields()).toEqual(expected);
  expect((await crawler.show(site.url())).fields).toEqual(expected);
  expect(await all(crawler.changes({ diff: true, columns: ["fields.price"] }))).toMatchObject([
    { "fields.price": 10, fieldsAfter: expected },
  ]);
  const exported = async (output: string, columns?: string[]): Promise<string> => {
    await crawler.export({ output, columns });
    return readFileSync(join(crawler.cwd, output), "utf8");
  };
  expect(JSON.parse(await exported("a.jsonl"))).toMatchObject({ fields: expected });
  expect(JSON.parse(await exported("a.json", ["fields.price"]))).toEqual([{ "fields.price": 10 }]);
  expect(await exported("a.csv", ["fields"])).toBe(
    `fields.name,fields.price,fields.tags,fields.sum,fields.maker,fields.isNew\nKettle,10,"[""a"",""b""]",'=1+1,"{""id"":7}",false\n`,
  );
  expect(await exported("b.csv")).toContain(",canonical,fields.name,fields.price,");
});

test("the mirror has them, also when only they have changed", async () => {
  const { crawler } = await shop();
  for (const run of [1, 2]) {
    await crawler.crawl({ onPage: () => ({ fields: { run } }) });
    await crawler.export({ format: "markdown", output: "mirror" });
    const folder = join(crawler.cwd, "mirror");
    const [file = ""] = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".md"),
    );
    expect(readFileSync(join(folder, file), "utf8")).toContain(`\nfields: {"run":${run}}\n`);
  }
});

function keepsFields(db: () => string | undefined): void {
  const open = () => shop(db() === undefined ? {} : { db: db() });

  test("they outlive a 304, other bytes, an outage and a run with no hook, and are never a change", async () => {
    const { site, crawler, fields } = await open();
    for (const run of [1, 2]) await crawler.crawl({ onPage: () => ({ fields: { run } }) });
    await crawler.crawl();
    site.serve({ "/": product("Kettle", 10, "other bytes") });
    await crawler.crawl();
    await crawler.crawl({ onPage: () => undefined });
    expect(await fields()).toEqual({ run: 2 });
    site.serve({ "/": { status: 403 } });
    expect(await crawler.crawl({ onPage: () => ({ fields: { run: null } }) })).toMatchObject({ failed: 1 });
    expect(await fields()).toEqual({ run: 2 });
    site.serve({ "/": product("Kettle", 10) });
    await crawler.crawl({ onPage: () => ({ fields: null }) });
    expect(await fields()).toBeNull();
    expect(await all(crawler.changes())).toMatchObject([{ kind: "added" }]);
  });

  test("each version has its own, and one that no hook has seen has those of the last until one does", async () => {
    const { site, crawler, fields } = await open();
    const handed: unknown[] = [];
    const note = (page: CrawledPage): void => void handed.push(page.fields);
    await crawler.crawl({ onPage: priceOf });
    await crawler.crawl({ onPage: note });
    site.serve({ "/": cached(product("Kettle", 12)) });
    await crawler.crawl({ onPage: (page) => (note(page), priceOf(page)) });
    expect(await all(crawler.changes({ kind: "changed", diff: true }))).toMatchObject([
      { fieldsBefore: { price: 10 }, fieldsAfter: { price: 12 } },
    ]);
    site.serve({ "/": cached(product("Kettle", 15)) });
    await crawler.crawl();
    expect(await fields()).toEqual({ price: 12 });
    await crawler.crawl({ onPage: note });
    expect(handed).toEqual([{ price: 10 }, null, null]);
    const history = await all(crawler.pages({ history: true }));
    expect(history.map((page) => page.fields)).toEqual([{ price: 10 }, { price: 12 }, null]);
  });

  test("a backup has them and their names", async () => {
    const { crawler } = await open();
    await crawler.crawl({ onPage: () => ({ fields: { "a\0b": "\0\ud800", price: 10 } }) });
    await crawler.backup("copy.db");
    const copy = await crawler.another({ db: join(crawler.cwd, "copy.db") });
    expect(await all(copy.changes({ columns: ["fields.price", "fields"] }))).toMatchObject([
      { "fields.price": 10, fields: { "a\0b": "\0\ud800" } },
    ]);
  });
}

describe("on SQLite", () => keepsFields(() => undefined));

describe.skipIf(noPostgres)("on PostgreSQL", () => {
  const server = sharedServer();
  keepsFields(() => server().newUrl());
});

test("a returned field goes over a selector's of that name, but never hides a later value", async () => {
  const { site, crawler, fields } = await shop({ extract: ["name=h1", "price=b"] });
  await crawler.crawl({ onPage: (page) => ({ fields: { ...page.fields, ...priceOf(page).fields, seen: true } }) });
  expect(await fields()).toEqual({ name: "Kettle", price: 10, seen: true });
  expect(await all(crawler.pages({ extract: ["name=title"] }))).toMatchObject([{ fields: { name: "Shop" } }]);
  site.serve({ "/": product("Teapot", 12) });
  await crawler.crawl();
  expect(await fields()).toEqual({ name: "Teapot", price: "12", seen: true });
});

class Answer {
  fields = { id: 1 };
}

test.each<[string, (page: CrawledPage) => unknown, number]>([
  ["a number", () => 1, 0],
  ["the page", (page) => page, 0],
  ["a copy of the page", (page) => ({ ...page }), 0],
  ["the answer of a query", () => ({ rows: [], fields: [{ name: "id" }] }), 0],
  ["an instance of a class", () => new Answer(), 0],
  ["fields among other keys", () => ({ id: 1, fields: { a: 1 } }), 1],
])("onPage may return %s, and nothing is stored", async (_, onPage, warnings) => {
  const { crawler, fields } = await shop({ extract: ["name=h1"] });
  const told: string[] = [];
  expect(await crawler.crawl({ onPage, onWarning: (message) => told.push(message) })).toMatchObject({ added: 1 });
  expect(told).toHaveLength(warnings);
  await crawler.config.unset("extract");
  expect(await fields()).toEqual({ name: "Kettle" });
  expect(await all((await crawler.another()).pages())).toMatchObject([{ fields: null }]);
});

test.each<[RegExp, (page: CrawledPage) => unknown]>([
  [/not an object/, () => ["a"]],
  [/not an object/, () => "text"],
  [/fields is a Map/, () => new Map([["a", 1]])],
  [/"summary" is a Promise/, () => ({ summary: Promise.resolve("") })],
  [/BigInt/, () => ({ id: 1n })],
  [/circular/, (page) => ({ heading: page.document.querySelector("h1") })],
])("fields that cannot be stored stop the run, and the page stays due: %s", async (message, fieldsOf) => {
  const { site, crawler } = await shop();
  const failing = crawler.crawl({ onPage: (page) => ({ fields: fieldsOf(page) }) });
  await expect(failing).rejects.toThrow(message);
  await expect(failing).rejects.toThrow(site.url());
  expect(await crawler.crawl()).toMatchObject({ added: 1 });
});
