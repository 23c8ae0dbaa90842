// The dashboard in a real browser: how soon each view shows its content, and what an open one costs a crawl.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../../dist/fetch/browser/find-browser.js";
import { crawlite, emptyFolder, FLAT_OUT, here, median, printTable } from "./measure.mjs";
import { withNginx } from "./nginx.mjs";
import { storedPages } from "./scale.mjs";
import { generatedSite } from "./site.mjs";

/** Each view, and what it shows once it has its data. */
const VIEWS = {
  overview: ".bars",
  hosts: "tbody",
  changes: ".empty",
  "changes?baseline=on": ".timeline",
  "changes?baseline=on&part=/999999": ".timeline",
  pages: "tbody",
  "pages?part=/999999": "tbody",
  "pages?stage=missing": "tbody",
  sections: ".treemap",
  "sections?prefix=http://site.test/s3/": ".treemap",
  "page?url=http://site.test/s3/999999": ".text",
  problems: "tbody",
  "problems?report=skipped": "tbody",
};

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
      await page.goto(`${url}#/${view}`);
      await page.waitForFunction((wanted) => document.querySelector(wanted), selector, { polling: 20 });
      return (performance.now() - startedAt) / 1000;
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
  const cwd = await storedPages(join(scratch, "work"), 1_000_000, { words: 10, troubleEvery: 50 });
  await withBrowser(async (browser) => {
    const rows = [];
    for (const [view, selector] of Object.entries(VIEWS)) {
      const times = [];
      // A new process each time, so that nothing is remembered.
      for (let n = 0; n < runs; n++) times.push(await withDashboard(browser, cwd, (show) => show(view, selector)));
      rows.push([view, median(times).toFixed(2)]);
    }
    printTable("Seconds until a view has its content, on 1,000,000 pages", rows);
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
