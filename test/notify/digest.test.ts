import { expect, test } from "vitest";
import { DAY, links, paths, redirect, startCrawler } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";
import { startSite } from "../support/site.js";
import { OUTAGE, saying, storeChanges } from "./support.js";

test("among 300 sites, a closing notice does not drown in 26 rotating tips", { timeout: 60_000 }, async () => {
  let night = 0;
  const pageOf = (n: number): string => {
    const tip = n < 26 ? `<p>${n % 2 === 0 ? "Tip of the day: " : ""}${saying(100 * n + night)}` : "";
    const hours = n === 3 && night === 5 ? "Closed on Mondays." : "Open on Mondays.";
    const notice = n === 250 && night === 5 ? "<p>We are closing down." : "";
    return article(`shop ${n}`, `${tip}<p>Find us by the quay.<p>${hours}${notice}`);
  };
  const sites = await Promise.all(Array.from({ length: 300 }, (_, n) => startSite({ "/": () => pageOf(n) })));
  const crawler = await startCrawler({ sitemaps: false, timeout: "1h" });
  const seeds = crawler.write("sites.csv", `name,url\n${sites.map((site, n) => `Shop ${n},${site.url()}`).join("\n")}`);
  await crawler.crawl({ seeds });
  for (night = 1; night <= 5; night++) {
    await crawler.digest({ cursor: "mail" });
    crawler.clock.skip(DAY);
    await crawler.crawl();
  }
  storeChanges(crawler, [["down", sites[299].url(), OUTAGE]]);
  const { text, ...rest } = await crawler.digest({ cursor: "mail" });
  const [start, routine] = text.split("Routine, ");
  expect(start).toBe(`1 site down, Shop 250 and 1 more site changed, 25 routine changes

DOWN: Shop 299
  ${sites[299].url()}
  since 2025-01-31 02:30 UTC
  HTTP 503

Shop 250
  changed ${sites[250].url()}
    + We are closing down.

Shop 3
  changed ${sites[3].url()}
    ~ [Open -> Closed] on Mondays.

`);
  expect(routine).toMatch(
    /^as on most nights: 25 changes on 25 sites\n(?: {2}.*\n){2,4} {2}To quiet them: crawlite report noisy\n/,
  );
  expect(routine).toMatch(
    /\nNot shown: 25 of 28 changes. To see all:\n {2}crawlite changes --diff --since \S+ --no-baseline --kind changed,down\n$/,
  );
  expect(rest).toMatchObject({ changes: 28, omitted: 25 });
  expect(await crawler.digest({ cursor: "mail" })).toMatchObject({ text: "", changes: 0, lastId: null });
});

const tip = (night: number): string => `<p>Tip of the day: ${saying(night)}`;
const headlines = (night: number): string =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((n) => `<p>${saying(50 + night - n)}`).join("");

test.for<[string, (night: number) => string, string, string | null]>([
  ["another tip", tip, tip(9), null],
  ["a list that rolls on", headlines, headlines(5), null],
  ["a line beside the tip", tip, `${tip(9)}<p>We are closing down.`, "    + We are closing down.\n"],
  ["a line in the tip's place", tip, "<p>We are closing down.", "    + We are closing down.\n"],
  [
    "a line beside one with no fixed words",
    (n) => `<p>${saying(n)}`,
    `<p>${saying(9)}<p>All must go.`,
    "+ All must go.",
  ],
  [
    "the still part of the tip's line",
    (n) => `${tip(n)} We open at nine.`,
    `${tip(9)} We open at noon.`,
    "[nine -> noon]",
  ],
])("on a page that changes every night: %s", async ([_name, usual, today, expected]) => {
  const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": article("a", usual(0)) });
  for (const more of [usual(1), usual(2), usual(3), usual(4), today]) {
    await crawler.digest({ cursor: "mail" });
    site.serve({ "/a": article("a", more) });
    await nextDay();
  }
  const { summary, text } = await crawler.digest({ cursor: "mail" });
  expect(summary).toBe(expected === null ? "1 routine change" : `${site.host} changed`);
  expect(text).toContain(expected ?? "crawlite report noisy");
  // Over the whole history too, where the routine nights are in the digest itself.
  expect((await crawler.digest()).summary).toBe(expected === null ? "5 routine changes" : summary);
});

