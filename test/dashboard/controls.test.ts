// What the controls and the commands do for someone who is at work in the page.
import { describe, expect, test } from "vitest";
import { links, paths } from "../support/crawl.js";
import { all, article, crawledSite, wordOf } from "../support/history.js";
import { noBrowser, open, recrawled, sharedBrowser } from "./support.js";

describe.skipIf(noBrowser)("the dashboard", () => {
  sharedBrowser();

  test("lets typing go on after Enter", async () => {
    const { crawler } = await recrawled();
    const { go, page, textOf } = await open(crawler);
    await go("search");
    const field = page.getByLabel("Words on the page");
    await field.fill("pounds");
    await field.press("Enter");
    await textOf(".total").toBe("1 page");
    await page.keyboard.type(" today");
    expect(await field.inputValue()).toBe("pounds today");
  });

  test("does not move a change that someone is at, to make room for new ones", async () => {
    const { site, crawler, nextDay } = await recrawled();
    const { go, page, textOf } = await open(crawler, { viewport: { width: 1280, height: 1200 } });
    await go("changes");
    await page.getByText("Try an ignore rule").click();
    const field = page.getByLabel("Rule", { exact: true });
    await field.fill("It costs");
    const before = await field.boundingBox();
    site.serve({ "/blog/post": { status: 410 } });
    await nextDay();
    await textOf(".newer").toContain("There are newer changes");
    expect(await field.boundingBox()).toEqual(before);
    await page.locator(".newer").click();
    await textOf(".timeline").toContain("/blog/post");
  });

  test("says so while the database does not answer", async () => {
    const { crawler } = await recrawled();
    const { go, page, textOf } = await open(crawler);
    await page.clock.install();
    await go("hosts");
    await page.route("**/api/activity?*", () => {});
    await page.waitForRequest("**/api/activity?*");
    await page.clock.runFor(10_000);
    await textOf(".trouble").toContain("The database does not answer");
    await textOf(".state").toBe("Offline");
  });

  test("names this crawl in the advice to change a setting", async () => {
    const { site, crawler } = await crawledSite([], { "/": article("home", links("/no")) }, { exclude: "/no" });
    const { go, textOf } = await open(crawler);
    await go(`page?url=${site.url("/no")}`);
    await textOf(".command").toMatch(/^crawlite config unset exclude PATTERN --db /);
  });

  test("gives a command that starts at the change whose diff is too long", async () => {
    const lines = (name: string) => paths(600).map((path) => `<p>Then ${name} came to ${wordOf(path)}`);
    const page = (name: string) => article("long", [...lines("a boat"), ...lines("a van"), ...lines(name)].join(""));
    const { site, crawler, nextDay } = await crawledSite(["/long"], { "/long": page("the ferry") });
    site.serve({ "/long": page("our barge") });
    await nextDay();
    const [{ at }] = await all(crawler.changes({ kind: "changed" }));
    const { go, textOf } = await open(crawler);
    await go("changes");
    await textOf(".command").toContain(`crawlite changes --diff --kind changed --since ${at} --db `);
    expect(await all(crawler.changes({ kind: "changed", since: at }))).toHaveLength(1);
  });

  test("does not take a page past the last host for an empty crawl", async () => {
    const { go, textOf } = await open((await recrawled()).crawler);
    await go("hosts?offset=50");
    await textOf(".empty").toContain("No host matches");
  });

  test("lays a line of a diff out in the direction of its script", async () => {
    const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": article("a", "<p>שלום עולם ישן!") });
    site.serve({ "/a": article("a", "<p>שלום עולם חדש!") });
    await nextDay();
    const { go, page } = await open(crawler);
    await go("changes");
    const [cell, word] = [await page.locator("td.added").boundingBox(), await page.locator("ins").boundingBox()];
    expect(word?.x).toBeGreaterThan((cell?.x ?? 0) + (cell?.width ?? 0) / 2);
  });
});
