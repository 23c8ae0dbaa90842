import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSitemapDate } from "../../src/parse/sitemaps/date.js";
import { fuzzing } from "./fuzz-settings.js";

test.each([
  ["2024", "2024-01-01"],
  ["2024-03", "2024-03-01"],
  ["\n 2024-03-05 ", "2024-03-05"],
  ["2024-03-05+02:00", "2024-03-04T22:00Z"],
  ["2024-03-05T10:20", "2024-03-05T10:20Z"],
  ["2024-03-05 10:20:30 UTC", "2024-03-05T10:20:30Z"],
  ["2024-03-05T10:20:30.1234567-05:30", "2024-03-05T15:50:30.123Z"],
  ["Tue, 5 Mar 2024 10:20:30 +0100", "2024-03-05T09:20:30Z"],
  ["05 Mar 24 10:20 PDT", "2024-03-05T17:20Z"],
  ["Tuesday, 05 March 2024 10:20:30", "2024-03-05T10:20:30Z"],
  ["Tue, 05 Mar 2024 10:20:30 GMT+0100 (CET)", "2024-03-05T09:20:30Z"],
  ["Tue, 05 Mar 2024", "2024-03-05"],
])("%j is %s", (text, iso) => expect(parseSitemapDate(text)).toBe(Date.parse(iso)));

test.each([
  "",
  "soon",
  "page 1",
  "1709634030",
  "2024-02-30",
  "2024-13-01",
  "0001-01-01",
  "2024-03-05T25:00Z",
  "03/05/2024",
  "5 Foo 2024",
  "5 Mar 2024 10:20 XYZ",
])("%j is no date", (text) => expect(parseSitemapDate(text)).toBeNull());

test("both forms read back as written", () => {
  fc.assert(
    fc.property(fc.nat(2 ** 31 - 1), (seconds) => {
      const date = new Date(seconds * 1000);
      expect([date.toISOString(), date.toUTCString()].map(parseSitemapDate)).toEqual([+date, +date]);
    }),
    fuzzing,
  );
});