test("a sitewide line that changes nightly is routine, and another is told once with its pages", async () => {
  const { site, crawler } = await crawledSite(["/a"], { "/a": article("a") });
  for (const night of [1, 2, 3, 4]) {
    await crawler.digest({ cursor: "mail" });
    crawler.clock.skip(DAY);
    const lines = { removed: [saying(night - 1)], added: [saying(night)] };
    storeChanges(crawler, [["sitewide", site.url(night % 2 ? "/" : "/a"), { lines, pages: 12 }]]);
  }
  const lines = { removed: ["Open every day"], added: ["Closed for good"] };
  storeChanges(crawler, [["sitewide", site.url("/a"), { lines, pages: 1200 }]]);
  expect((await crawler.digest({ cursor: "mail" })).text).toContain(`${site.host} changed, 1 routine change

${site.host}
  on 1,200 pages, such as ${site.url("/a")}
    - Open every day
    + Closed for good

Routine`);
});

test("a page's changes read as one, long lines are cut around the edit, and no control character passes", async () => {
  const long = (word: string) => `${saying(1).repeat(9)} The ferry ${word} on Sundays. ${saying(2).repeat(9)}`;
  const page = (price: number, word: string, more = "") =>
    article("a", `<meta name="price" content="${price}"><p>${long(word)}<p>Ask at the desk.${more}`);
  const extract = ["price=meta[name=price]@content"];
  const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": page(34, "runs") }, { extract });
  for (const html of [page(36, "waits", "<p>Soon gone."), page(29, "rests", "<p>Bell\x07 \x1b[2J\u202erung")]) {
    site.serve({ "/a": html });
    await nextDay({}, 10);
  }
  const lines = (await crawler.digest()).text.split("\n").slice(3, -1);
  expect(lines).toEqual([
    `  changed 2 times ${site.url("/a")}`,
    "    price: 34 -> 36 -> 29",
    expect.stringMatching(/^ {4}~ ….{0,20} The ferry \[runs -> rests\] on Sundays\..{0,16}…$/),
    "    + Bell\ufffd \ufffd[2Jrung",
    "    (first change in 10 days)",
  ]);
});

test("a still page that is edited every hour of one day has news", async () => {
  const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": article("a") }, { recrawlAfter: "1h" });
  for (const [n, state] of ["late", "very late", "stuck", "towed", "cancelled"].entries()) {
    await crawler.digest({ cursor: "mail" });
    site.serve({ "/a": article("a", `<p>The ferry is ${state}.`) });
    await nextDay({}, n === 0 ? 3 : 1 / 24);
  }
  expect((await crawler.digest({ cursor: "mail" })).summary).toBe(`${site.host} changed`);
});

test("an edit that was undone is still told", async () => {
  const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": article("a") });
  for (const more of ["<p>Shut today.", ""]) {
    site.serve({ "/a": article("a", more) });
    await nextDay();
  }
  expect((await crawler.digest()).text).toContain("    + Shut today.\n    (undone since)\n");
});

test("many new pages are folded, and a move names its target", async () => {
  const { site, crawler, nextDay } = await crawledSite(["/old"], { "*": ({ url = "" }) => article(url) });
  site.serve({ "/old": redirect("/p0", 301), "/": article("home", `<nav>${links(...paths(40))}</nav>`) });
  await nextDay();
  const { text } = await crawler.digest({ kind: ["added", "moved"] });
  expect(text).toContain(`  moved ${site.url("/old")}\n    to ${site.url("/p0")}\n`);
  expect(text.match(/^ {2}added http.*\n {4}"About p\w+"$/gm)).toHaveLength(3);
  expect(text).toContain("  and 37 more added\n\nNot shown: 37 of 41 changes.");
});

test("of 100,000 changes a few are listed, the rest counted, and the last is not lost", {
  timeout: 60_000,
}, async () => {
  const { site, crawler } = await crawledSite([], {});
  const urls = paths(20_000).map((path) => site.url(path));
  await crawler.seeds.add([...urls, "https://quiet.example/"]);
  storeChanges(
    crawler,
    Array.from({ length: 99_999 }, (_, n) => [n % 2 ? "added" : "gone", urls[n % urls.length]]),
  );
  const lines = { removed: [], added: ["We are closing down."] };
  storeChanges(crawler, [["sitewide", "https://quiet.example/", { lines, pages: 9 }]]);
  const { text, changes, omitted } = await crawler.digest();
  expect(text.split("\n").slice(2, 5)).toEqual([
    "quiet.example",
    "  on 9 pages, such as https://quiet.example/",
    "    + We are closing down.",
  ]);
  expect([changes, omitted]).toEqual([100_000, 100_000 - 1 - 6 * 5]);
  expect(text.length).toBeLessThan(1000);
});

