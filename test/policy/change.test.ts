import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { DAY } from "../../src/parse/units.js";
import { type Learned, sift } from "../../src/policy/change/delta.js";
import { masked } from "../../src/policy/change/noise.js";

const START = Date.UTC(2030, 4, 10, 12);

/** At which of six daily visits a line counts as changed. */
function reported(lineAt: (day: number) => string | string[], start = START): number[] {
  const side = (day: number) => {
    const main = ["Kettles", "We have made them of copper since the mill was built. ".repeat(4), lineAt(day)].flat();
    return { pageContent: { title: null, main, text: main, fields: null }, at: start + day * DAY };
  };
  let learned: Learned = {};
  return [1, 2, 3, 4, 5, 6].filter((day) => {
    const sifted = sift(side(day - 1), side(day), learned);
    learned = sifted.learned;
    return sifted.delta !== null;
  });
}

const ALWAYS = [1, 2, 3, 4, 5, 6];

test.for<[number[], (day: number) => string | string[]]>([
  [[], (n) => `Posted ${n + 2} minutes ago`],
  [[], (n) => ["just now", "an hour ago", "5m ago", "about 2 days ago"][n % 4] ?? ""],
  [[], (n) => `vor ${n + 2} Minuten`],
  [[], (n) => `${n}分前`],
  [[], (n) => `1,${200 + n} views`],
  [[], (n) => `1,00${n} views`],
  [[], (n) => `(c) Quayside Works ${2030 + n}`],
  [[], (n) => `Views: ${99 + n}`],
  [[], (n) => `You are visitor number ${n}`],
  [[], (n) => `${n + 3} people are viewing this`],
  [[], (n) => `Page generated in 0.0${n} seconds with ${n + 9} queries`],
  [[], (n) => `Server time: 2024-01-0${n + 1} 10:0${n}:22`],
  [[], (n) => `Request ID: 9f${n}c2a7e41b`],
  [[], (n) => [`${n} views`, `${n + 1} views`, "7 views"]],
  [[], (n) => `  "took": ${3 + n},`],
  [[], (n) => `  "generationtime_ms": 0.0${n}5,`],
  [[], (n) => `  <views>${90 + n}</views>`],
  [[], (n) => `  "serverTime": ${START + n * DAY}`],
  [[], (n) => `  <lastBuildDate>${new Date(START + n * DAY).toUTCString()}</lastBuildDate>`],
  [[1], (n) => `  "timestamp": ${(START + n * DAY) / 1000},`],
  [[1, 2], (n) => `  "download_count": ${40 + n},`],
  [ALWAYS, (n) => `  "count": ${n},`],
  [ALWAYS, (n) => `  "id": ${START + n},`],
  [ALWAYS, (n) => `  "time": ${30 + n},`],
  [[1], (n) => `It is 10:0${n}:22`],
  [[1, 2], (n) => `10:0${n}`],
  [[1], (n) => `May ${10 + n}, 2030`],
  [[], (n) => `© 2011–${2030 + n} Quayside Works`],
  [[], (n) => `Updated ${["today", "yesterday", "this week", "over a week ago", "over 2 weeks ago"][n % 5]}`],
  [[], (n) => `Posted ${n < 4 ? `${n + 3} days ago` : "May 7, 2030"}`],
  [[], (n) => `Typical reply: 4.${n} minutes`],
  [[], (n) => `${3 + n} min read`],
  [[], (n) => `Ket${"\u00ad\u200b\u2060\u200e\ufeff\u202a\u200d"[n]}tles${" \u00a0\u202f"[n % 3]}whistle`],
  [[], (n) => "The café's kettle".normalize(n % 2 ? "NFD" : "NFC").replace("'", n % 3 ? "’" : "'")],
  [[], (n) => (n % 2 ? ["We mend kettles.", "We sell them too."] : "We mend kettles. We sell them too.")],
  [[], (n) => `This page was generated in 0.0${n} seconds.`],
  [[], (n) => `We mend kettles of all kinds. ${n + 2} days ago`],
  [[], (n) => `(c) ${2030 + n} Quayside Works and its partners in trade.`],
  [[], (n) => `Copyright Quayside Works ${2030 + n}`],
  [[1], (n) => `The last kettle was mended here ${n + 2} days ago.`],
  [[1, 2], (n) => `//yard/book?x=${4711 * (n + 1)}`],
  [ALWAYS, (n) => `//yard/get?id=${4711 * (n + 1)}`],
  [ALWAYS, (n) => `//yard/releases/download/v1${n}/app-x86_64-win64.zip`],
  [ALWAYS, (n) => `Stock count: ${20 - n}`],
  [ALWAYS, (n) => `Closed ${n % 2 ? "today" : "this week"}`],
  [ALWAYS, (n) => `© Quayside Works, £${2020 + n}`],
  [ALWAYS, (n) => `The battery lasts 4.${n} hours`],
  [ALWAYS, (n) => `It is ${n % 2 ? "a part" : "apart"} of the whole`],
  [ALWAYS, (n) => `Gericht: ${["Kartoffelsuppentopf", "Sauerbratenteller", "Linseneintopfessen"][n % 3]}`],
  [[1, 2], (n) => `${40 + n} likes`],
  [ALWAYS, (n) => `Price: ${30 + n} euros`],
  [ALWAYS, (n) => String(30 + n)],
  [ALWAYS, (n) => `$${n}.50, updated ${n + 2} minutes ago`],
  [ALWAYS, (n) => `€${10 + n} views included`],
  [ALWAYS, (n) => `${n} left in stock`],
  [ALWAYS, (n) => `Next meeting: 2030-07-2${n}`],
  [ALWAYS, (n) => `Version 1.${n}.0`],
  [ALWAYS, (n) => `The soup at 10:0${n} is ${n % 2 ? "leek" : "pea"}`],
  [[3], (n) => `We open at ${n < 3 ? "09:00" : "10:00"}`],
  [[2, 4, 6], (n) => `The ferry leaves at 1${n >> 1}:15`],
])("case %# is reported at the visits %j", ([days, lineAt]) => {
  expect(reported(lineAt), String(lineAt(1))).toEqual(days);
});

