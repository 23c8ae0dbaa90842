import { expect, test } from "vitest";
import type { PageContent } from "../../src/parse/content/page-content.js";
import { DAY } from "../../src/parse/units.js";
import { type Learned, sift } from "../../src/policy/change/delta.js";

const GOODS = ["Brass lamp", "Oak oar", "Hemp rope", "Copper kettle", "Canvas bag"];
const JOBS = [
  "Rigger wanted for the spring refit season",
  "Painter needed, full time, to start at once",
  "Apprentice shipwright, on a contract of three years",
  "Night watchman for the eastern pontoons",
];
const PROSE = "We have made them of copper since the mill was built. ".repeat(6);

/** At which of ten daily visits these lines count as changed. Each of `GOODS` is a link. */
function reported(linesAt: (day: number) => string[], more: Partial<PageContent> = {}): number[] {
  const side = (day: number) => {
    const main = [PROSE, ...linesAt(day)];
    const targets: PageContent["targets"] = main.flatMap((line) =>
      GOODS.includes(line) ? [[line, `/${line}`, 0]] : [],
    );
    return { pageContent: { title: null, main, text: main, fields: null, targets, ...more }, at: day * DAY };
  };
  let learned: Learned = {};
  return ALWAYS.filter((day) => {
    const sifted = sift(side(day - 1), side(day), learned);
    learned = JSON.parse(JSON.stringify(sifted.learned)) as Learned;
    return sifted.delta !== null;
  });
}

const ALWAYS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const drawn = (day: number, count: number): string[] =>
  Array.from({ length: count }, (_, n) => GOODS[(2 * day + n) % GOODS.length] ?? "");
const card = (name: string, rise = 0): string[] => [name, `£${name.length + rise}`, "Add to cart"];

test.for<[string, number[], (day: number) => string[]]>([
  ["links are drawn from a pool", [1, 2, 3], (n) => drawn(n, 3)],
  ["cards are drawn with their prices", [1, 2, 3], (n) => drawn(n, 3).flatMap((name) => card(name))],
  [
    "a card comes back from the pool with another price",
    [1, 2, 3, 8],
    (n) => drawn(n, 2).flatMap((name) => card(name, n >= 8 && name === "Oak oar" ? 30 : 0)),
  ],
  [
    "a price beside the cards goes back and forth",
    ALWAYS,
    (n) => ["Delivery", `£${n % 2 ? 4 : 5}`, ...drawn(n, 3).flatMap((name) => card(name))],
  ],
  ["two links take turns, as on a button", ALWAYS, (n) => [GOODS[n % 2] ?? ""]],
  ["testimonials have stars above their names", [1, 2, 3], (n) => [JOBS[n % 3] ?? "", "★★★★★", "ABC".charAt(n % 3)]],
  ["a list within a line is shuffled", [1, 2], (n) => [`Cookies: ${drawn(n, 5).join(", ")}`]],
  ["the figures in a line change places", ALWAYS, (n) => [`Scores: ${n % 2 ? "2, 1" : "1, 2"}`]],
  ["vacancies come and are filled", [1, 2, 3, 4, 5, 6, 7, 8], (n) => JOBS.slice(0, Math.max(0, n > 4 ? 8 - n : n))],
  [
    "one warning after another comes and goes",
    [1, 2, 3, 4, 5, 6, 7, 8],
    (n) => (n % 2 ? JOBS.slice(n >> 1, (n >> 1) + 1) : []),
  ],
  ["a status turns with its explanation", ALWAYS, (n) => (n % 2 ? ["Closed", JOBS[0] ?? ""] : ["Open", JOBS[1] ?? ""])],
])("when %s, the visits %j are changes", ([, days, linesAt]) => {
  expect(reported(linesAt)).toEqual(days);
});

test("a value in a file of data counts however often it goes back and forth", () => {
  expect(reported((n) => [`"state": "${JOBS[n % 2]}"`], { source: "data" })).toEqual(ALWAYS);
});
