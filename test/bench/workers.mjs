// Several workers on PostgreSQL: what they gain over one, and what a page costs the server.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PostgresServer } from "../support/postgres-server.mjs";
import { crawlite, emptyFolder, median, printTable } from "./measure.mjs";
import { slowHosts } from "./polite.mjs";

const SITES = { hosts: 240, pages: 30, latencyMs: 400 };
const DELAY_MS = 1000;
const CONCURRENCY = 24;

/** The CPU seconds of the server and all its processes, those that have ended included. Linux only. */
function cpuSecondsOf({ pid }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const ticksOf = (id) => readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15).map(Number);
  return [pid, ...children].flatMap(ticksOf).reduce((a, b) => a + b) / Number(execFileSync("getconf", ["CLK_TCK"]));
}

/** Runs `work` on a new crawl, and adds what it cost the server. */
async function onServer(server, work) {
  const url = server.newUrl();
  const totals = async () => {
    const [row] = await server.query(
      "SELECT pg_current_wal_lsn() - '0/0' AS log, pg_database_size('postgres') AS disk",
    );
    return { log: Number(row.log), disk: Number(row.disk), cpu: cpuSecondsOf(server) };
  };
  const before = await totals();
  const result = await work(url);
  const after = await totals();
  const [{ pages }] = await server.query(
    "SELECT CAST(count(*) AS INTEGER) AS pages FROM crawled WHERE state = 'ok'",
    url,
  );
  const each = (key) => (after[key] - before[key]) / pages;
  return { ...result, pages, serverMs: 1000 * each("cpu"), logKb: each("log") / 1024, diskKb: each("disk") / 1024 };
}

async function crawlWith(count, { url, cwd, flags }) {
  const startedAt = performance.now();
  const each = await Promise.all(
    Array.from({ length: count }, () => crawlite(["crawl", "--db", url, ...flags], { cwd })),
  );
  return {
    seconds: (performance.now() - startedAt) / 1000,
    workerSeconds: each.reduce((sum, one) => sum + one.cpuSeconds, 0),
  };
}

async function compare(title, { sites: shape, flags, runs, scratch }) {
  const [sites, server] = [await slowHosts(shape), await PostgresServer.start([])];
  const results = new Map([1, 3].map((count) => [count, []]));
  try {
    for (let run = 0; run < runs; run++) {
      for (const [count, list] of results) {
        const cwd = emptyFolder(join(scratch, "work"));
        writeFileSync(join(cwd, "seed.txt"), sites.seeds);
        const result = await onServer(server, (url) => crawlWith(count, { url, cwd, flags }));
        list.push({ ...result, ...sites.take(), lost: shape.hosts * shape.pages - result.pages });
      }
    }
    if (server.log.includes("deadlock")) throw new Error(`the workers deadlocked: ${server.log}`);
  } finally {
    sites.close();
    await server.remove();
  }
  const row = (name, pick, digits, over = median) => [
    name,
    ...[...results.values()].map((list) => over(list.map(pick)).toFixed(digits)),
  ];
  const alone = median(results.get(1).map(({ seconds }) => seconds));
  printTable(title, [
    ["workers", ...results.keys()],
    row("pages a second", ({ pages, seconds }) => pages / seconds, 1),
    row("rate over one worker's", ({ seconds }) => alone / seconds, 2),
    row(
      "pages lost, at worst",
      ({ lost }) => lost,
      0,
      (all) => Math.max(...all),
    ),
    row(
      "shortest gap at a server, ms",
      ({ shortestGapMs }) => shortestGapMs,
      0,
      (all) => Math.min(...all),
    ),
    row("server CPU a page, ms", ({ serverMs }) => serverMs, 2),
    row("worker CPU a page, ms", ({ workerSeconds, pages }) => (1000 * workerSeconds) / pages, 2),
    row("write-ahead log a page, KB", ({ logKb }) => logKb, 1),
    row("disk a page, KB", ({ diskKb }) => diskKb, 1),
  ]);
  if ([...results.values()].flat().some(({ lost }) => lost !== 0)) throw new Error("pages were lost");
}

export async function workers({ runs, scratch }) {
  const { hosts, pages, latencyMs } = SITES;
  const flags = ["--delay", `${DELAY_MS}ms`, "--concurrency", CONCURRENCY];
  await compare(`${hosts} hosts of ${pages} pages, ${latencyMs} ms latency, ${flags.join(" ")}`, {
    sites: SITES,
    flags,
    runs,
    scratch,
  });
  const flatOut = ["--delay", "0", "--per-host", "4", "--concurrency", "64"];
  const sites = { hosts: 240, pages: 100, latencyMs: 0 };
  await compare(`${sites.hosts} hosts of ${sites.pages} pages, no latency, ${flatOut.join(" ")}`, {
    sites,
    flags: flatOut,
    runs,
    scratch,
  });
}