test.for([
  ["Orders placed more than # days ago cannot be returned.", 30, 14],
  ["Credit bought # days ago or earlier has lapsed.", 30, 14],
  ["Bestellungen, die vor # Tagen aufgegeben wurden, sind endgültig.", 30, 14],
  ["(c) the licence ends in #.", 2031, 2033],
  ["Copyright in these works expires in #.", 2040, 2050],
  ["Breakfast is served from #:00", 7, 8],
  ["Tables are reserved until #:00", 19, 20],
  ["As of May we open at #:00", 9, 10],
  ["The talk starts at #:00 local time", 15, 16],
  ["Responses are cached for # seconds.", 60, 300],
  ["Free plan: # queries", 100, 50],
  ["Up to # visitors", 250, 150],
  ["#,000 pageviews", 100, 50],
  ["Each patient may have # visitors in the room.", 3, 2],
  ["Response time: #.5 ms", 0, 1],
  ["Closed to the public #", "today", "this week"],
] as const)("%s only looks like noise", ([line, before, after]) => {
  expect(reported((n) => line.replace("#", String(n < 3 ? before : after)))).toEqual([3]);
});

const LANGUAGES = "en-GB en-US de fr es pt it nl sv fi pl cs ru uk el tr hu ar-EG he hi vi id ja ko zh".split(" ");

test.for(LANGUAGES)(
  "today's date falls quiet in %s, across the end of a month, and another date does not",
  (locale) => {
    const start = Date.UTC(2030, 4, 28, 12);
    for (const dateStyle of ["full", "long", "medium", "short"] as const) {
      const dateOf = (at: number) => new Date(at).toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
      expect(
        reported((n) => `» ${dateOf(start + n * DAY)}`, start),
        dateOf(start),
      ).toEqual([1]);
      expect(
        reported((n) => `» ${dateOf(start + (40 + n) * DAY)}`, start),
        dateOf(start),
      ).toEqual(ALWAYS);
    }
  },
);

