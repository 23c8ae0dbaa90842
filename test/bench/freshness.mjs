// Nightly runs on a small budget, through the real crawler with a replaced clock and fetcher.
import { join } from "node:path";
import { openCrawler } from "../../dist/index.js";
import { emptyFolder, printTable } from "./measure.mjs";
import { seededRandom } from "./site.mjs";

const DAY = 86_400_000;
const [PAGES, BUDGET, NIGHTS] = [600, 60, 60];
const typical = (n) => [1, 1 / 7, 1 / 7, 1 / 7, 1 / 60, 1 / 60, 1 / 60, 1 / 60][n % 20] ?? 1 / 1000;

/** Each gives the changes a day of page `n`. Only where a mix says so do paths or headers tell anything of them. */
const MIXES = {
  typical: { rateOf: typical },
  "typical, sorted into sections": { rateOf: typical, folderOf: (n) => "abbbcccc"[n % 20] ?? "d" },
  "typical, with Last-Modified": { rateOf: typical, dated: true },
  "log-uniform, 1 to 1,000 days": { rateOf: (n) => 1000 ** -(((n * 7) % PAGES) / PAGES) },
  "all every 20 days": { rateOf: () => 1 / 20 },
  "half daily, half every 30 days": { rateOf: (n) => (n % 2 ? 1 : 1 / 30) },
};

/** A page counts by its chance of being out of date, which takes the luck out of the score. */
class Site {
  night = 0;
  #score = 0;

  constructor({ rateOf }, seed) {
    this.random = seededRandom(seed);
    this.pages = Array.from({ length: PAGES }, (_, n) => {
      const rate = rateOf(n);
      return { n, rate, scopeVersion: 0, seen: 0, visitedOn: 0, changedOn: Math.log(1 - this.random()) / rate };
    });
  }

  passDay() {
    this.night++;
    for (const page of this.pages) {
      const ago = -Math.log(1 - this.random()) / page.rate;
      if (ago < 1) Object.assign(page, { scopeVersion: page.scopeVersion + 1, changedOn: this.night - ago });
    }
  }

  /** Says whether the page had changed. */
  visit(page) {
    const changed = page.seen !== page.scopeVersion;
    Object.assign(page, { seen: page.scopeVersion, visitedOn: this.night });
    return changed;
  }

  /** Gives the share of pages that were out of date after the runs of the second half. */
  async nightly(run) {
    while (this.night < NIGHTS) {
      this.passDay();
      await run();
      if (this.night <= NIGHTS / 2) continue;
      for (const { rate, visitedOn } of this.pages) this.#score -= Math.expm1(-rate * (this.night - visitedOn));
    }
    return this.#score / PAGES / (NIGHTS / 2);
  }
}

async function crawled(mix, seed, cwd, settings) {
  const site = new Site(mix, seed);
  const start = Date.UTC(2030, 0, 1);
  const word = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const fetch = async ({ url, onSent }) => {
    onSent();
    const page = site.pages[/\/(\d+)$/.exec(url)?.[1]];
    if (!page) return { kind: "response", status: 404, headers: {}, body: null };
    site.visit(page);
    const headers = { "content-type": "text/html" };
    if (mix.dated) headers["last-modified"] = new Date(start + page.changedOn * DAY).toUTCString();
    const links =
      page.n > 0 ? [] : site.pages.map(({ n }) => `<a href="/${mix.folderOf?.(n) ?? "all"}/${n}"></a>`).slice(1);
    const html = `<h1>All about ${word(page.n)}, and more</h1><p>${word(page.n * 7919 + page.scopeVersion)}</p>${links.join("")}`;
    return { kind: "response", status: 200, headers, body: Buffer.from(html) };
  };
  const clock = { now: () => start + site.night * DAY };
  const crawler = await openCrawler({ cwd, clock, fetcher: { fetch }, delay: 0, trapGuard: false, ...settings });
  await crawler.crawl({ seeds: ["http://site.test/0"] });
  const share = await site.nightly(() => crawler.crawl({ maxPages: BUDGET }));
  await crawler.close();
  return share;
}

/** Nutch's adaptive rule: an interval shrinks by 0.2 after a change and grows by 0.4 otherwise; the longest due go first. */
function nutch(mix, seed) {
  const site = new Site(mix, seed);
  const days = site.pages.map(() => 1);
  const dueOn = (page) => page.visitedOn + days[page.n];
  return site.nightly(() => {
    for (const page of site.pages.toSorted((a, b) => dueOn(a) - dueOn(b)).slice(0, BUDGET)) {
      days[page.n] = Math.max(1, days[page.n] * (site.visit(page) ? 0.8 : 1.4));
    }
  });
}

export async function freshness({ runs, scratch }) {
  const folder = () => emptyFolder(join(scratch, "work"));
  const orders = {
    "oldest first": (mix, seed) => crawled(mix, seed, folder(), {}),
    "Nutch's rule": nutch,
    "--adaptive": (mix, seed) => crawled(mix, seed, folder(), { adaptive: true }),
    "with --max-interval 90d": (mix, seed) => crawled(mix, seed, folder(), { adaptive: true, maxInterval: "90d" }),
  };
  const rows = [["", ...Object.keys(orders)]];
  for (const [name, mix] of Object.entries(MIXES)) {
    const row = [name];
    for (const order of Object.values(orders)) {
      let sum = 0;
      for (let seed = 1; seed <= runs; seed++) sum += await order(mix, seed);
      row.push(`${((100 * sum) / runs).toFixed(1)}%`);
    }
    rows.push(row);
  }
  printTable(
    `Out of date after a run: ${PAGES} pages, ${BUDGET} a night, nights ${NIGHTS / 2 + 1} to ${NIGHTS}; means`,
    rows,
  );
}
