import { expect, test } from "vitest";
import { ignoresLine } from "../../src/policy/change/ignored-text.js";

test.each([
  ["Tip of the day:*", "Tip of the day: Oil your blocks.", true],
  ["Tip of the day", "Tip of the day: Oil your blocks.", true],
  ["Tip of the day", "Our tip of the day", true],
  ["tip  OF the day:*", "💡 Tip\u00a0of the\u200b day: Oil", true],
  ["Tip of the day:*", "We are closing. Last tip of the day: sell", false],
  ["* people are viewing", "12 people are viewing!", true],
  ["* people are viewing", "12 people are viewing the last one in stock", false],
  ["*people are viewing*", "12 people are viewing the last one in stock", true],
  ["*/day", "£12/day", true],
  ["Updated * ago", "Updated ago", false],
  ["a*b*a", "aba", true],
  ["ab*ba", "aba", false],
  ["* (*)", "Lamps (12).", true],
  ["ad", "Read this", false],
  ["ad", "Read this ad.", true],
  ["Page 1", "Page 12", false],
  ["1.5", "1x5", false],
  ["STRASSE", "Die Straße", true],
  ["οδος", "ΟΔΟΣ 5", true],
  ["istanbul", "İSTANBUL", true],
  ["today's pick*", "Today’s pick: rye", true],
  ["今日の一言", "本店今日の一言です", true],
  ["*", "Anything", true],
  [" ", "Anything", false],
])("%j on %j: %s", (text, line, isIgnored) => {
  expect(ignoresLine([text])(line)).toBe(isIgnored);
});

test("any of several texts will do, and none matches nothing", () => {
  expect(["One", "Two", "Three"].map(ignoresLine(["one", "t*e"]))).toEqual([true, false, true]);
  expect(ignoresLine([])("")).toBe(false);
});

test("many stars on a long line come to an end", () => {
  const ignores = ignoresLine([`${"a*".repeat(40)}b`, "aaa", "*!b"]);
  expect(["a".repeat(500_000), "!".repeat(500_000)].map(ignores)).toEqual([false, false]);
});
