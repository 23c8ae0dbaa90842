import { expect, test } from "vitest";
import { type ChangeOptions, UsageError } from "../../src/index.js";
import { OUTAGE, storeChanges } from "../notify/support.js";
import { links, paths } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";

const shop = (price: string, more = "") => article("lamp", `<p>Yours for <b class="price">${price}</b></p>${more}`);

test("filters by pattern, word and field, with or without diffs", async () => {
  const routes = {
    "/shop/a": shop("£1,299.00"),
    "/shop/b": shop("999,00 €", "<p>Sale in the Straße"),
    "/news": article("news", "<p>Open on Monday."),
    "/old": article("old", "<p>The ferry runs daily."),
  };
  const { site, changes, nextDay } = await crawledSite(Object.keys(routes), routes, { extract: "price=.price" });
  site.serve({
    "/shop/a": shop("£999.00"),
    "/shop/b": shop("1.299,00 €"),
    "/news": article("news", `<p>CLOSED on Monday.${links("/new")}`),
    "/new": article("new", "<p>The ferry is sold."),
    "/old": { status: 410 },
  });
  await nextDay();
  const found = async (options: ChangeOptions) =>
    (await changes({ baseline: false, ...options })).map(({ url }) => url.slice(site.origin.length)).sort();

  expect(await found({ include: ["/shop/", "/old"], exclude: "/*b$" })).toEqual(["/old", "/shop/a"]);
  expect(await found({ match: "closed" })).toEqual(["/news"]);
  expect(await found({ match: ["STRASSE", "open on"], diff: true })).toEqual(["/news", "/shop/b"]);
  expect(await found({ match: "ferry" })).toEqual(["/new", "/old"]);
  expect(await found({ match: "long story", kind: "changed" })).toEqual([]);
  expect(await found({ fell: "price" })).toEqual(["/shop/a"]);
  expect(await found({ rose: "price" })).toEqual(["/shop/b"]);
  expect(await found({ fell: "price", rose: "price", match: "€" })).toEqual(["/shop/b"]);
  expect(await changes({ fell: "price" })).toEqual([expect.not.objectContaining({ diff: expect.anything() })]);

  await expect(changes({ fell: "prize" })).rejects.toThrow(
    '--fell "prize" is not a field of this crawl; did you mean price?',
  );
  await expect(changes({ include: "shop" })).rejects.toThrow('--include "shop" can never match');
  await expect(changes({ match: "" })).rejects.toThrow("--match needs a value");
});

test("a limit counts what is given, and a cursor skips nothing that passes", async () => {
  const pages = ["/a", "/b", "/c", "/d", "/e"];
  const { site, changes, nextDay } = await crawledSite(pages, { "*": ({ url = "" }) => article(url) });
  await changes({ cursor: "mine" });
  for (const path of pages) {
    site.serve({ [path]: article(path, `<p>${"/a/c/d".includes(path) ? "Sold" : "Kept"} at ${path}`) });
    await nextDay();
  }
  const found = async (options: ChangeOptions) =>
    (await changes({ match: "sold", ...options })).map(({ url }) => url.slice(site.origin.length));
  expect(await found({ limit: 2 })).toEqual(["/d", "/c"]);
  expect(await found({ limit: 2, cursor: "mine" })).toEqual(["/a", "/c"]);
  expect(await found({ limit: 2, cursor: "mine" })).toEqual(["/d"]);
  expect(await changes({ cursor: "mine" })).toEqual([]);
});

const TIPS = ["Oil your blocks", "Whip your rope ends", "Air your sails", "Check your anodes"];
const yard = (night: number) =>
  article(
    "yard",
    `<p class="tip">Tip of the day: ${TIPS[night]}.</p><p id="hours">We open at ${night > 1 ? 8 : 9}.</p>`,
  );

async function watchedYard(options = {}) {
  const watched = await crawledSite(["/a"], { "/a": yard(0) }, options);
  for (const night of [1, 2, 3]) {
    watched.site.serve({ "/a": yard(night) });
    await watched.nextDay();
  }
  return watched;
}

test("a rule is tried on the stored versions, and sets nothing", async () => {
  const { site, changes } = await watchedYard();
  const left = (options: ChangeOptions) => changes({ kind: "changed", ...options });
  const [, edit] = await left({});
  for (const rule of [
    { ignoreText: "tip of the day" },
    { ignoreSelector: "/a .tip" },
    { changeSelector: `${site.url("/a")} #hours` },
  ]) {
    expect(await left(rule)).toEqual([edit]);
  }
  const [{ diff } = {}] = await left({ ignoreSelector: ".tip", diff: true });
  expect([diff?.includes("+We open at 8."), diff?.includes("Tip")]).toEqual([true, false]);
  expect(await left({ ignoreText: "Tip of the day:*", match: "sails" })).toEqual([]);
  expect(await left({ ignoreText: "/b Tip of the day:*" })).toHaveLength(3);
  expect(await changes({ ignoreText: "*" })).toMatchObject([{ kind: "added" }, { kind: "added" }]);
  expect(await left({})).toHaveLength(3);
  await expect(left({ ignoreSelector: "p >" })).rejects.toThrow('--ignore-selector "p >" is not a CSS selector');
});

