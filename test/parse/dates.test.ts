import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDate } from "../../src/parse/dates.js";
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
  ["Sunday, 06-Nov-94 08:49:37 GMT", "1994-11-06T08:49:37Z"],
  ["Sun Nov  6 08:49:37 1994", "1994-11-06T08:49:37Z"],
  ["6 nov 1994 8:49:37 UTC", "1994-11-06T08:49:37Z"],
  ["Sun, 06 Nov 1994 03:19:37 -0530", "1994-11-06T08:49:37Z"],
])("%j is %s", (text, iso) => expect(parseDate(text)).toBe(Date.parse(iso)));

test.each([
  "",
  "soon",
  "0",
  "-1",
  "31 Feb 2020 00:00:00 GMT",
  "page 1",
  "1709634030",
  "2024-02-30",
  "2024-13-01",
  "0001-01-01",
  "2024-03-05T25:00Z",
  "03/05/2024",
  "5 Foo 2024",
  "5 Mar 2024 10:20 XYZ",
])("%j is no date", (text) => expect(parseDate(text)).toBeNull());

test("both forms read back as written", () => {
  fc.assert(
    fc.property(fc.nat(2 ** 31 - 1), (seconds) => {
      const date = new Date(seconds * 1000);
      expect([date.toISOString(), date.toUTCString()].map(parseDate)).toEqual([+date, +date]);
    }),
    fuzzing,
  );
});
