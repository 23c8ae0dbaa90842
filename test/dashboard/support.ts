import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { serveDashboard } from "../../src/dashboard/server.js";
import type { Crawler } from "../../src/index.js";
import { links, redirect, type TestOptions } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { neededBrowser } from "../support/needs.js";

const executablePath = neededBrowser();
export const noBrowser = !executablePath;
let browser: Browser;

/** Starts the browser that the tests of the current group share. */
export function sharedBrowser(): void {
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser.close());
}

/** The test fails if the page throws, breaks its policy or asks for anything from elsewhere. */
export async function openAt(url: string, options = {}) {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message)).on("dialog", (dialog) => faults.push(dialog.message()));
  // A request that is refused with a message is no fault.
  page.on("console", (line) => line.type() === "error" && !/ 400 /.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  const textOf = (selector: string) =>
    expect.poll(async () => (await page.locator(selector).allInnerTexts()).join("\n").replace(/\s+/g, " "), {
      timeout: 20_000,
    });
  return {
    page,
    textOf,
    card: (title: string) => textOf(`section:has(> h2:text-matches("^${title}"))`),
    /** Loads a view from its own address, and waits until it is whole. */
    go: async (view: string) => {
      await page.goto("about:blank");
      await page.goto(`${url}#/${view}`);
      await textOf("main").not.toMatch(/^$|Loading…|Looking for more|Still looking|Indexing/);
    },
  };
}

export async function open(crawler: Crawler, options = {}) {
  const dashboard = await serveDashboard(crawler);
  onTestFinished(() => dashboard.close());
  return openAt(dashboard.url, options);
}

export async function recrawled(options: TestOptions = {}) {
  const routes = {
    "/shop/lamp": article("lamp", '<p>It costs <b class=price>12</b> pounds today.<p><a href="/lost">Lost</a>'),
    "/shop/desk": article("desk"),
    "/blog/post": article("post", links("/shop/lamp", "https://example.com/")),
    "/old": redirect("/blog/post", 301),
    "/error": { status: 403 },
  };
  const crawl = await crawledSite(Object.keys(routes), routes, { extract: "price=.price", ...options });
  crawl.site.serve({ "/shop/lamp": routes["/shop/lamp"].replace("12", "15"), "/shop/desk": { status: 410 } });
  await crawl.nextDay();
  return crawl;
}