// For one and two, Intl writes Hebrew with the figure in brackets, as no site does.
test.for(LANGUAGES.filter((locale) => locale !== "he"))("an age is no change in %s", (locale) => {
  const ages = [
    [5, "minute"],
    [3, "hour"],
    [1, "day"],
    [4, "day"],
    [2, "week"],
    [3, "month"],
    [11, "month"],
  ] as const;
  const format = new Intl.RelativeTimeFormat(locale);
  const lineAt = (n: number) => `Ana · ${format.format(-(ages[n]?.[0] ?? 0), ages[n]?.[1] ?? "day")}`;
  expect(reported(lineAt), ages.map((_, n) => lineAt(n)).join()).toEqual([]);
});

test.for([
  ["hex", "0123456789abcdef", 20],
  ["base64", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 24],
  ["base32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 26],
  ["small letters", "abcdefghijklmnopqrstuvwxyz", 32],
  ["digits", "0123456789", 20],
  ["Cyrillic", "абвгдежзиклмнопрстуфхцчшщАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩ", 20],
] as const)("a token of %s falls quiet, and hides no word", ([, alphabet, length]) => {
  for (let seed = 0; seed < 20; seed++) {
    const token = (n: number) =>
      Array.from(
        hash("sha256", `${seed} ${n}`, "buffer").subarray(0, length),
        (byte) => alphabet[byte % alphabet.length],
      ).join("");
    expect(
      reported((n) => `Reference ${token(n)} is ${n < 6 ? "open" : "shut"}`),
      token(0),
    ).toEqual([1, 2, 6]);
  }
});

const [BERTH, WINTER, SAILS] = [
  "Book your berth for the winter today.",
  "Frost is near, so reserve a place ashore.",
  "Our loft mends sails within the week.",
];
const FIRMS = ["Alder Sails", "Birch Rigging", "Cedar Paints", "Elm Engines", "Fir Ropes"];
const turned = (list: string[], by: number) => list.map((_, n) => list[(n + by) % list.length] ?? "");

test.for<[string, number[], (day: number) => string | string[]]>([
  ["two variants take turns", [1, 2, 3], (n) => (n % 2 ? BERTH : WINTER)],
  ["a third variant joins them", [1, 2, 3, 6], (n) => (n === 6 ? SAILS : n % 2 ? BERTH : WINTER)],
  ["a block comes and goes", [1, 2, 3], (n) => (n % 2 ? BERTH : [])],
  ["a notice comes back now and then", [1, 2, 6], (n) => (n % 5 === 1 ? BERTH : [])],
  ["a line goes from beside a block that rotates", [1, 2, 3, 5], (n) => [n % 2 ? BERTH : WINTER, n < 5 ? SAILS : ""]],
  ["a list is shuffled", [1, 2], (n) => turned(FIRMS, n)],
  ["a shuffled list gains an entry", [1, 2, 5], (n) => turned(n < 5 ? FIRMS : [...FIRMS, "Oak Anchors"], n)],
  [
    "entries are shuffled with their prices",
    [1, 2],
    (n) => turned(FIRMS, n).flatMap((firm) => [firm, `£${firm.length}`]),
  ],
  ["prices pass from entry to entry", ALWAYS, (n) => FIRMS.flatMap((firm, at) => [firm, `£${(at + n) % 5}0`])],
  ["steps change their order once", [3], (n) => turned(FIRMS, n < 3 ? 0 : 1)],
  ["a price goes back and forth", ALWAYS, (n) => `A berth costs ${n % 2 ? 40 : 45} euros a week.`],
  ["a status goes back and forth", ALWAYS, (n) => (n % 2 ? "In stock" : "Sold out")],
  [
    "a long status beside a price does",
    ALWAYS,
    (n) => [
      "£40",
      n % 2 ? "Usually ships within a day or two of your order" : "We will write when it is back in stock",
    ],
  ],
  [
    "one word goes back and forth",
    ALWAYS,
    (n) => `The sea lock is ${n % 2 ? "not " : ""}open to yachts on Monday mornings.`,
  ],
])("when %s, the visits %j are changes", ([, days, lineAt]) => {
  expect(reported(lineAt)).toEqual(days);
});

test("a clock that has been learned may stand still once", () => {
  expect(reported((n) => `10:0${n === 5 ? 4 : n}`)).toEqual([1, 2]);
});

test("a line that is made to be slow is masked all the same", () => {
  for (const unit of ["1", "1,", "1 ", "a1-", "1:1", "1 m "])
    expect(masked(`${unit.repeat(900)} 3 days ago`, 2, 0)).not.toContain("ago");
});
