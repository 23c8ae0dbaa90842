// Whether ten million URLs feel like ten.
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { openCrawler } from "../../dist/index.js";
import { crawlite, emptyFolder, median, printTable } from "./measure.mjs";
import { seededRandom, writer } from "./site.mjs";

const commas = (number) => number.toLocaleString("en");

async function measure(runs, run) {
  const results = [];
  for (let n = 0; n < runs; n++) results.push(await run());
  return { seconds: median(results.map((r) => r.seconds)), megabytes: Math.max(...results.map((r) => r.megabytes)) };
}

/** Rows that compare each result with the first. */
function compared(results) {
  const [[, first]] = results;
  return [
    ["", "seconds", "x the first", "peak MB"],
    ...results.map(([name, r]) => [
      name,
      r.seconds.toFixed(2),
      (r.seconds / first.seconds).toFixed(2),
      r.megabytes.toFixed(0),
    ]),
  ];
}

/** A proxy on loopback that answers for every host itself. */
async function withAnyHost(use) {
  const server = createServer(({ url }, response) =>
    response.writeHead(/\.(txt|xml)$/.test(url) ? 404 : 200, { "content-type": "text/html" }).end(`<p>${url}`),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await use(["--proxy", `http://127.0.0.1:${server.address().port}`, "--delay", "0"]);
  } finally {
    server.close().closeAllConnections();
  }
}

export async function queueing({ runs, scratch }) {
  const results = [];
  await withAnyHost(async (flags) => {
    for (const size of [100_000, 1_000_000]) {
      const seeds = join(scratch, "seeds.txt");
      writeFileSync(seeds, Array.from({ length: size }, (_, n) => `http://site.test/articles/${n}/a-title\n`).join(""));
      const queue = async () => {
        const cwd = emptyFolder(join(scratch, "work"));
        const result = await crawlite(["crawl", "--seeds", seeds, "--max-pages", 1, "--json", ...flags], { cwd });
        if (JSON.parse(result.stdout).queued !== size - 1) throw new Error(`not all were queued: ${result.stdout}`);
        return result;
      };
      results.push([commas(size), await measure(runs, queue)]);
    }
  });
  printTable("Queueing URLs from a seed file", compared(results));
}

export function withDatabase(cwd, use) {
  const db = new Sqlite(join(cwd, "data/crawl.db"));
  db.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000");
  db.transaction(() => use(db))();
  db.close();
}

/** Written with SQL, since crawling them would take days. Host 0 is the one that has been crawled. */
function addQueued(db, urls, hosts) {
  const upTo = (count) => `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${count})`;
  db.exec(`
    ${upTo(hosts)} INSERT INTO host (id, name, domain) SELECT i + 1, 'h' || i || '.test', 'h' || i || '.test' FROM n WHERE i > 0;
    INSERT INTO origin (id, origin, host_id, ranked) SELECT id, 'http://' || name, id, 1 FROM host WHERE id > 1;
    ${upTo(urls)} INSERT INTO url (id, key, url, origin_id, role, depth, hops)
      SELECT i + 10, printf('%022d', i), 'http://h' || (i * ${hosts} / ${urls}) || '.test/' || i, i * ${hosts} / ${urls} + 1, 'page', 1, 0 FROM n;
    INSERT INTO queue (url_id, origin_id, place, doubtful) SELECT id, origin_id, 1, 0 FROM url WHERE id >= 10;
    UPDATE origin SET work_at = 0`);
}

function markCrawled(db) {
  const now = Date.now();
  db.exec(`
    INSERT INTO crawled (url_id, origin_id, state, status, version, visits, first_crawled_at, last_crawled_at, run_id, run_at, rule)
      SELECT url_id, origin_id, 'ok', 200, 0, 1, ${now}, ${now}, 1, ${now}, '' FROM queue;
    DELETE FROM queue;
    UPDATE origin SET work_at = ${now + 20 * 3_600_000}`);
}

