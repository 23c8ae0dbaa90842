import { expect, test } from "vitest";
import { headerValue, headerValues, retryAfterMs, splitHeader } from "../../src/parse/http/headers.js";

const NOW = Date.UTC(2030, 0, 1);

test("a header may be missing, single or repeated", () => {
  const headers = { one: "a", two: ["a", "b"] };
  const names = ["none", "one", "two"];
  expect(names.map((name) => headerValue(headers, name))).toEqual([undefined, "a", "b"]);
  expect(names.map((name) => headerValues(headers, name))).toEqual([[], ["a"], ["a", "b"]]);
});

test("a separator in quotes splits nothing", () => {
  expect(splitHeader('a , b="c,\\",d",,"e,', ",")).toEqual(["a", 'b="c,\\",d"', "", '"e,']);
});

test.each([
  [{ "retry-after": " 120 " }, 120_000],
  [{ "retry-after": "0.5" }, 500],
  [{ "retry-after": "9".repeat(400) }, Number.MAX_SAFE_INTEGER],
  [{ "retry-after": "Tue, 01 Jan 2030 00:01:00 GMT" }, 60_000],
  [{ "retry-after": "Mon, 01 Jan 2001 00:01:00 GMT" }, 0],
  [{ "retry-after": "Mon, 01 Jan 2001 00:01:00 GMT", date: "Mon, 01 Jan 2001 00:00:30 GMT" }, 30_000],
  [{ "retry-after": "-5" }, null],
  [{ "retry-after": "soon" }, null],
  [{}, null],
])("the wait asked for in case %# is right", (headers, waitMs) => {
  expect(retryAfterMs(headers, NOW)).toBe(waitMs);
});
