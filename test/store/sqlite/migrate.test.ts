import { readFileSync, writeFileSync } from "node:fs";
import type Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { migrate, versionOf } from "../../../src/store/sqlite/migrate.js";
import { APPLICATION_ID, MIGRATIONS } from "../../../src/store/sqlite/schema.js";
import { A, B, DAY, found, NOW, pathsOf, visit } from "../contract/bench.js";
import { readDump, RELEASED_FORMATS } from "../dumps/released.js";
import { bench, open, select, tempPath, withSql } from "./support.js";

const STEPS = [
  "CREATE TABLE t (a); INSERT INTO t VALUES (1)",
  "ALTER TABLE t ADD b DEFAULT 2",
  "UPDATE t SET a = a + b",
];

test("each step runs once, in order", () => {
  const path = tempPath();
  withSql(path, (db) => {
    for (const steps of [1, 3, 3]) migrate(db, path, STEPS.slice(0, steps));
    expect(versionOf(db, path, 3)).toBe(3);
  });
  expect(select(path, "SELECT * FROM t")).toEqual([{ a: 3, b: 2 }]);
});

test("a step that fails undoes the steps before it", () => {
  const path = tempPath();
  withSql(path, (db) => migrate(db, path, STEPS.slice(0, 1)));
  const before = readFileSync(path);
  expect(() => withSql(path, (db) => migrate(db, path, [...STEPS, "DROP TABLE absent"]))).toThrow(/absent/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a file that a newer release has just migrated is not taken back", () => {
  const path = tempPath();
  withSql(path, (db) => {
    migrate(db, path, STEPS);
    expect(() => migrate(db, path, STEPS.slice(0, 2))).toThrow(/newer crawlite/);
    expect(versionOf(db, path, 3)).toBe(3);
  });
});

/** The file as SQL. Triggers come after the rows, which they would otherwise count a second time. */
function dump(db: Sqlite.Database): string {
  const column = (query: string) => db.prepare<[], string>(query).pluck().all();
  const objects = (test: string) => column(`SELECT sql FROM sqlite_schema WHERE ${test} AND name NOT LIKE 'sqlite_%'`);
  const rows = column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'").flatMap(
    (table) => {
      const values = column(`SELECT 'quote(' || name || ')' FROM pragma_table_info('${table}')`).join(" || ', ' || ");
      return column(`SELECT 'INSERT INTO ${table} VALUES (' || ${values} || ')' FROM ${table}`);
    },
  );
  const pragmas = [`PRAGMA application_id = ${APPLICATION_ID}`, `PRAGMA user_version = ${MIGRATIONS.length}`];
  return `${[...pragmas, ...objects("type = 'table'"), ...rows, ...objects("type <> 'table'")].join(";\n")};\n`;
}

test.runIf(process.env.WRITE_DUMP)("writes the dump of the newest format", async () => {
  const path = tempPath();
  const t = await bench(path);
  await t.store.meta.update("note", () => "kept");
  await t.seed([{ url: `${A}/`, priority: 2, everyMs: DAY }]);
  const home = await t.claimOf("/");
  const links = [found("/queued"), found(`${B}/`, 1, { skip: "out-of-scope" })];
  await t.commit({
    found: links,
    visits: [{ ...visit(home, NOW, "First"), links: links.map(({ url }) => url) }],
    sitemaps: [{ url: `${A}/sitemap.xml`, source: "sitemap", owner: `${A}/`, nesting: 0, foundOn: null }],
  });
  await t.crawl("/", NOW + DAY, "Home");
  await t.crawl("/failed", NOW, null, { state: "failed", status: 500, error: "HTTP 500", errorKind: "http" });
  expect(await t.store.upkeep.check()).toEqual([]);
  const target = new URL(`../dumps/schema-${MIGRATIONS.length}.sql`, import.meta.url);
  writeFileSync(target, withSql(path, dump), { flag: "wx" });
});

test.each(RELEASED_FORMATS)("a crawl in format %i opens and carries on", async (version) => {
  const [path, fresh] = [tempPath(), tempPath()];
  withSql(path, (db) => db.exec(readDump(`schema-${version}.sql`)));
  const t = await bench(path);
  await open(fresh);
  const schema = "SELECT type, name, sql FROM sqlite_schema ORDER BY name";
  expect(select(path, schema)).toEqual(select(fresh, schema));

  expect(await t.store.pages.counts()).toEqual({ seeds: 1, queued: 1, crawled: 2, failed: 1, skipped: 1 });
  expect(await t.store.meta.get("note")).toBe("kept");
  expect(await t.store.seeds.list(0, 9)).toMatchObject([{ url: `${A}/`, priority: 2, everyMs: DAY }]);
  const home = await t.store.pages.page(`${A}/`);
  expect(home).toMatchObject({ version: 2, content: { title: "Home", body: { pack: { data: Buffer.from("Home") } } } });
  expect(await t.store.pages.links(home?.id ?? 0)).toEqual([`${A}/queued`, `${B}/`]);
  expect(await t.store.pages.page(`${A}/failed`)).toMatchObject({ error: "HTTP 500", errorKind: "http" });
  await t.crawl("/queued", NOW + 2 * DAY);
  expect(pathsOf((await t.claim()).queued)).toEqual([]);
  expect(await t.stale(NOW + 2 * DAY)).toEqual(["/failed", "/"]);
  expect(await t.store.upkeep.check()).toEqual([]);
});
