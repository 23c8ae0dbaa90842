// The morning's answer, and the way from a change to a rule, on both databases.
import { describe, expect, test } from "vitest";
import { DAY, paths } from "../support/crawl.js";
import { article } from "../support/history.js";
import { noPostgres, sharedServer } from "../support/postgres.js";
import { rotatingSite, SAYINGS } from "../support/rotating.js";
import { startSite } from "../support/site.js";
import { noBrowser, open, recrawled, sharedBrowser } from "./support.js";

const tip = (night: number) => `<p>Tip of the day: ${SAYINGS[night]}.</p>`;

function tests(newDb: () => string | undefined): void {
  sharedBrowser();

  test("it opens on what happened since the last look", async () => {
    const parts = Object.fromEntries(paths(14).map((path) => [path, tip]));
    const options = { db: newDb(), nights: 0, retries: 0, patience: "1s" };
    const { crawler, nextNight, nextDay } = await rotatingSite(parts, options);
    const shop = await startSite({ "/": article("shop", "<p>We open at nine.") });
    const mill = await startSite({ "/": article("mill") });
    await crawler.crawl({
      seeds: crawler.write("seeds.csv", `url,name\n${shop.url()},The shop\n${mill.url()},The mill\n`),
    });
    const evening = await open(crawler);
    await evening.go("");
    await evening.textOf(".news").toMatch(/^In the last week .*Nothing has changed/);
    await expect.poll(() => crawler.lastLook()).not.toBeNull();
    await evening.page.close();

    mill.serve({ "/": { status: 500 } });
    shop.serve({ "/": article("shop", "<p>We are closed for the winter.") });
    await nextNight();
    for (const _night of [2, 3]) await nextDay();

    const { go, page, textOf, card } = await open(crawler);
    await go("");
    await card("Sites that are down").toMatch(/The mill The whole site Down HTTP error: 500/);
    await textOf(".news h2").toMatch(/^Since your last look · .* · 1 change on 1 site$/);
    await textOf(".news .timeline").toMatch(/sitewide .* One edit on 14 pages.* Whip every rope end/);
    await textOf(".news .rows tbody").toBe(`The shop ${shop.origin} 1 changed About shop`);
    // A reload is the same look.
    await go("");
    await page.getByText("1 changed").click();
    await textOf(".timeline .url").toBe(shop.url());

    await page.goBack();
    await page.getByText("Mark as seen").click();
    await textOf(".news").toContain("Nothing has changed");
    mill.serve({ "/": article("mill") });
    crawler.clock.skip(DAY);
    await crawler.crawl();
    await textOf(".news .timeline").toMatch(/up The mill It answers again, after 3 d/);
    await textOf("main").not.toContain("Sites that are down");
  });

  test("one step tries an ignore rule on the history, and another sets it", async () => {
    const hours = (night: number) => `<p>We open at ${night > 1 ? 8 : 9}.</p>`;
    const parts = { "/yard": (night: number) => tip(night) + hours(night) };
    const { site, crawler, nextNight } = await rotatingSite(parts, { db: newDb(), nights: 3 });
    const rules = async () => (await crawler.config.list()).filter(({ key }) => key === "ignore-text");
    const { go, page, textOf } = await open(crawler);
    await go("changes");
    await page.getByText("Try an ignore rule").first().click();
    await textOf(".verdict").toBe("It would have quieted this change. Of 3 changes tried, it quiets 2 and leaves 1.");
    await textOf(".hidden-lines").toContain("Tip of the day: Air the sails.");
    expect(await rules()).toMatchObject([{ value: "" }]);

    const [rule, set] = [page.getByLabel("Rule", { exact: true }), page.getByText("Set this rule")];
    const suggested = await rule.inputValue();
    await rule.fill("p[");
    expect(await set.isDisabled()).toBe(true);
    await page.getByLabel("Kind of rule").selectOption("selector");
    await rule.press("Enter");
    await textOf(".rule .problem").toContain("p[");
    await page.getByText(suggested, { exact: true }).click();

    await set.click();
    await page.getByText("Undo").click();
    await textOf(".outcome").toContain("taken back");
    expect(await rules()).toMatchObject([{ value: "" }]);
    await set.click();
    await textOf(".rule").toContain("The crawl now has");
    await textOf(".diff .noise").toContain("Tip of the day");
    expect(await rules()).toMatchObject([{ value: `${site.url("/yard")}$ Tip of the day:*` }]);
    expect((await nextNight()).news).toEqual([]);
  });
}

describe.skipIf(noBrowser)("the dashboard on SQLite", () => tests(() => undefined));

describe.skipIf(noBrowser || noPostgres)("the dashboard on PostgreSQL", () => {
  const server = sharedServer();
  tests(() => server().newUrl());

  test("every view has its answer", async () => {
    const { site, crawler } = await recrawled({ db: server().newUrl() });
    const { go, page, textOf } = await open(crawler);
    await go("problems");
    const reports = await page.locator(".tabs a").evaluateAll((tabs) => tabs.map((tab) => tab.hash.slice(2)));
    const lamp = encodeURIComponent(site.url("/shop/lamp"));
    const views = {
      overview: "1 gone",
      [`hosts?part=${site.host}&troubled=on`]: "Requeue",
      [`changes?part=LAMP&origin=${site.origin}`]: "It costs 15 pounds",
      "pages?status=403": "/error",
      "pages?stage=skipped&reason=out-of-scope": "example.com",
      [`pages?folder=${site.url("/shop/")}&role=content`]: "About lamp",
      "pages?part=https://example.com/": "--scope host",
      "search?words=pounds": "1 page",
      sections: "shop/",
      [`page?url=${lamp}`]: "Links in · 2",
      ...Object.fromEntries(reports.map((view) => [view, "Download CSV"])),
    };
    for (const [view, text] of Object.entries(views)) {
      await go(view);
      await textOf("main").toContain(text);
      expect(await page.getByRole("alert").allInnerTexts(), view).toEqual([]);
    }
  });
});
