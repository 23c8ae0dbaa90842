import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { paths, startCrawler } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { startSite } from "../support/site.js";
import { noBrowser, open, recrawled, sharedBrowser } from "./support.js";

const VIEWS = ["overview", "hosts", "changes", "pages", "search?words=story", "sections", "problems"];

describe.skipIf(noBrowser)("the dashboard", () => {
  sharedBrowser();

  test("the overview has the counts, the charts and why each run stopped", async () => {
    const { crawler } = await recrawled();
    await crawler.crawl({ recrawlAfter: 0, maxPages: 1 });
    const { page, go, textOf } = await open(crawler);
    await go("overview");
    await textOf("h1").toBe("Idle");
    await textOf(".tile").toBe("Crawled 7 Queued 0 Due 7 Failed 1 Skipped 1");
    await textOf(".bars").toContain("2xx 3 301 1 403 1 404 1 410 1 Under an hour 7");
    await textOf("[data-heading=Ended] .badge").toBe("Page budget spent Finished Finished");
    expect(await page.getByRole("img", { name: "rising to 7 pages" }).locator("canvas").isVisible()).toBe(true);
  });

  test("hosts show their pace and robots.txt, and their failures can be requeued", async () => {
    const robots = { headers: { "content-type": "text/plain" }, body: "User-agent: *\nCrawl-delay: 2" };
    const { site, crawler } = await crawledSite(["/error"], { "/robots.txt": robots, "/error": { status: 403 } });
    const { page, go, textOf } = await open(crawler);
    await go("hosts");
    await textOf("tbody").toBe(`${site.origin} Set 2 s Crawl-delay Obeyed 2 0 0 Requeue 1`);
    await page.getByLabel("Requeue the failures of").click();
    await textOf("[data-heading=Due]").toBe("1");
  });

  test("changes can be filtered, and have their diffs side by side", async () => {
    const { site, crawler } = await recrawled();
    const { page, go, textOf } = await open(crawler);
    await go("changes");
    await textOf(".diff .removed").toBe('price: "12" It costs 12 pounds today.');
    await textOf(".diff ins").toBe('"15" 15');
    await page.getByLabel("Kind").selectOption("gone");
    await textOf(".timeline .url").toBe(site.url("/shop/desk"));
    await page.reload();
    await textOf(".timeline .badge").toBe("gone");
    await go("changes?baseline=on&part=BLOG");
    await textOf(".timeline .badge").toBe("baseline");
  });

  test("a page is found by filter or by search, and shows its fields, versions, links and why", async () => {
    const { site, crawler } = await recrawled();
    const { page, go, textOf, card } = await open(crawler);
    await go("pages?stage=missing&part=shop");
    await textOf("tbody .url").toBe(site.url("/shop/desk"));
    await go("search?words=pounds");
    await textOf("mark").toBe("pounds");
    await page.getByRole("link", { name: "About lamp" }).click();
    await card("Fields").toBe("Fields price 15");
    await card("Links in").toBe(`Links in · 2 ${site.url()} ${site.url("/blog/post")}`);
    await card("Links out").toBe(`Links out ${site.url("/lost")}`);
    await card("Why").toContain("--recrawl-after 1d");
    await page.getByRole("link", { name: "Version 1" }).click();
    await card("Text").toContain("It costs 12 pounds");
    await go("page?url=https://example.com/");
    await card("Why").toContain("--scope host");
  });

  test("a hit names its section", async () => {
    const body = '<title>Guide</title><h1>Guide</h1><h2 id="knots">Knots</h2><p>A bowline never slips.';
    const [site, crawler] = [await startSite({ "/": body }), await startCrawler()];
    await crawler.crawl({ seeds: [site.url()] });
    const { go, textOf } = await open(crawler);
    await go("search?words=bowline");
    await textOf(".hits .faint.note").toMatch(/^Knots\s+#knots$/);
  });

  test("a long list comes in pages", async () => {
    const { site, crawler } = await crawledSite(paths(50), { "*": ({ url }) => article(url) });
    const { page, go, textOf } = await open(crawler);
    await go("pages");
    await page.getByRole("link", { name: "Next" }).click();
    await textOf("tbody .url").toBe(site.url("/p49"));
  });

  test("sections are drawn by their size, and lead down", async () => {
    const { site, crawler } = await recrawled();
    const { page, go, textOf } = await open(crawler);
    await go("sections");
    await textOf("tbody").toMatch(/^\(pages in this folder\) 4 2 .* shop\/ 2 1 .* blog\/ 1 0 /);
    const areas = await page
      .locator(".treemap a")
      .evaluateAll((cells) => cells.map((cell) => cell.offsetWidth * cell.offsetHeight));
    expect(areas.map((area) => Math.round(area / areas[2]))).toEqual([4, 2, 1]);
    await page.locator(".treemap a.good").click();
    await textOf(".breadcrumbs").toContain(`${site.url()}blog/`);
  });

  test("problems are listed, and can be downloaded as CSV", async () => {
    const { site, crawler } = await recrawled();
    const { page, go, textOf } = await open(crawler);
    await go("problems");
    await textOf("tbody").toContain(`${site.url("/lost")} 404 ${site.url("/shop/lamp")}`);
    for (const [name, text] of Object.entries({
      Errors: "HTTP error: 403",
      Anchors: "No broken anchors",
      Noisy: "No noisy pages",
      Traps: "No traps",
      Skipped: "out-of-scope",
      Redirects: "/old 301",
    })) {
      await page.getByRole("link", { name }).click();
      await textOf(".live").toContain(text);
    }
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
    expect(download.suggestedFilename()).toBe("redirects.csv");
    expect(readFileSync(await download.path(), "utf8")).toMatch(/^\ufeffurl,status,hops.*\nhttp:.*\/old,301,1,false/);
  });

  test("a title, a URL and a text that are markup stay text in every view", async () => {
    const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
    const escaped = markup.replaceAll("<", "&lt;");
    const path = `/'onfocus='alert(3)/${encodeURIComponent(markup)}/?q=&lt;b&gt;`;
    const body = (word: string) =>
      `<title>${escaped}</title><p class=x>The ${word} story ${escaped}<script>alert(4)</script>`;
    const { site, crawler, nextDay } = await crawledSite(
      [path.replaceAll("&", "&amp;")],
      { "*": body("old") },
      { extract: "x=.x" },
    );
    site.serve({ "*": body("new") });
    await nextDay();
    const { page, go, textOf } = await open(crawler);
    for (const view of [
      "overview",
      "pages",
      "changes",
      "search?words=onerror",
      `page?url=${encodeURIComponent(site.url(path))}`,
      "sections",
    ]) {
      await go(view);
      await textOf("main").toContain(view === "sections" ? "'onfocus='alert(3)/" : markup);
      if (view !== "sections" && view !== "overview") await textOf("main").toContain(site.url(path));
      if (view === "changes") {
        await page.getByText("Try an ignore rule").click();
        await textOf(".hidden-lines").toContain(markup);
      }
      expect(await page.locator("main :is(img, script, [onfocus])").count()).toBe(0);
    }
  });

  test("an empty crawl says what to do in every view", async () => {
    const crawler = await startCrawler();
    await crawler.config.set("delay", "1s");
    const { page, go, textOf } = await open(crawler);
    for (const view of VIEWS) {
      await go(view);
      await page.locator(".empty").waitFor();
    }
    await go("overview");
    await textOf(".headline code").toContain("crawlite crawl https://example.com --db ");
    await go("problems");
    await textOf(".empty strong").toBe("Nothing has been crawled yet");
  });

  test("a report that is empty halfway through a crawl says so", async () => {
    const { crawler } = await crawledSite(paths(3), { "*": ({ url }) => article(url) }, { maxPages: 2 });
    const { go, textOf } = await open(crawler);
    await go("problems");
    await textOf(".empty").toMatch(/^No broken links so far The crawl has yet to visit 2 URLs/);
  });

  test("each view has a title of its own", async () => {
    const { site, crawler } = await recrawled();
    const { page, go } = await open(crawler);
    const titles = [];
    for (const view of [...VIEWS, "problems?report=slow", "pages?part=shop", `page?url=${site.url("/shop/lamp")}`]) {
      await go(view);
      titles.push((await page.title()).replace(" · crawl.db · crawlite", ""));
    }
    expect(titles.join(" | ")).toBe(
      "Overview | Hosts | Changes | Pages | story · Search | Sections | Broken links · Problems | Slow · Problems | " +
        "shop · Pages | About lamp",
    );
  });

  test("it fits a narrow window, follows the dark scheme and works by keyboard", async () => {
    const { site, crawler } = await recrawled();
    const { page, go, textOf } = await open(crawler, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
    for (const view of [...VIEWS, `page?url=${site.url("/shop/lamp")}`]) {
      await go(view);
      if (view === "changes") {
        await page.getByText("Try an ignore rule").click();
        await textOf(".verdict").toContain("tried");
      }
      expect(await page.evaluate("document.documentElement.scrollWidth"), view).toBe(360);
    }
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(await background()).toBe("rgb(15, 19, 25)");
    await page.getByText("Theme: auto").click();
    expect(await background()).toBe("rgb(245, 246, 248)");

    await go("overview");
    for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await textOf("h1").toBe("Hosts");
    await page.keyboard.press("Tab");
    await textOf(":focus").toBe("Requeue all failures");
  });
});
