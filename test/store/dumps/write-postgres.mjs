// node test/store/dumps/write-postgres.mjs CHECKOUT
// Has the release that is built in CHECKOUT write a crawl on PostgreSQL, and saves it with what that release reads from it.
import { execFileSync } from "node:child_process";
import { realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { findPostgres, PostgresServer } from "../../support/postgres-server.mjs";
import { clockOn, readOut, webOn } from "./web.mjs";

const { openCrawler } = await import(pathToFileURL(resolve(process.argv[2], "dist/index.js")).href);
const server = await PostgresServer.start();
const db = server.newUrl();
const schema = new URL(db).searchParams.get("schema");

async function onDay(day, options, work) {
  const crawler = await openCrawler({ db, clock: clockOn(day), fetcher: webOn(day), ...options });
  return work(crawler).finally(() => crawler.close());
}

/** Plain statements that name no schema, and none of the settings by which one version of the server differs from another. */
function dump() {
  const flags = ["--inserts", "--no-owner", "--no-privileges", `--schema=${schema}`, db.replace(/\?.*/, "")];
  const folder = dirname(realpathSync(join(findPostgres(), "postgres")));
  return execFileSync(join(folder, "pg_dump"), flags, { encoding: "utf8" })
    .replace(/^(--|\\|SET |SELECT pg_catalog\.set_config|CREATE SCHEMA).*\n/gm, "")
    .replaceAll(`${schema}.`, "")
    .replace(/\n+/g, "\n")
    .trimStart();
}

try {
  const seeds = ["a", "old", "dead", "unwell"].map((name) => `http://${name}.test/`);
  const checks = { checkExternal: true, checkAssets: true };
  const settings = { delay: 0, retries: 0, patience: "1s", minFree: 0, adaptive: true, exclude: "/tag/", ...checks };
  await onDay(0, { seeds, ...settings }, async (crawler) => {
    await crawler.crawl();
    await crawler.ack("mail", 3);
  });
  const read = await onDay(2, {}, async (crawler) => {
    await crawler.requeue();
    await crawler.crawl();
    // One is left in the queue, and the other with a lower depth to pass on and a sweep to come.
    await crawler.seeds.add(["http://a.test/later", "http://a.test/list?page=1"]);
    return readOut(crawler);
  });
  const [{ version }] = await server.query("SELECT version FROM format", db);
  const save = (end, text) =>
    writeFileSync(new URL(`postgres-${version}.${end}`, import.meta.url), text, { flag: "wx" });
  save("sql", dump());
  const lines = Object.entries(read).flatMap(([name, rows]) => rows.map((row) => `${JSON.stringify([name, row])}\n`));
  save("jsonl", lines.join(""));
} finally {
  await server.remove();
}
