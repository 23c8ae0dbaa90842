// The controls of a rule, in the hands of someone who is quick.
import { describe, expect, test } from "vitest";
import { rotatingSite, SAYINGS } from "../support/rotating.js";
import { noBrowser, open, sharedBrowser } from "./support.js";

async function tips() {
  const parts = { "/yard": (night: number) => `<p>Tip of the day: ${SAYINGS[night]}.</p>` };
  const { crawler } = await rotatingSite(parts, { nights: 2 });
  const opened = await open(crawler);
  await opened.go("changes");
  return { ...opened, entries: opened.page.locator(".timeline > li") };
}

describe.skipIf(noBrowser)("an ignore rule", () => {
  sharedBrowser();

  test("is set once by two presses, and other trials follow it", async () => {
    const { page, textOf, entries } = await tips();
    for (const entry of await entries.all()) await entry.getByText("Try an ignore rule").click();
    await textOf(".verdict").toMatch(/^(?:It would have quieted this change. Of 2 changes tried, [^.]*. ?){2}$/);
    await entries.first().getByText("Set this rule").press("Enter");
    await textOf(".rule").toContain("now has");
    await textOf(":focus").toBe("Set this rule");
    await page.keyboard.press("Enter");
    await textOf(".verdict").toMatch(/^It would have quieted .* quiet this change already/);

    await page.getByText("Undo").press("Enter");
    await textOf(".verdict").not.toContain("already");
    await textOf(":focus").toBe("Set this rule");
  });

  test("cannot be set before its trial has ended", async () => {
    const { page, textOf, entries } = await tips();
    await page.route("**/api/trial?*", async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), done: false } }),
    );
    await entries.first().getByText("Try an ignore rule").click();
    await textOf(".verdict").toContain("so far");
    expect(await page.getByText("Set this rule").isDisabled()).toBe(true);
    await page.unrouteAll({ behavior: "wait" });
    await page.getByText("Set this rule").click();
    await textOf(".rule").toContain("now has");
  });
});
