// From a count, a link or some pasted text to the very rows that are meant.
import { describe, expect, test } from "vitest";
import { links, paths, redirect } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { noBrowser, open, recrawled, sharedBrowser } from "./support.js";

const ROBOTS = { headers: { "content-type": "text/plain" }, body: "User-agent: *\nDisallow: /staff" };
const CHALLENGE = { status: 403, headers: { "cf-mitigated": "challenge" } };

describe.skipIf(noBrowser)("the dashboard", () => {
  sharedBrowser();

  test("lists the pages behind a link that redirects to a 404, with the address to look for", async () => {
    const routes = {
      "*": ({ url }) => article(url, links("/old")),
      "/old": redirect("/lost"),
      "/lost": { status: 404 },
    };
    const { site, crawler } = await crawledSite(paths(7), routes);
    const { go, page, textOf } = await open(crawler);
    await go("problems");
    await page.getByText("and 4 other pages").click();
    await textOf("section:has(> h2:text('Links in')) li").toBe(
      paths(7)
        .map((path) => `${site.url(path)} links to ${site.url("/old")}`)
        .join(" "),
    );
  });

  test("lists just the pages that link to a broken anchor", async () => {
    const routes = { "*": ({ url }) => article(url, links("/guide#nowhere")), "/guide": article("guide") };
    const { site, crawler } = await crawledSite(["/guide", ...paths(5)], routes);
    const { go, page, textOf } = await open(crawler);
    await go("problems?report=anchors");
    await page.getByText("and 2 other pages").click();
    await textOf("tbody .url").toBe(["/guide#nowhere", ...paths(5)].map((path) => site.url(path)).join(" "));
  });

  test("says why a pasted URL was not crawled, and filters the skipped ones by reason", async () => {
    const pages = ["/staff/rota", "/drafts/one"];
    const { site, crawler } = await crawledSite(pages, { "/robots.txt": ROBOTS }, { exclude: "/drafts/" });
    const { go, page, textOf, card } = await open(crawler);
    await go("pages");
    for (const [path, reason] of Object.entries({
      "/staff/rota": "Disallow: /staff",
      "/drafts/one": "--exclude /drafts/",
      "/staff/unknown": "Disallow: /staff",
      "/unknown": "seed",
    })) {
      await page.getByRole("searchbox").fill(site.url(path));
      await page.keyboard.press("Enter");
      await card("Why this URL was not crawled").toContain(site.url(path));
      await card("Why this URL was not crawled").toContain(reason);
    }
    for (const view of ["pages?stage=skipped", "problems?report=skipped"]) {
      await go(view);
      await page.getByLabel("Reason").selectOption("robots");
      await textOf("tbody td:first-child").toBe(site.url("/staff/rota"));
    }
    expect(await page.getByText("Download CSV").getAttribute("href")).toContain("reason=robots");
    await go("pages?part=rota");
    await textOf(".live").toMatch(/^No page in that state matches, but these URLs do.*rota robots/);
  });

  test("finds a page and its changes by what a person types", async () => {
    const { site, crawler } = await crawledSite(["/café", "/tea"], { "*": ({ url }) => article(url) });
    const { go, textOf } = await open(crawler);
    for (const part of ["café", "  caf ", site.url("/café#menu")]) {
      for (const view of ["pages?", "changes?baseline=on&"]) {
        await go(`${view}part=${encodeURIComponent(part)}`);
        await textOf(".live .url").toBe(site.url("/caf%C3%A9"));
      }
    }
    await go(`hosts?part=${encodeURIComponent(` ${site.url("/tea")} `)}`);
    await textOf("tbody .url").toBe(site.origin);
  });

  test("leads from a status or a folder to just its rows", async () => {
    const routes = {
      "/a/moved": redirect("/", 301),
      "/a/found": redirect("/", 302),
      "/a/deep/no": { status: 403 },
      "/a/deep/pay": { status: 402 },
    };
    const { site, crawler } = await crawledSite(Object.keys(routes), routes);
    const { go, page, textOf } = await open(crawler);
    for (const [status, path] of Object.entries({ 302: "/a/found", 403: "/a/deep/no" })) {
      await go("overview");
      await page.getByRole("link", { name: status, exact: true }).click();
      await textOf("tbody .url").toBe(site.url(path));
    }
    await go(`sections?prefix=${site.url("/a/")}`);
    await page.locator("tbody").getByText("(pages in this folder)").click();
    await textOf("tbody .url").toBe(`${site.url("/a/moved")} ${site.url("/a/found")}`);
    await page.getByText("Directly in").click();
    await textOf("tbody .url").toContain("/a/deep/no");
  });

  test("leads from the smaller sections to just those", async () => {
    const pages = paths(63, "/f").flatMap((folder, n) => paths(n < 60 ? 2 : 1, `${folder}/p`));
    const { crawler } = await crawledSite(pages, { "*": ({ url }) => article(url) }, { trapGuard: false });
    const { go, page, textOf } = await open(crawler);
    await go("sections");
    await page.locator("tbody").getByText("(smaller sections)").click();
    await textOf(".breadcrumbs").toContain("without its 60 largest");
    expect((await page.locator("tbody .url").allInnerTexts()).sort()).toEqual([
      "(pages in this folder)",
      "f60/",
      "f61/",
      "f62/",
    ]);
  });

  test("counts the hits of a search, and gives the rest", async () => {
    const { crawler } = await crawledSite(paths(59), { "*": ({ url }) => article(url) });
    const { go, page, textOf } = await open(crawler);
    await go("search?words=story");
    await textOf(".total").toBe("1 to 50 of 60 pages");
    const first = await page.locator(".hits .url").allInnerTexts();
    await page.getByRole("link", { name: "Next" }).click();
    await textOf(".total").toBe("51 to 60 of 60 pages");
    expect(new Set([...first, ...(await page.locator(".hits .url").allInnerTexts())]).size).toBe(60);
  });

  test("shows an earlier version with its own links", async () => {
    const routes = { "*": ({ url }) => article(url), "/menu": article("menu", links("/soup")) };
    const { site, crawler, nextDay } = await crawledSite(["/menu"], routes);
    site.serve({ "/menu": article("menu", `<p>The winter brings other dishes.<p>${links("/stew")}`) });
    await nextDay();
    const { go, page, card } = await open(crawler);
    await go(`page?url=${site.url("/menu")}`);
    await card("Links out").toBe(`Links out ${site.url("/stew")}`);
    await page.getByRole("link", { name: "Version 1" }).click();
    await card("Links out").toBe(`Links out ${site.url("/soup")}`);
  });

  test("names each version once, and explains a seed in plain words", async () => {
    const { site, crawler } = await recrawled({ recrawlAfter: 0 });
    const { go, page, textOf, card } = await open(crawler);
    await go(`page?url=${site.url("/shop/desk")}`);
    await card("Versions").toMatch(/^Versions [^V]* gone [^V]* added Version 1, shown$/);
    await go(`page?url=${site.url()}`);
    await textOf(".lead .badge").toBe("ok 200 seed");
    await card("Why").toMatch(/is a seed/);
    expect(await page.locator("main").innerText()).not.toMatch(/\dT\d|about 0/);
  });

  test("shows a page's role and a failure's cause, and the hosts that block the crawl", async () => {
    const story = article("story", `<p>${"It is a long tale of the sea and of those who sail on it. ".repeat(9)}`);
    const routes = { "/story": story, "/story?ref=home": story, "/wall": CHALLENGE };
    const { site, crawler } = await crawledSite(Object.keys(routes), routes);
    const { go, page, textOf, card } = await open(crawler);
    await go("pages");
    await page.getByLabel("Role").selectOption("copy");
    await textOf("[data-heading=State]").toBe("ok 200 copy");
    await page.locator("tbody .title").click();
    await card("Record").toContain(`Role copy Copy of ${site.url("/story")}`);

    await go("pages?role=copy");
    await page.getByLabel("State").selectOption("failed");
    await page.getByLabel("Cause").selectOption("blocked");
    await textOf("[data-heading=State]").toMatch(/^failed 403 Bot wall/);
    await go("problems?report=blocked");
    await textOf("tbody").toContain(`${site.origin} such as ${site.url("/wall")} Bot wall`);
  });
});
