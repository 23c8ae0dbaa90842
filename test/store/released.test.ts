import { createHash } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { openCrawler } from "../../src/index.js";
import { MIGRATIONS as POSTGRES_STEPS } from "../../src/store/postgres/schema.js";
import { COPIED } from "../../src/store/sql/transfer.js";
import { MIGRATIONS as SQLITE_STEPS } from "../../src/store/sqlite/schema.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { readDump, RELEASED_FORMATS } from "./dumps/released.js";
import { clockOn, readOut, webOn } from "./dumps/web.mjs";
import { select, tempPath, withSql } from "./sqlite/support.js";

test.each([
  ["SQLite's first step", SQLITE_STEPS[0], "6690fb195e4737faa2f3d5893bf38ef6b1963961e561cbaa9a7d1aa3396728f3"],
  ["PostgreSQL's first step", POSTGRES_STEPS[0], "650e8f543bbd49afa6374ad69b79b5989e41dc7690f6137931021b30dfb96a31"],
  ["schema-1.sql", readDump("schema-1.sql"), "f0fd5ea36b8e5e04c836fbf25583f1ff9262371d65cd69868f09dad1da6fb212"],
  ["postgres-1.sql", readDump("postgres-1.sql"), "c63e1998e62c9b921356f67dda770728cb78dc2845e5427e4ee65bc3df4d4b9a"],
  [
    "postgres-1.jsonl",
    readDump("postgres-1.jsonl"),
    "aaefd1beabff52a17fa222ca8d31dbe7b682848d33572fe5a450697220ad0040",
  ],
])("%s is as it was released", (_name, text, hash) => {
  const advice = "Users have databases in this format. Undo the edit, and make the change in a later step.";
  expect(createHash("sha256").update(text).digest("hex"), advice).toBe(hash);
});

async function openOn(day: number, db: string) {
  const web = webOn(day);
  const crawler = await openCrawler({ db, clock: clockOn(day), fetcher: web, delay: 0 });
  onTestFinished(() => crawler.close());
  return { crawler, web };
}

/** Every wording that format 1 has for an error, and its kind. */
const WORDINGS = [
  ["HTTP 500 Internal Server Error", "http"],
  ["HTTP 302 Found with no valid Location", "http"],
  ["stand-in: many URLs give this same answer", "placeholder"],
  ["robots", "robots"],
  ["robots: HTTP 503 Service Unavailable", "robots"],
  ["private-address", "private-address"],
  ["busy: HTTP 429 Too Many Requests for longer than --patience", "busy"],
  ..."dns connect tls proxy timeout reset protocol decode too-large private-address redirect pdf require-selector"
    .split(" ")
    .map((kind) => [`${kind}: and why`, kind]),
  ["connections: by a fetcher that breaks its contract", null],
];

/** Loads a dump of format 1 and runs `change` on it as it is. Gives the database, and a way to query it. */
type Load = (change: string) => Promise<{ db: string; query: (text: string) => Promise<unknown[]> }>;

function upgradeTests(load: Load): void {
  test("errors get their kinds", async () => {
    const rows = WORDINGS.map(
      ([error], n) => `
        INSERT INTO origin (id, origin, host_id, error) VALUES (${100 + n}, 'http://${n}', 1, '${error}');
        INSERT INTO checked (url_id, origin_id, kind, error) VALUES (${100 + n}, 1, 'asset', '${error}');
        INSERT INTO crawled (url_id, origin_id, state, error, version, visits, first_crawled_at, last_crawled_at, run_id, run_at)
          VALUES (${100 + n}, 1, 'failed', '${error}', 0, 1, 0, 0, 1, 0);`,
    );
    const { db, query } = await load(rows.join(""));
    await (await openOn(3, db)).crawler.status();
    for (const [table, id] of Object.entries({ origin: "id", checked: "url_id", crawled: "url_id" })) {
      expect(await query(`SELECT error, error_kind AS kind FROM ${table} WHERE ${id} >= 100 ORDER BY ${id}`)).toEqual(
        WORDINGS.map(([error, kind]) => ({ error, kind })),
      );
    }
  });

  test("a page that a slow sweep left with no bucket is due again, and a skipped one is not", async () => {
    const { db, query } = await load(`
      UPDATE version SET body_id = NULL;
      UPDATE origin SET sweep_after = NULL, work_at = NULL;
      UPDATE crawled SET rule = NULL WHERE url_id = 1 OR status = 500;
      UPDATE url SET skip = 'excluded' WHERE id IN (SELECT url_id FROM crawled WHERE status = 500)`);
    await (await openOn(3, db)).crawler.status();
    expect(await query("SELECT rule FROM crawled WHERE url_id = 1 OR status = 500 ORDER BY url_id")).toEqual([
      { rule: "" },
      { rule: null },
    ]);
    expect(await query("SELECT origin FROM origin WHERE sweep_after = 0")).toEqual([{ origin: "http://a.test" }]);
    const { crawler, web } = await openOn(90, db);
    await crawler.crawl();
    expect(web.requests.map(({ url }) => url)).toContain("http://a.test/");
  });
}

