// Times the search for the pages that link to a URL, on a generated crawl.
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { builds, emptyFolder, here } from "../measure.mjs";

const PAGES = 100_000;
const ORIGIN = "http://links.test";
let edition = 0;

/** Ten links of a menu, ten down a tree, thirty to anywhere, and on one page in a thousand a broken one. */
function pageAt(n) {
  const targets = [];
  for (let k = 0; k < 10; k++) targets.push(k, (n * 10 + k) % PAGES);
  for (let k = 1, seed = n + edition + 1; k <= 30; k++) targets.push((seed = (seed * 48_271) % 2_147_483_647) % PAGES);
  const hrefs = targets.map((target) => `/p/${target}`).concat(n % 1000 === 7 ? `/lost/${n}` : []);
  return `<title>Page ${n}</title>${hrefs.map((href) => `<a href="${href}">more</a>`).join("")}`;
}

const fetcher = {
  async fetch({ url, onSent }) {
    onSent?.();
    const [, n] = /\/p\/(\d+)$/.exec(url) ?? [];
    const body = Buffer.from(n ? pageAt(Number(n)) : "");
    return { kind: "response", status: n ? 200 : 404, headers: { "content-type": "text/html" }, body };
  },
};

async function timed(label, work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  console.log(`${label}: ${Math.round((user + system) / 1000)} ms of CPU (${result})`);
}

async function count(rows) {
  const all = [];
  for await (const row of rows) all.push(row);
  return `${all.length} rows`;
}

export async function links(options) {
  for (const { suffix, root = here("../..") } of builds(options)) {
    console.log(`\nLinks to a URL among ${PAGES.toLocaleString("en")} pages${suffix}`);
    await timeAll(
      await import(pathToFileURL(join(root, "dist/index.js")).href),
      emptyFolder(join(options.scratch, "work")),
    );
  }
}

async function timeAll({ openCrawler, REPORT_COLUMNS }, cwd) {
  edition = 0;
  const db = join(cwd, "crawl.db");
  const crawler = await openCrawler({ db, cwd, fetcher, delay: 0, minFree: 0, trapGuard: false });
  try {
    const crawl = async () => `${(await crawler.crawl({ seeds: [`${ORIGIN}/p/0`] })).visited} visits`;
    const linksTo = (n) => () => count(crawler.linksTo(`${ORIGIN}/p/${n}`));
    await timed("crawl", crawl);
    await timed("linksTo, first call", linksTo(PAGES - 1));
    await timed("linksTo, later call", linksTo(PAGES - 2));
    edition++;
    await crawler.requeue({ pattern: "*777$" });
    await timed("recrawl", crawl);
    await timed("linksTo after it", linksTo(PAGES - 3));
    await timed("linksTo, a link of the menu", linksTo(5));
    for (const name of ["broken", "orphans", "orphans", "titles", "slow"].filter((each) => each in REPORT_COLUMNS))
      await timed(`report ${name}`, () => count(crawler.report(name)));
    const megabytes = (path) => ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) / 2 ** 20).toFixed(1);
    console.log(`database ${megabytes(db)} MB, index ${megabytes(`${db}-links`)} MB`);
  } finally {
    await crawler.close();
  }
}
