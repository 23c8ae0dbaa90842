import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { paths } from "../support/crawl.js";
import { all, article } from "../support/history.js";
import { PROSE, rotatingSite, SAYINGS } from "../support/rotating.js";

async function watched(...given: Parameters<typeof rotatingSite>) {
  const crawl = await rotatingSite(...given);
  return { ...crawl, noisy: (limit?: number) => all(crawl.crawler.report("noisy", { limit })) };
}

test("each page gets the narrowest rule, which spares its real edit, and is gone once that is set", async () => {
  const hours = (night: number) => `<p>We open at ${night > 2 ? 8 : 9}.</p>`;
  const { site, noisy, nextDay } = await watched({
    "/once": hours,
    "/tip": (night) => `<p>Tip of the day: ${SAYINGS[night]}.</p>${hours(night)}`,
    "/box": (night) => `<div class="css-1x9f3 saying"><p>${SAYINGS[night]}</p></div>${hours(night)}`,
    "/two": (night) => `<p>${SAYINGS[night]}, says the old skipper</p><p id="boat">${SAYINGS[4 - night]}!</p>`,
    "/bare": (night) => `<div><p>${SAYINGS[Math.min(night, 3)]}</p></div>`,
  });
  const rows = await noisy();
  expect(
    rows.map(({ rule, changes, visits, quieted, left, caution }) => [
      rule?.replaceAll(site.origin, ""),
      changes,
      visits,
      quieted,
      left,
      caution,
    ]),
  ).toEqual([
    ["--ignore-text '/tip$ Tip of the day:*'", 4, 5, 3, 1, null],
    ["--ignore-selector '/box$ .saying'", 4, 5, 3, 1, null],
    ["--ignore-text '/two$ * says the old skipper' --ignore-selector '/two$ #boat'", 4, 5, 4, 0, null],
    [
      expect.stringContaining("div:nth-of-type(1) > p:nth-of-type(1)'"),
      3,
      5,
      3,
      0,
      expect.stringContaining("by position"),
    ],
  ]);
  expect(rows[0]?.lines[0]).toBe("Tip of the day: Mind fog.");
  expect(await noisy(1)).toEqual(rows.slice(0, 1));

  for (const { options } of rows.slice(0, 3)) await nextDay(options, 0);
  expect((await noisy()).map(({ url }) => url)).toEqual([site.url("/bare")]);
});

test("a rule that hides a price or the page says so, and none is made for a field", async () => {
  const { noisy } = await watched(
    {
      "/price": (night) => `<p>Price today: £${10 + night}.00</p>`,
      "/field": (night) => `<p class="stock">${SAYINGS[night]}</p>`,
      "/loose": (night) => `${SAYINGS[night]}`,
    },
    { extract: "stock=.stock" },
  );
  expect(
    (await noisy()).map(({ options, caution }) => [
      options.ignoreText.map((text) => text.replace(/^\S+ /, "")),
      caution,
    ]),
  ).toEqual([
    [["Price today: £*"], "It hides a price."],
    [[], "No rule quiets a field, and these change: stock."],
    [["*"], "It hides the whole page, and any real edit there."],
  ]);
});

test.skipIf(process.platform === "win32")("a shell reads a rule as the words that were tried", async () => {
  const { noisy } = await watched({
    "/a,/b$c*": (night) => `<p>It's "$(echo x)" \`echo y\` \\ ! today: ${SAYINGS[night]}</p>`,
  });
  const [row] = await noisy();
  expect(row).toMatchObject({ quieted: 4, rule: expect.stringContaining("$(echo x)") });
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${row?.rule}`], { encoding: "utf8" });
  expect(words).toBe(`--ignore-text\n${row?.options.ignoreText[0]}\n`);
});

test("without stored text a page is listed with no rule", async () => {
  const { noisy } = await watched({ "/tip": (night) => `<p>Tip: ${SAYINGS[night]}</p>` }, { store: "none" });
  expect(await noisy()).toMatchObject([{ changes: 4, rule: null, caution: expect.stringContaining("is not kept") }]);
});

test("a page that has been edited now and then gets no rule", async () => {
  const { noisy } = await watched({ "/terms": (night) => `<p class="terms">${SAYINGS[Math.min(night, 2)]}</p>` });
  expect(await noisy()).toMatchObject([
    { changes: 2, visits: 5, rule: null, left: 2, caution: expect.stringContaining("may be real edits") },
  ]);
});

test("a link or a picture that leads elsewhere each night gets a rule for its own words", async () => {
  const name = (night: number) => ["quay", "mill", "inn", "forge", "kiln", "dairy"][night];
  const link = (night: number) =>
    `<p>Read <a href="https://news.example/${name(night)}">a story</a> of the coast.</p>${PROSE}`;
  const picture = (night: number) => `<p><img src="/${name(night)}.jpg" alt="A view"></p>${PROSE}`;
  const { site, crawler, noisy, nextDay } = await watched({ "/link": link, "/picture": picture });
  const rows = await noisy();
  const ignoreText = rows.flatMap(({ options }) => options.ignoreText).sort();
  expect(ignoreText).toEqual([`${site.url("/link")}$ [a story](*`, `${site.url("/picture")}$ ![A view](*`]);
  site.serve({
    "/link": article("/link", `</p>${PROSE}${link(5)}`),
    "/picture": article("/picture", `</p>${PROSE}${picture(5)}`),
  });
  await nextDay({ ignoreText });
  expect(await all(crawler.changes({ kind: "changed" }))).toHaveLength(8);
});

test.for<[string, (saying: string) => string, object]>([
  ["text", (saying) => `<p>Tip of the day: ${saying}.</p>`, { ignoreText: ["/ Tip of the day:*"], ignoreSelector: [] }],
  [
    "selector",
    (saying) => `<p class="saying">${saying} ${saying} ${saying}.</p>`,
    { ignoreText: [], ignoreSelector: ["/ .saying"] },
  ],
])("a tip on every page gets one %s for its site, which is gone once that is set", async ([_name, tipOf, expected]) => {
  const { site, noisy, nextDay } = await watched(
    Object.fromEntries(paths(14).map((path) => [path, (night: number) => tipOf(SAYINGS[night])])),
  );
  const rows = await noisy();
  expect(rows).toMatchObject([{ url: site.url(), kind: "sitewide", changes: 4, visits: 5, quieted: 4, left: 0 }]);
  expect(JSON.parse(JSON.stringify(rows[0].options).replaceAll(site.origin, ""))).toEqual(expected);
  await nextDay(rows[0].options);
  expect(await noisy()).toEqual([]);
});
