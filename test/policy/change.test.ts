import { expect, test } from "vitest";
import { DAY } from "../../src/parse/units.js";
import { type NoiseScores, sift } from "../../src/policy/change/delta.js";
import { masked } from "../../src/policy/change/noise.js";

const START = Date.UTC(2030, 4, 10, 12);

/** At which of six daily visits a line counts as changed. */
function reported(lineAt: (day: number) => string | string[]): number[] {
  const side = (day: number) => {
    const main = ["Kettles", lineAt(day)].flat();
    return { pageContent: { title: null, main, text: main, fields: null }, at: START + day * DAY };
  };
  let scores: NoiseScores = {};
  return [1, 2, 3, 4, 5, 6].filter((day) => {
    const sifted = sift(side(day - 1), side(day), scores);
    scores = sifted.scores;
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
  [[1, 2], (n) => `Friday, May ${10 + n}, 2030`],
  [[1, 2], (n) => `${40 + n} likes`],
  [ALWAYS, (n) => `Price: ${30 + n} euros`],
  [ALWAYS, (n) => String(30 + n)],
  [ALWAYS, (n) => `$${n}.50, updated ${n + 2} minutes ago`],
  [ALWAYS, (n) => `€${10 + n} views included`],
  [ALWAYS, (n) => `${n} left in stock`],
  [ALWAYS, (n) => `Next meeting: 2030-07-2${n}`],
  [ALWAYS, (n) => `Version 1.${n}.0`],
  [ALWAYS, (n) => `The soup at 10:0${n} is ${n % 2 ? "leek" : "pea"}`],
  [ALWAYS, (n) => (n % 2 ? ["a", "b"] : ["b", "a"])],
  [[3], (n) => `We open at ${n < 3 ? "09:00" : "10:00"}`],
  [[2, 4, 6], (n) => `The ferry leaves at 1${n >> 1}:15`],
])("case %# is reported at the visits %j", ([days, lineAt]) => {
  expect(reported(lineAt), String(lineAt(1))).toEqual(days);
});

test("a clock that has been learned may stand still once", () => {
  expect(reported((n) => `10:0${n === 5 ? 4 : n}`)).toEqual([1, 2]);
});

test("a line that is made to be slow is masked all the same", () => {
  for (const unit of ["1", "1,", "1 ", "a1-", "1:1", "1 m "])
    expect(masked(`${unit.repeat(900)} 3 days ago`, 2, 0)).not.toContain("ago");
});
