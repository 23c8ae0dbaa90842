import { expect, test } from "vitest";
import { crawledSite } from "../../support/history.js";

const PROSE =
  "<p>Every hull is stripped, dried and measured before any plank of it is replaced. We do not work in the rain.";
const themed = (names: string, [above, below]: readonly [string, string]): string =>
  `<title>Yard</title><header>${above}</header><main class="${names}"><h1>Yard</h1>${PROSE}${below}</main>`;
const download = (file: string): string => `<p>Get <a href="https://files.example/${file}">the plans</a> here.`;

test.for([
  [["", "<p>Available"], ["", "<p>Not available"], "+Not available"],
  [["", "<p>£10"], ["", "<p>£10<p>£8"], "+£8"],
  [["", download("1.zip")], ["", download("2.zip")], "+[the plans](https://files.example/2.zip)"],
  [["<p>Last updated: June 4, 2020", ""], ["<p>Last updated: June 5, 2020", ""], "+Last updated: June 5, 2020"],
] as const)("a new theme does not hide %j turning into %j", async ([before, after, line]) => {
  const { site, changes, nextDay } = await crawledSite([], { "/": themed("page wide light", before) }, { maxDepth: 0 });
  site.serve({ "/": themed("sheet narrow dark", after) });
  await nextDay();
  const diffs = (await changes({ kind: "changed", diff: true })).map(({ diff }) => diff?.split("\n").at(-2));
  expect(diffs).toEqual([line]);
});
