// Only what someone was shown counts as seen.
import { describe, expect, test } from "vitest";
import { DAY } from "../support/crawl.js";
import { noBrowser, open, recrawled, sharedBrowser } from "./support.js";

/** A crawl with changes that are three days old, and that came after the last look. */
async function unseen(viewport = { width: 1280, height: 720 }) {
  const { crawler } = await recrawled();
  await crawler.look(1);
  crawler.clock.skip(3 * DAY);
  const opened = await open(crawler, { viewport });
  return {
    ...opened,
    isStillNews: async () => {
      await opened.page.mouse.move(20, 20);
      await opened.page.waitForResponse("**/api/activity?*");
      expect(await crawler.lastLook()).toMatchObject({ changeId: 1 });
    },
    isSeen: async () =>
      expect
        .poll(() => crawler.lastLook(), { timeout: 20_000 })
        .toMatchObject({ changeId: await crawler.lastChangeId() }),
  };
}

describe.skipIf(noBrowser)("a change is not marked as seen", () => {
  sharedBrowser();

  test("by a period that leaves it out", async () => {
    const { go, page, textOf, isStillNews, isSeen } = await unseen();
    await go("overview?period=1d");
    await textOf(".news").toContain("Nothing has changed");
    await isStillNews();
    await page.getByRole("link", { name: "Last look" }).click();
    await isSeen();
  });

  test("while its card is out of sight", async () => {
    const { go, page, textOf, isStillNews, isSeen } = await unseen({ width: 400, height: 200 });
    await go("overview");
    await textOf(".news").toContain("1 gone");
    await isStillNews();
    await page.locator(".news").scrollIntoViewIfNeeded();
    await isSeen();
  });
});
