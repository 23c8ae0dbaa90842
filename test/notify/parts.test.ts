import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSeedFile } from "../../src/parse/seeds/seed-file.js";
import { unifiedDiff, wordDiff } from "../../src/report/changes/diff.js";
import { pairLines } from "../../src/report/changes/pairing.js";
import { excerptOf, fieldLines } from "../../src/report/digest/excerpt.js";
import { editsOf } from "../../src/report/digest/routine.js";
import { fuzzing } from "../parse/fuzz-settings.js";
import { saying } from "./support.js";

test("a word diff pairs a line with its like, wherever that is", () => {
  const before = ["Dogs are welcome", "Tea costs 3.50 a cup", "We open at nine"];
  const after = ["New: cakes on Friday", "A second notice", "Tea costs 3.80 a cup", "We open at ten"];
  const lines = wordDiff(unifiedDiff(before, after, ["a", "b"])).flat();
  expect(lines.map((parts) => parts.map(({ kind, text }) => `${kind[0]}:${text}`).join("|"))).toEqual([
    "r:Dogs are welcome",
    "a:New: cakes on Friday",
    "a:A second notice",
    "s:Tea costs |r:3.50|a:3.80|s: a cup",
    "s:We open at |r:nine|a:ten",
  ]);
});

test("10,000 edited lines find their partners behind 500 new ones", () => {
  const olds = Array.from({ length: 10_000 }, (_, n) => `Lamp ${n} is in stock`);
  const news = [
    ...Array.from({ length: 500 }, (_, n) => saying(n)),
    ...olds.map((line) => line.replace("in", "out of")),
  ];
  expect(pairLines(olds, news)).toEqual(news.map((line, n) => [olds[n - 500], line]));
});

test("pairing gives every line once", () => {
  const lines = fc.array(fc.array(fc.constantFrom("a", "b", "c", "d", "1")).map((words) => words.join(" ")));
  const property = fc.property(lines, lines, (olds, news) => {
    const pairs = pairLines(olds, news);
    expect(pairs.flatMap(([old]) => old ?? []).sort()).toEqual(olds.toSorted());
    expect(pairs.flatMap(([, fresh]) => fresh ?? [])).toEqual(news);
  });
  fc.assert(property, fuzzing);
});

test.each([
  ["We are open today", "We are not open today", "~ We are [+not] open today"],
  ["We are not open today", "We are open today", "~ We are [-not] open today"],
  ["Price £1,299.00 each", "Price £999.00 each", "~ Price £[1,299.00 -> 999.00] each"],
  ["月曜日は営業します", "月曜日は休業します", "~ 月曜日は[営 -> 休]業します"],
  [
    "[Get it](https://a.example/files/v1.zip)",
    "[Get it](https://a.example/files/v2.zip)",
    '~ link "Get it": …/v1.zip -> …/v2.zip',
  ],
  [
    "[Shop](https://a.example/)",
    "[Shop](https://b.example/)",
    '~ link "Shop": https://a.example/ -> https://b.example/',
  ],
  ["![](https://a.example/quay.jpg)", "![](https://a.example/mill.jpg)", "~ picture: …/quay.jpg -> …/mill.jpg"],
])("%s to %s reads as %s", (old, fresh, line) => {
  expect(excerptOf([{ removed: [old], added: [fresh] }], [], 1)).toMatchObject({ edits: [{ lines: [line] }], more: 0 });
});

test("the line with a word that was asked for is shown, and the word in it", () => {
  const added = [saying(1), saying(2), `${saying(3).repeat(20)} The pool is CLOSED today.`];
  const { edits, more } = excerptOf([{ removed: [], added }], ["closed"], 1);
  expect([edits.map(({ lines }) => lines), more]).toEqual([
    [[expect.stringMatching(/^\+ ….*The pool is CLOSED today\.$/)]],
    2,
  ]);
});

test("long fields show the part that differs", () => {
  const link = (file: string) => ({ link: `https://downloads.example/releases/stable/linux/${file}`, tags: ["a"] });
  expect(fieldLines([link("v1.zip"), { ...link("v2.zip"), tags: null }])).toEqual([
    "link: …le/linux/v1.zip -> …le/linux/v2.zip",
    "tags: a -> (none)",
  ]);
});

test("noise is no edit", () => {
  const diff = unifiedDiff(["3 views", "Same", "Open"], ["4 views", "Same", "Shut"], ["a", "b"]);
  const change = { id: 1, url: "", kind: "changed", at: "", baseline: false, diff } as const;
  expect(editsOf({ ...change, noise: ["-3 views", "+4 views"] })).toMatchObject([
    { removed: ["Open"], added: ["Shut"] },
  ]);
});

test.each([
  ["name,url\nOld Mill,https://a.example/", "Old Mill"],
  ["URL\tSite name\nhttps://a.example/\tShop #1", "Shop #1"],
  ['Name,URL\n"Old\nMill",https://a.example/', "Old Mill"],
  ["Name,URL,Notes\nShop, Inc,https://a.example/,", "Shop, Inc"],
  ["Name,URL\n#N/A,https://a.example/\n,https://b.example/", undefined],
  ["url,notes\nhttps://a.example/,Old Mill", undefined],
])("the seed in %j is named %s", (text, name) => {
  const [seed] = parseSeedFile(text);
  expect("url" in seed && seed.name).toBe(name);
});
