// The dashboard in a real browser: how soon each view shows its content, and what an open one costs a crawl.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../../dist/fetch/browser/find-browser.js";
import { crawlite, emptyFolder, FLAT_OUT, here, median, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";
import { storedPages, withDatabase } from "./scale.mjs";
import { generatedSite, seededRandom, writer } from "./site.mjs";

const REPORTS = "broken anchors blocked errors unchecked redirects noisy titles orphans slow traps skipped".split(" ");
const ROWS = "tbody, .timeline, .hits, .empty";
/** The first word that the pages are written with. */
const COMMON_WORD = writer(seededRandom(3))(1);
const LAST_PAGE = "http://site.test/s3/999999";

/** Each view, and what it shows once it has its data. */
const VIEWS = {
  overview: ".bars",
  "overview?period=7d": ".news tbody",
  hosts: ROWS,
  changes: ROWS,
  "changes?kind=gone": ROWS,
  "changes?baseline=on&part=/999999": ROWS,
  "changes?origin=http://other.test": ROWS,
  pages: ROWS,
  "pages?part=/999999": ROWS,
  "pages?part=café": ROWS,
  "pages?part=http://site.test/unknown": ".card",
  "pages?stage=missing": ROWS,
  "pages?stage=due": ROWS,
  "pages?status=403": ROWS,
  "pages?role=tool": ROWS,
  "pages?stage=skipped&reason=robots": ROWS,
  "pages?folder=http://site.test/": ROWS,
  [`search?words=${COMMON_WORD}`]: ".hits",
  sections: ".treemap",
  "sections?prefix=http://site.test/s3/": ".treemap",
  [`page?url=${LAST_PAGE}`]: ".text",
  ...Object.fromEntries(REPORTS.map((report) => [`problems?report=${report}`, ROWS])),
};

/** A night in which every tenth page changed, written with SQL. Then the indexes that a first use would build. */
async function afterRecrawl(cwd) {
  withDatabase(cwd, (db) =>
    db.exec(`INSERT INTO change (url_id, kind, at, baseline, version, former_version)
      SELECT url_id, 'changed', ${Date.now()}, 0, 1, 1 FROM crawled WHERE version = 1 AND url_id % 10 = 0`),
  );
  await crawlite(["search", COMMON_WORD], { cwd });
  await crawlite(["report", "broken"], { cwd });
  return cwd;
}

async function withDashboard(browser, cwd, use) {
  const ui = spawn(process.execPath, [here("../../dist/cli/bin.cjs"), "ui", "--quiet"], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const page = await browser.newPage();
  try {
    const url = String(await once(ui.stdout, "data")).trim();
    return await use(async (view, selector) => {
      const startedAt = performance.now();
      const secondsUntil = async (wanted) => {
        await page.waitForFunction((each) => document.querySelector(each), wanted, { polling: 20, timeout: 0 });
        return (performance.now() - startedAt) / 1000;
      };
      await page.goto(`${url}#/${view}`);
      // A long report first says that it is still looking.
      return { answer: await secondsUntil(`${selector}, .total`), content: await secondsUntil(selector) };
    });
  } finally {
    await page.close();
    ui.kill("SIGKILL");
  }
}

async function withBrowser(use) {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  await use(browser).finally(() => browser.close());
}

export async function views({ runs, scratch }) {
  const cwd = await afterRecrawl(await storedPages(join(scratch, "work"), 1_000_000, { words: 10, troubleEvery: 50 }));
  await withBrowser(async (browser) => {
    const rows = [["", "an answer", "its content", "the first time"]];
    for (const [view, selector] of Object.entries(VIEWS)) {
      const times = [];
      // A new process each time, so that nothing is remembered.
      for (let n = 0; n < runs; n++) times.push(await withDashboard(browser, cwd, (show) => show(view, selector)));
      const medians = ["answer", "content"].map((key) => median(times.map((each) => each[key])));
      rows.push([view, ...[...medians, times[0].content].map((seconds) => seconds.toFixed(2))]);
    }
    printTable("Seconds until a view shows something, on 1,000,000 pages", rows);
  });
}

export async function watched({ runs, scratch, cache }) {
  await withNginx(generatedSite(cache, 20_000), scratch, ({ url }) =>
    withBrowser(async (browser) => {
      const times = { alone: [], watched: [] };
      for (let n = 0; n < 2 * runs; n++) {
        const cwd = emptyFolder(join(scratch, "work"));
        await crawlite(["seed", "add", url], { cwd });
        const crawl = async () => (await crawlite(["crawl", ...FLAT_OUT], { cwd })).seconds;
        if (n % 4 === 0 || n % 4 === 3) times.alone.push(await crawl());
        else times.watched.push(await withDashboard(browser, cwd, (show) => show("overview", "h1").then(crawl)));
      }
      printTable("A crawl of the large site, flat out", [
        ["", "seconds", "x alone"],
        ...Object.entries(times).map(([name, all]) => [
          name,
          median(all).toFixed(2),
          (median(all) / median(times.alone)).toFixed(3),
        ]),
      ]);
    }),
  );
}