test("a site has the name of its nearest seed, also across a redirect, and follows the file", async () => {
  const page = ({ url = "" }) => article(url, links("/mill/flour", "/inn/beds", "/other"));
  const [town, moved] = [await startSite({ "*": page }), await startSite({ "*": page })];
  const old = await startSite({ "/": redirect(moved.url(), 301) });
  const crawler = await startCrawler({ timeout: "1h", allowPrivate: true });
  const table = (mill: string) =>
    `URL;Name\n${town.url("/mill/")};${mill}\n${town.url("/inn")};The Inn #1\n${old.url()};Ferry`;
  await crawler.crawl({ seeds: crawler.write("sites.csv", table("Mill")) });
  storeChanges(crawler, [
    ...["/mill/flour", "/inn/beds", "/other"].map((path): [string, string] => ["gone", town.url(path)]),
    ["gone", moved.url("/other")],
  ]);
  const sites = async () => (await crawler.digest()).text.match(/^\S.*(?=\n {2}gone)/gm);
  expect(await sites()).toEqual(["Mill", "The Inn #1", town.host, "Ferry"]);
  crawler.write("sites.csv", table("Old Mill"));
  await crawler.crawl();
  await crawler.seeds.add([town.url("/mill/")]);
  expect((await sites())?.[0]).toBe("Old Mill");
});

test("a seed that fails alone is a page that is down, and its error is said once", async () => {
  const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": article("a") });
  await crawler.seeds.add([site.url("/a")]);
  site.serve({ "/a": "<title>This domain is for sale</title><h1>This domain may be for sale</h1>" });
  for (let night = 0; night < 3; night++) await nextDay();
  const error = "placeholder: the domain is parked or for sale";
  const down = await crawler.digest({ cursor: "mail" });
  expect([down.summary, down.text.split("\n").at(-2)]).toEqual(["1 page down", `  ${error}`]);
  site.serve({ "/a": article("a") });
  await nextDay();
  const up = await crawler.digest({ cursor: "mail" });
  expect([up.summary, up.text.split("\n").at(-2)]).toEqual(["1 page up again", `  was: ${error}`]);
});

test("a line that once changed together with the tip beside it does not share the tip's habit", async () => {
  const page = (night: number, hours: number, boat: string) =>
    article("a", `<p>${saying(night)}<p>We open at ${hours}.<p>The ferry is ${boat}.<p>Ask at the desk.`);
  const { site, crawler, nextDay } = await crawledSite(["/a"], { "/a": page(0, 9, "on time") });
  const nights = [page(1, 9, "on time"), page(2, 9, "on time"), page(3, 9, "on time"), page(4, 8, "late")];
  for (const html of [...nights, page(5, 8, "cancelled")]) {
    await crawler.digest({ cursor: "mail" });
    site.serve({ "/a": html });
    await nextDay();
  }
  expect((await crawler.digest({ cursor: "mail" })).text).toContain("    ~ The ferry is [late -> cancelled].\n");
});

test("products that sell out together are told once, beside the one whose price fell too", async () => {
  const shop = (status: string, fallen = -1) =>
    Object.fromEntries(
      paths(30).map((path, n) => [
        path,
        article(path, `<p><b>£${n === fallen ? 5 : n + 10}</b><p>Lamp ${n} is ${status}`),
      ]),
    );
  const { site, crawler, nextDay } = await crawledSite(paths(30), shop("in stock"), { extract: ["price=b"] });
  site.serve(shop("sold out", 7));
  await nextDay();
  const { text, changes, omitted } = await crawler.digest();
  expect(text).toMatch(
    / {2}29 pages changed alike, such as \S+\n {4}~ Lamp \d+ is \[in stock -> sold out\]\n(?: {4}also \S+\n){4} {4}and 24 more\n/,
  );
  expect(text).toContain(
    `  changed ${site.url("/p7")}\n    price: £17 -> £5\n    ~ Lamp 7 is [in stock -> sold out]\n`,
  );
  expect([changes, omitted]).toEqual([30, 24]);
});

test("pages whose text was not kept are not said to have changed alike", async () => {
  const routes = { "*": ({ url = "" }, _response: unknown, nth: number) => article(url, `<p>${saying(nth)} ${url}`) };
  const { crawler, nextDay } = await crawledSite(paths(4), routes, { store: "none" });
  await nextDay();
  expect((await crawler.digest()).text.match(/the text to compare was not kept/g)).toHaveLength(4);
});