describe("an upgrade of format 1 on SQLite", () =>
  upgradeTests(async (change) => {
    const db = tempPath();
    withSql(db, (file) => file.exec(readDump("schema-1.sql") + change));
    return { db, query: async (text) => select(db, text) };
  }));

describe.skipIf(noPostgres)("PostgreSQL", () => {
  const server = sharedServer();
  async function load(format: number, change = "") {
    const db = server().newUrl();
    const schema = new URL(db).searchParams.get("schema");
    await server().query(`CREATE SCHEMA ${schema}; ${readDump(`postgres-${format}.sql`)} ${change}`, db);
    return { db, query: (text: string) => server().query(text, db) };
  }

  describe("an upgrade of format 1", () => upgradeTests((change) => load(1, `${change}; DELETE FROM tally`)));

  describe.each(RELEASED_FORMATS)("a crawl that format %i's release wrote", (format) => {
    const released: Record<string, unknown[]> = {};
    for (const line of readDump(`postgres-${format}.jsonl`).trim().split("\n")) {
      const [name, row] = JSON.parse(line) as [string, unknown];
      (released[name] ??= []).push(row);
    }

    test("keeps every row, and gets the tables of a new crawl", async () => {
      const { db, query } = await load(format);
      const tables = await query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
      const copied = Object.entries(COPIED).filter(([name]) => tables.some(({ tablename }) => tablename === name));
      const rows = () => Promise.all(copied.map(([name, [key]]) => query(`SELECT * FROM ${name} ORDER BY ${key}`)));
      const before = await rows();
      expect(before.filter((table) => table.length === 0)).toEqual([]);
      expect(await (await openOn(3, db)).crawler.verify()).toEqual([]);
      // The upgrade starts the link log.
      expect((await rows()).map((table) => table.filter(({ key }) => key !== "link-log"))).toMatchObject(before);

      const fresh = server().newUrl();
      await (await openOn(3, fresh)).crawler.seeds.add(["http://a.test/"]);
      const shape = `SELECT concat_ws(' ', table_name, column_name, data_type, collation_name, column_default, is_nullable)
          FROM information_schema.columns WHERE table_schema = current_schema()
        UNION ALL SELECT replace(indexdef, schemaname, '') FROM pg_indexes WHERE schemaname = current_schema()
        UNION ALL SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = current_schema()
        UNION ALL SELECT 'format ' || version FROM format ORDER BY 1`;
      expect(await query(shape)).toEqual(await server().query(shape, fresh));
    });

    test("reads as it did in that release, also in a backup", async () => {
      const { crawler } = await openOn(3, (await load(format)).db);
      const read = await readOut(crawler);
      expect(read).toMatchObject(released);
      const path = tempPath();
      await crawler.backup(path);
      expect(await readOut((await openOn(3, path)).crawler)).toEqual(read);
    });

    test("resumes with its cookies and validators, and reports no false change", async () => {
      const { crawler, web } = await openOn(3, (await load(format)).db);
      await crawler.requeue();
      expect(await crawler.crawl()).toMatchObject({ added: 1, changed: 0, gone: 0, moved: 0, unchanged: 9 });
      expect(web.requests.find(({ url }) => url === "http://a.test/same")?.headers).toMatchObject({
        cookie: "visitor=7",
        "if-none-match": '"1"',
      });
      const { changes } = await readOut(crawler);
      expect(changes).toMatchObject([...released.changes, { url: "http://a.test/later", kind: "added" }]);
      expect(await crawler.verify()).toEqual([]);
    });
  });
});
