// The dashboard beside a crawl that is going on, and the user's way to and fro.
import { describe, expect, test, vi } from "vitest";
import { BIN, Cli, FAST } from "../support/cli.js";
import { links, paths, startCrawler } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { type Routes, startSite } from "../support/site.js";
import { noBrowser, open, openAt, sharedBrowser } from "./support.js";

const LARGE: Routes = { "/": links(...paths(3000)), "*": ({ url }) => article(url) };

/** Two sites, of which the first has the higher priority, and a way to crawl them from another process. */
async function twoSites(routes = LARGE) {
  const [first, second] = [await startSite(routes), await startSite(routes)];
  first.latencyMs = second.latencyMs = 30;
  const cli = new Cli();
  await cli.ok("seed", "add", first.url(), "priority=1", second.url());
  const crawler = await startCrawler({ db: cli.path("data/crawl.db") });
  const crawl = (...flags: string[]) => cli.start("crawl", FAST, "--no-trap-guard", flags);
  return { first, second, crawler, crawl, ...(await open(crawler)) };
}

/** Each page has a line that names the edition. */
function edition(name: string): Routes {
  return { "*": ({ url }) => article(url, `<p>${article(url + name)}`) };
}

describe.skipIf(noBrowser)("the dashboard", () => {
  sharedBrowser();

  test("follows a running crawl, says what that waits for, and passes a new priority on to it", async () => {
    const { first, second, crawl, go, page, textOf } = await twoSites();
    await go("overview");
    await textOf(".tile:first-child").toBe("Crawled 0");
    crawl("--concurrency", "1");
    await textOf("h1").toBe("Running");
    await textOf(".tile:first-child").toMatch(/Crawled \d\d/);
    await textOf(".headline").toMatch(/about .* left/);
    expect(second.pageRequests.length).toBeLessThan(10);

    await page.getByRole("link", { name: "Hosts" }).click();
    await page.getByLabel(`Priority of ${second.origin}`, { exact: true }).fill("5");
    await page.keyboard.press("Enter");
    await textOf(".outcome").toBe(`${second.hostname} now has priority 5.`);
    await vi.waitFor(() => expect(second.pageRequests.length).toBeGreaterThan(30), 20_000);
    // The rows keep their order for as long as someone is at them.
    await textOf("tbody tr:first-child .url").toBe(first.origin);
    await page.locator("h1").click();
    await textOf("tbody tr:first-child .url").toBe(second.origin);

    for (const site of [first, second]) site.serve({ "*": { status: 429, headers: { "retry-after": "120" } } });
    await textOf("tbody").toContain("Paused");
    await page.getByRole("link", { name: "Overview" }).click();
    await textOf("h1").toMatch(/^Waiting for .* asked for a pause/);
  });

  test("keeps what is typed and a click that is under way, while the counts go on", async () => {
    const { second, crawler, crawl, go, page, textOf } = await twoSites();
    crawl();
    await go("hosts");
    const row = `tr:has-text("${second.origin}")`;
    const redrawn = async () => {
      const crawled = `${row} [data-heading=Crawled]`;
      await textOf(crawled).not.toBe(await page.locator(crawled).innerText());
    };
    const saved = (priority: number) =>
      expect
        .poll(async () => (await crawler.hosts({ part: second.host }))[0].priority, { timeout: 20_000 })
        .toBe(priority);

    const field = page.locator(`${row} input`);
    await field.fill("7");
    await redrawn();
    await page.keyboard.press("Tab");
    await redrawn();
    await page.keyboard.press("Enter");
    await saved(7);

    await field.fill("-3");
    await page.locator(`${row} form button`).hover();
    await page.mouse.down();
    await redrawn();
    await page.mouse.up();
    await saved(-3);

    await crawler.config.set("priority", `${second.hostname}=2`);
    await expect.poll(() => field.inputValue(), { timeout: 20_000 }).toBe("2");
  });

  test("shows a priority that is set on a host with no work", async () => {
    const { site, crawler } = await crawledSite([], {});
    const { go, page, textOf } = await open(crawler);
    await go("hosts");
    await page.locator("tbody input").fill("4");
    await page.keyboard.press("Enter");
    await textOf(".outcome").toBe(`${site.hostname} now has priority 4.`);
    await go("hosts");
    expect(await page.locator("tbody input").inputValue()).toBe("4");
  });

  test("has failures requeued ahead of a backlog, and shows a site that drops its connections", async () => {
    const failing: Routes = { "/p0": (_request, _response, nth) => (nth === 1 ? { status: 403 } : article("back")) };
    const { first, crawl, go, page, textOf } = await twoSites({ ...LARGE, ...failing });
    crawl("--per-host", "1");
    await go("hosts");
    await page.getByLabel(`Requeue the failures of ${first.origin}`).click();
    await vi.waitFor(() => expect(first.pageRequests.filter((path) => path === "/p0")).toHaveLength(2), 20_000);
    expect(first.pageRequests.length).toBeLessThan(1000);

    const drop: Routes[string] = ({ socket }) => void socket.destroy();
    first.serve({ "*": drop, "/robots.txt": drop });
    const row = `tr:has-text("${first.origin}")`;
    await textOf(row).toMatch(/Network: .* The crawl is trying again/);
    first.serve({ ...LARGE, "/robots.txt": { status: 404 } });
    await textOf(row).not.toContain("Network");
  });

  test("gives no time left for a watch that is idle", async () => {
    const { crawl, go, textOf } = await twoSites({ "/": article("home") });
    crawl("--watch");
    await go("overview");
    await textOf("h1").toMatch(/^Waiting for the next visit/);
    await textOf(".headline p").toBe("2 pages in this run");
  });

  test("shows a command that carries on this very crawl, from any folder", async () => {
    const site = await startSite({ "/": links("/a"), "/a": article("a") });
    const [cli, elsewhere] = [new Cli(), new Cli()];
    await cli.ok("seed", "add", site.url(), "--db", "other crawl.db");
    await cli.ok("config", "set", "delay", "0", "--db", "other crawl.db");
    const { output } = cli.start("ui", "--db", "other crawl.db");
    await vi.waitFor(() => expect(output.stdout).toContain("\n"), 20_000);
    const { go, page, textOf } = await openAt(output.stdout.trim());
    await go("overview");
    for (const crawled of [1, 2]) {
      const command = await page.locator(".headline code").innerText();
      const script = `crawlite() { "$NODE" "$BIN" "$@" --max-pages 1 --min-free 0; }; ${command}`;
      Object.assign(elsewhere.env, { NODE: process.execPath, BIN });
      expect((await elsewhere.spawn("sh", "-c", script).ended).code).toBe(0);
      await textOf(".tile:first-child").toBe(`Crawled ${crawled}`);
      await textOf("h1").toBe("Idle");
    }
  });

  test("adds new changes to the list, and keeps back more than would fit while someone is reading", async () => {
    const { site, crawler, nextDay } = await crawledSite(paths(60), edition("first"));
    const { go, page, textOf } = await open(crawler);
    const listed = () => expect.poll(() => page.locator(".timeline > li").count(), { timeout: 20_000 });
    await go("changes");
    site.serve(edition("second"));
    await nextDay();
    await textOf(".timeline").toContain(site.url("/p59"));
    await go("changes");
    await listed().toBe(50);

    site.serve({ "/p7": { status: 410 } });
    await nextDay();
    await textOf(".timeline .badge").toMatch(/^gone changed/);
    await listed().toBe(51);

    await page.locator(".pager").scrollIntoViewIfNeeded();
    site.serve(edition("third"));
    await page.route("**/api/changes?*", async (route) => {
      await recrawl;
      await route.continue();
    });
    const recrawl = nextDay();
    await page.getByText("There are newer changes").click();
    await listed().toBe(50);
    await textOf(".timeline .badge").not.toContain("gone");
  });

  test("comes back to the same place, with the same diffs open", async () => {
    const { site, crawler, nextDay } = await crawledSite(paths(40), edition("first"));
    site.serve(edition("second"));
    await nextDay();
    const { go, page, textOf } = await open(crawler);
    await go("changes");
    const entries = page.locator(".timeline > li");
    await entries.first().getByText("Diff").click();
    const entry = entries.nth(30);
    await entry.getByText("Diff").click();
    await entry.locator(".diff").waitFor();
    const place = async () => ({
      top: (await entry.boundingBox())?.y,
      open: await entries.evaluateAll((all) => all.flatMap((each, n) => (each.querySelector(".diff") ? n : []))),
    });
    const before = await place();
    expect(before.open).toEqual([1, 2, 30]);

    const title = await entry.locator(".title").innerText();
    await entry.locator(".title").click();
    await textOf("h1").toBe(title);
    expect(await page.evaluate("scrollY")).toBe(0);
    await page.goBack();
    await textOf(":focus").toBe(title);
    expect(await place()).toEqual(before);
  });
});