export async function known({ runs, scratch }) {
  const [onePage, nothingDue] = [[], []];
  await withAnyHost(async (flags) => {
    for (const [urls, hosts] of [
      [50, 1],
      [10_000_000, 1],
      [10_000_000, 100_000],
    ]) {
      const cwd = emptyFolder(join(scratch, "work"));
      const crawl = async (visited, ...more) => {
        const result = await crawlite(["crawl", "--json", ...flags, ...more], { cwd });
        if (JSON.parse(result.stdout).visited !== visited)
          throw new Error(`expected ${visited} visits: ${result.stdout}`);
        return result;
      };
      const name = `${commas(urls)} URLs on ${hosts === 1 ? "one host" : `${commas(hosts)} hosts`}`;
      await crawl(1, "http://h0.test/", "--scope", "any");
      withDatabase(cwd, (db) => addQueued(db, urls, hosts));
      onePage.push([name, await measure(2 * runs + 1, () => crawl(1, "--max-pages", 1))]);
      withDatabase(cwd, markCrawled);
      nothingDue.push([name, await measure(2 * runs + 1, () => crawl(0))]);
    }
  });
  printTable("crawl --max-pages 1, with all URLs queued", compared(onePage));
  printTable("A run with nothing due, with all URLs crawled", compared(nothingDue));
}

/** Crawls generated pages with no network, and gives the folder. One in `troubleEvery` has a broken and an external link. */
export async function storedPages(folder, size, { words = 150, troubleEvery = 0 } = {}) {
  const cwd = emptyFolder(folder);
  const text = writer(seededRandom(3));
  const fetcher = {
    async fetch({ url, onSent }) {
      onSent();
      const n = Number(url.split("/").at(-1));
      const children = Array.from({ length: 10 }, (_, k) => 10 * n + k + 1).filter((child) => child < size);
      const links = children.map((child) => `<a href="/s${child % 12}/${child}">${text(2)}</a>`).join(" ");
      const trouble = n % troubleEvery === 0 ? `<a href="/lost/x${n}"></a><a href="http://other.test/${n}"></a>` : "";
      const body = Buffer.from(`<title>${text(5)}</title><p>${text(words)}<p>${text(words)}<p>${links}${trouble}`);
      return { kind: "response", status: n >= 0 ? 200 : 404, headers: { "content-type": "text/html" }, body };
    },
  };
  const crawler = await openCrawler({
    cwd,
    fetcher,
    seeds: ["http://site.test/"],
    delay: 0,
    perHost: 32,
    trapGuard: false,
  });
  const { added } = await crawler.crawl();
  await crawler.close();
  if (added !== size) throw new Error(`${added} of ${size} pages were stored`);
  return cwd;
}

export async function exporting({ scratch }) {
  const results = [];
  for (const size of [20_000, 200_000]) {
    const cwd = await storedPages(join(scratch, "work"), size);
    const stdout = openSync("/dev/null", "w");
    results.push([`${commas(size)} pages`, await crawlite(["export"], { cwd, stdout })]);
    closeSync(stdout);
  }
  printTable("Export as JSON Lines, with text", compared(results));
}

export async function searching({ runs, scratch }) {
  const cwd = await storedPages(join(scratch, "work"), 100_000);
  const words = writer(seededRandom(3))(2000).split(/\W+/).filter(Boolean);
  const uses = (word) => words.filter((other) => other === word).length;
  const byUse = [...new Set(words)].sort((a, b) => uses(b) - uses(a));
  const queries = {
    "a rare word": byUse.at(-1),
    "the commonest word": byUse[0],
    "two common words": `${byUse[1]} ${byUse[2]}`,
  };
  const search = async (query) => {
    const result = await crawlite(["search", query, "--json"], { cwd });
    if (JSON.parse(result.stdout).length === 0) throw new Error(`nothing was found for ${query}`);
    return result;
  };
  const first = await search(byUse[0]);
  const start = await measure(5 * runs, () => crawlite(["--version"], { cwd }));
  const rows = [];
  for (const [name, query] of Object.entries(queries)) {
    const { seconds } = await measure(5 * runs, () => search(query));
    rows.push([name, seconds.toFixed(3), (seconds - start.seconds).toFixed(3)]);
  }
  printTable("Search in 100,000 pages", [
    ["", "seconds", "over --version"],
    ["the first, which indexes", first.seconds.toFixed(1), ""],
    ...rows,
  ]);
}