test("a tried selector that does nothing is named, and silences nothing", async () => {
  const { changes } = await watchedYard();
  const warnings: string[] = [];
  const rules = { kind: "changed", changeSelector: ".huors", ignoreSelector: "/b .tip" };
  expect(await changes({ ...rules, onWarning: (warning) => warnings.push(warning) })).toHaveLength(3);
  expect(warnings).toEqual([
    '--ignore-selector "/b .tip" is for none of the pages whose changes were tried',
    '--change-selector ".huors" matches nothing on any page that it was tried on',
  ]);
  await expect(changes(rules)).rejects.toThrow(UsageError);
});

test("a change whose versions are not kept stays listed", async () => {
  const { changes } = await watchedYard({ keepVersions: 2 });
  expect(await changes({ kind: "changed", ignoreText: "*" })).toHaveLength(2);
});

test("where only text is kept, a text can be tried and a selector cannot", async () => {
  const { changes } = await watchedYard({ store: "text" });
  expect(await changes({ kind: "changed", ignoreText: "Tip of the day" })).toHaveLength(1);
  await expect(changes({ ignoreSelector: ".tip" })).rejects.toThrow("the HTML of those versions was not kept");
});

test("a sitewide change is matched and tried by its lines, and goes by its site", async () => {
  const routesWith = (notice: string) => ({ "*": ({ url = "" }) => article(url, `</p>${notice}`) });
  const { site, changes, nextDay } = await crawledSite(paths(14), routesWith(""));
  site.serve(
    routesWith(
      '<div class="notice"><p>The yard is closing down for good.</p><p>Thank you for all the years.</p></div>',
    ),
  );
  await nextDay();
  const count = async (options: ChangeOptions) => (await changes({ kind: "sitewide", ...options })).length;
  const passing = [
    { match: "CLOSING" },
    { include: site.url("/other/") },
    { exclude: "/p" },
    { changeSelector: ".notice" },
  ];
  for (const options of passing) expect([options, await count(options)]).toEqual([options, 1]);
  const dropping = [
    { match: "opening" },
    { include: "example.org/" },
    { exclude: site.origin },
    { ignoreText: ["closing down", "Thank you*"] },
    { ignoreText: "closing down", match: "closing" },
    { ignoreSelector: ".notice" },
  ];
  for (const options of dropping) expect([options, await count(options)]).toEqual([options, 0]);
  expect(await changes({ kind: "sitewide", ignoreText: "Thank you*", diff: true })).toMatchObject([
    { noise: ["+Thank you for all the years."] },
  ]);
});

test("a site that is down passes words and any pattern on that site, and a seed only its own", async () => {
  const { site, crawler, changes } = await crawledSite(["/a"], { "/a": article("a") });
  storeChanges(crawler, [
    ["down", site.url(), OUTAGE],
    ["down", site.url("/a"), { outage: { ...OUTAGE.outage, scope: "seed" } }],
  ]);
  const scopes = async (options: ChangeOptions) =>
    (await changes({ kind: "down", ...options })).map(({ scope }) => scope);
  expect(await scopes({ match: "closed" })).toEqual(["site", "seed"]);
  expect(await scopes({ include: "/shop/" })).toEqual(["site"]);
  expect(await scopes({ exclude: ["/a", "/$"] })).toEqual(["site"]);
  expect(await scopes({ include: "https://example.org/" })).toEqual([]);
});

test("a selector is tried on the sitewide lines of past nights, which no stored response holds", async () => {
  const tips = ["Oil your blocks often", "Whip every rope end", "Air the sails in May", "Check anodes in spring"];
  const routesAt = (night: number) => {
    const notice = night === 1 ? "<p>The slipway is shut until the repairs are done.</p>" : "";
    return { "*": ({ url = "" }) => article(url, `</p><p class="tip">${tips[night]}, says the skipper.</p>${notice}`) };
  };
  const { site, changes, nextDay } = await crawledSite(paths(14), routesAt(0));
  for (const night of [1, 2, 3]) {
    site.serve(routesAt(night));
    await nextDay();
  }
  expect(await changes({ kind: "sitewide" })).toHaveLength(3);
  expect(await changes({ kind: "sitewide", ignoreSelector: ".tip", diff: true })).toMatchObject([
    {
      diff: expect.stringContaining("+The slipway"),
      noise: [expect.stringMatching(/^-Oil/), expect.stringMatching(/^\+Whip/)],
    },
    {
      diff: expect.stringContaining("-The slipway"),
      noise: [expect.stringMatching(/^-Whip/), expect.stringMatching(/^\+Air/)],
    },
  ]);
});
