// Several workers on PostgreSQL: what they gain over one, and what a page costs the server.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PostgresServer } from "../support/postgres-server.mjs";
import { crawlite, emptyFolder, FLAT_OUT, median, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";
import { slowHosts } from "./polite.mjs";
import { generatedSite } from "./site.mjs";

const SITES = { hosts: 1200, pages: 6, latencyMs: 400 };
const DELAY_MS = 1000;
const CONCURRENCY = 24;

/** The CPU seconds of the server and all its processes, those that have ended included. Linux only. */
function cpuSecondsOf({ pid }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const ticksOf = (id) => readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15).map(Number);
  return [pid, ...children].flatMap(ticksOf).reduce((a, b) => a + b) / Number(execFileSync("getconf", ["CLK_TCK"]));
}

/** Runs `work`, and adds what each page of the crawl at `url` cost the server. */
async function onServer(server, url, work) {
  const totals = async () => {
    const [row] = await server.query(
      "SELECT pg_current_wal_lsn() - '0/0' AS log, pg_database_size('postgres') AS disk",
    );
    return { log: Number(row.log), disk: Number(row.disk), cpu: cpuSecondsOf(server) };
  };
  const before = await totals();
  const result = await work();
  const after = await totals();
  const [{ pages }] = await server.query(
    "SELECT CAST(count(*) AS INTEGER) AS pages FROM crawled WHERE state = 'ok'",
    url,
  );
  const each = (key) => (after[key] - before[key]) / pages;
  return { ...result, pages, serverMs: 1000 * each("cpu"), logKb: each("log") / 1024, diskKb: each("disk") / 1024 };
}

/** A row with a cell for each list of results. */
function row(columns, name, pick, digits, over = median) {
  return [name, ...Object.values(columns).map((results) => over(results.map(pick)).toFixed(digits))];
}

function costRows(columns) {
  return [
    row(columns, "server CPU a page, ms", ({ serverMs }) => serverMs, 2),
    row(columns, "worker CPU a page, ms", ({ cpuSeconds, pages }) => (1000 * cpuSeconds) / pages, 2),
    row(columns, "write-ahead log a page, KB", ({ logKb }) => logKb, 1),
    row(columns, "disk a page, KB", ({ diskKb }) => diskKb, 1),
  ];
}

async function crawlWith(count, args, cwd) {
  const startedAt = performance.now();
  const each = await Promise.all(Array.from({ length: count }, () => crawlite(args, { cwd })));
  return {
    seconds: (performance.now() - startedAt) / 1000,
    cpuSeconds: each.reduce((sum, one) => sum + one.cpuSeconds, 0),
  };
}

export async function workers({ runs, scratch }) {
  const { hosts, pages, latencyMs } = SITES;
  const flags = ["--delay", `${DELAY_MS}ms`, "--concurrency", CONCURRENCY];
  const [sites, server] = [await slowHosts(SITES), await PostgresServer.start([])];
  const columns = { 1: [], 3: [] };
  try {
    for (let run = 0; run < runs; run++) {
      for (const [count, results] of Object.entries(columns)) {
        const [cwd, url] = [emptyFolder(join(scratch, "work")), server.newUrl()];
        writeFileSync(join(cwd, "seed.txt"), sites.seeds);
        const result = await onServer(server, url, () =>
          crawlWith(Number(count), ["crawl", "--db", url, ...flags], cwd),
        );
        results.push({ ...result, ...sites.take() });
      }
    }
    if (server.log.includes("deadlock")) throw new Error(`the workers deadlocked: ${server.log}`);
  } finally {
    sites.close();
    await server.remove();
  }
  const alone = median(columns[1].map(({ seconds }) => seconds));
  printTable(`${hosts} hosts of ${pages} pages, ${latencyMs} ms latency, ${flags.join(" ")}`, [
    ["workers", ...Object.keys(columns)],
    row(columns, "pages a second", (result) => result.pages / result.seconds, 1),
    row(columns, "rate over one worker's", ({ seconds }) => alone / seconds, 2),
    row(
      columns,
      "pages lost, at worst",
      (result) => hosts * pages - result.pages,
      0,
      (all) => Math.max(...all),
    ),
    row(
      columns,
      "shortest gap at a server, ms",
      ({ shortestGapMs }) => shortestGapMs,
      0,
      (all) => Math.min(...all),
    ),
    ...costRows(columns),
  ]);
}

/** The large site, flat out, by one worker. */
export async function postgres({ runs, scratch, cache }) {
  const server = await PostgresServer.start([]);
  const columns = { "first crawl": [], recrawl: [] };
  await withNginx(generatedSite(cache, 20_000), scratch, async (site) => {
    for (let run = 0; run < runs; run++) {
      const [cwd, url] = [emptyFolder(join(scratch, "work")), server.newUrl()];
      const crawl = (...args) => crawlite(["crawl", site.url, ...FLAT_OUT, "--recrawl-after", "0", ...args], { cwd });
      for (const results of Object.values(columns)) {
        const sqlite = await crawl();
        results.push({ ...(await onServer(server, url, () => crawl("--db", url))), sqliteSeconds: sqlite.seconds });
      }
    }
  }).finally(() => server.remove());
  printTable("20,000 generated pages of 16 KB, on PostgreSQL", [
    ["", ...Object.keys(columns)],
    row(columns, "pages a second", ({ pages, seconds }) => pages / seconds, 0),
    row(columns, "time over SQLite's", ({ seconds, sqliteSeconds }) => seconds / sqliteSeconds, 2),
    ...costRows(columns),
  ]);
}
