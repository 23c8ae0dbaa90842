import { expect, test } from "vitest";
import type { Crawler, IgnoreRule } from "../../src/index.js";
import { paths } from "../support/crawl.js";
import { all } from "../support/history.js";
import { rotatingSite, SAYINGS } from "../support/rotating.js";

const tip = (night: number) => `<p>Tip of the day: ${SAYINGS[night]}.</p>`;

async function latest(crawler: Crawler, urlPart = "", kind = "changed"): Promise<number> {
  return (await all(crawler.changes({ kind, urlPart, limit: 1 })))[0].id;
}

test("a single change is enough for a rule that quiets it, and the next like it", async () => {
  const cases: [part: (night: number) => string, rule: string][] = [
    [tip, "Tip of the day: *"],
    [
      (night) => `<p>Moored here: ${night + 3} boats and ${night + 7} dinghies</p>`,
      "Moored here: * boats and * dinghies",
    ],
    [(night) => `<p>${SAYINGS[night]}, says the old skipper</p>`, "*, says the old skipper"],
    [(night) => `<div class="saying"><p>${SAYINGS[night]}</p></div>`, ".saying"],
  ];
  const parts = Object.fromEntries(cases.map(([part], n) => [`/p${n}`, part]));
  const { crawler, nextNight } = await rotatingSite(parts, { nights: 1 });
  for (const [n, [, value]] of cases.entries()) {
    const id = await latest(crawler, `/p${n}`);
    const [rule] = await crawler.suggestRules(id);
    expect(rule).toMatchObject({ value, scope: "page" });
    expect(await all(crawler.tryRule(id, rule))).toMatchObject([{ id, outcome: "quieted" }]);
    const setting = await crawler.settingFor(id, rule);
    await crawler.config.set(setting.key, setting.value);
    expect(await all(crawler.tryRule(id, rule))).toMatchObject([{ outcome: "quiet" }]);
  }
  expect((await nextNight()).news).toEqual([]);
});

test("a trial keeps to its scope, and names the lines that it hides", async () => {
  const priced = (night: number) => `<p>Tip of the day: buy oars at £${20 + night}.</p><p>${SAYINGS[night]} now</p>`;
  const { crawler } = await rotatingSite({ "/tip": tip, "/oars": priced }, { nights: 2 });
  const id = await latest(crawler, "/tip");
  const tried = async (scope: IgnoreRule["scope"]) =>
    (await all(crawler.tryRule(id, { kind: "text", value: "Tip of the day:*", scope })))
      .map(({ outcome, hidden, hidesPrice }) => `${outcome} ${hidden.length} ${hidesPrice}`)
      .sort();
  expect(await tried("page")).toEqual(["quieted 2 false", "quieted 2 false"]);
  expect(await tried("site")).toEqual(["left 2 true", "left 2 true", "quieted 2 false", "quieted 2 false"]);
  expect(await tried("all")).toEqual(await tried("site"));
});

test("a sitewide change gets a rule for its site", async () => {
  const { crawler, site } = await rotatingSite(Object.fromEntries(paths(14).map((path) => [path, tip])), { nights: 3 });
  const id = await latest(crawler, "", "sitewide");
  const [rule] = await crawler.suggestRules(id);
  expect(await crawler.settingFor(id, rule)).toEqual({ key: "ignore-text", value: `${site.url()} Tip of the day:*` });
  expect((await all(crawler.tryRule(id, rule))).map(({ outcome }) => outcome)).toEqual(Array(3).fill("quieted"));
  await expect(crawler.settingFor(id, { ...rule, scope: "page" })).rejects.toThrow("cannot quiet a sitewide");
});

test("a rule for all sites leaves the crawl's other rules, and its text stays text", async () => {
  const { crawler } = await rotatingSite({ "/tip": tip }, { nights: 1 });
  await crawler.config.set("ignore-selector", ".advert");
  const id = await latest(crawler);
  for (const [kind, value] of [
    ["selector", ".promo"],
    ["text", "/shop/ opens"],
  ] as const) {
    const setting = await crawler.settingFor(id, { kind, value, scope: "all" });
    await crawler.config.set(setting.key, setting.value);
  }
  const rules = (await crawler.config.list()).filter(({ key }) => /^ignore-(?:text|selector)$/.test(key));
  expect(rules.map(({ value }) => value)).toEqual([".advert", "/ .promo", "/ /shop/ opens"]);
});

test("a version that is not kept cannot be tried, and a bad rule gets a message", async () => {
  const { crawler } = await rotatingSite({ "/tip": tip }, { nights: 1, keepVersions: 1 });
  const id = await latest(crawler);
  const rule: IgnoreRule = { kind: "text", value: "Tip*", scope: "page" };
  expect(await crawler.suggestRules(id)).toEqual([]);
  expect(await all(crawler.tryRule(id, rule))).toMatchObject([{ outcome: "unknown" }]);
  await expect(crawler.settingFor(id, { ...rule, value: " " })).rejects.toThrow("needs a text");
  await expect(crawler.settingFor(id, { ...rule, kind: "selector", value: "p[" })).rejects.toThrow("p[");
  await expect(crawler.settingFor(1, rule)).rejects.toThrow("changed or sitewide");
});

test("a selector cannot be tried on versions that were kept as text", async () => {
  const boxed = (night: number) => `<div class="tip">${tip(night)}</div>`;
  const own = (night: number) => `<div class="tip"><p>${SAYINGS[night]} today</p></div>`;
  const parts = { ...Object.fromEntries(paths(14).map((path) => [path, boxed])), "/own": own };
  const { crawler } = await rotatingSite(parts, { nights: 1, store: "text" });
  for (const id of [await latest(crawler, "/own"), await latest(crawler, "", "sitewide")]) {
    const [first] = await all(crawler.tryRule(id, { kind: "selector", value: ".tip", scope: "site" }));
    expect(first).toMatchObject({ id, outcome: "unknown" });
  }
});
