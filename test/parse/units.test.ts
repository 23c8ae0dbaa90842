import fc from "fast-check";
import { expect, test } from "vitest";
import {
  DAY,
  durationInWords,
  formatDuration,
  formatSize,
  HOUR,
  MINUTE,
  parseDuration,
  parseInterval,
  parseSize,
  parseTime,
} from "../../src/parse/units.js";
import { fuzzing, textOf } from "./fuzz-settings.js";

test.each([
  ["0", 0],
  [" 0 ", 0],
  ["250ms", 250],
  ["1.5s", 1500],
  ["1h30m", 90 * MINUTE],
  ["1h 30m", 90 * MINUTE],
  [" 7 D ", 7 * DAY],
  ["2w", 14 * DAY],
  ["", null],
  ["5", null],
  ["-1s", null],
  ["1h30", null],
  ["1 5s", null],
  ["1month", null],
  ["1e3s", null],
  ["1,5h", null],
  ["99999w", null],
  ["5m s", null],
])("the duration %j is %s", (text, ms) => expect(parseDuration(text)).toBe(ms));

test("only an interval may be never", () => {
  expect([parseInterval(" Never "), parseInterval("1h"), parseDuration("never")]).toEqual([Infinity, HOUR, null]);
});

test.each([
  [0, "0"],
  [250, "250ms"],
  [1500, "1s500ms"],
  [59_999, "1m"],
  [90 * MINUTE, "1h30m"],
  [DAY + MINUTE, "1d"],
  [14 * DAY, "14d"],
  [Infinity, "never"],
])("%s ms is shown as %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  ["512", 512],
  ["64KB", 65_536],
  ["1.5 gb", 1.5 * 2 ** 30],
  ["10MiB", 10 * 2 ** 20],
  ["2m", 2 * 2 ** 20],
  ["", null],
  ["MB", null],
  ["-1", null],
  ["1,5MB", null],
  ["10 XB", null],
  ["9".repeat(400), null],
])("the size %j is %s", (text, bytes) => expect(parseSize(text)).toBe(bytes));

test.each([
  [0, "0B"],
  [1023, "1023B"],
  [1536, "1.5KB"],
  [2 ** 20 - 1, "1MB"],
  [50 * 2 ** 20, "50MB"],
])("%s bytes are shown as %s", (bytes, text) => expect(formatSize(bytes)).toBe(text));

const now = Date.UTC(2026, 0, 10);
test.each([
  ["2d", now - 2 * DAY],
  ["2026-01-02", Date.UTC(2026, 0, 2)],
  ["2026-01-02T03:04:05.5Z", Date.UTC(2026, 0, 2, 3, 4, 5, 500)],
  ["2026-01-02 03:04+0100", Date.UTC(2026, 0, 2, 2, 4)],
  ["2026-01-02t03:04z", Date.UTC(2026, 0, 2, 3, 4)],
  ["2026-01-02T03:04", new Date(2026, 0, 2, 3, 4).getTime()],
  ["2026-02-30", null],
  ["2026-13-01", null],
  ["2026-13-01 10:00", null],
  ["2026-01-02T25:00Z", null],
  ["01/02/2026", null],
  ["yesterday", null],
])("the time %j is %s", (text, at) => expect(parseTime(text, now)).toBe(at));

test("a duration shown in full reads back the same", () => {
  const seconds = fc.nat(10 ** 9).map((n) => n * 1000);
  fc.assert(
    fc.property(seconds, (ms) => parseDuration(formatDuration(ms, 9)) === ms),
    fuzzing,
  );
});

test("any text gives a finite number or null", () => {
  const twoDigits = fc.nat(40).map((n) => String(n).padStart(2, "0"));
  const dates = fc
    .tuple(twoDigits, twoDigits, fc.constantFrom("", " 10:00", "T10:00Z"))
    .map(([m, d, t]) => `0001-${m}-${d}${t}`);
  fc.assert(
    fc.property(fc.oneof(dates, textOf(["1", "0", ".", " ", "h", "m", "s", "kb", "-"], 6)), (text) =>
      [parseDuration(text), parseSize(text), parseTime(text, now)].every((n) => n === null || Number.isFinite(n)),
    ),
    fuzzing,
  );
});

test.each([
  [0, "1 second"],
  [59_000, "59 seconds"],
  [60_000, "1 minute"],
  [5_400_000, "90 minutes"],
  [75_599_000, "21 hours"],
  [260_000_000, "3 days"],
])("%d ms are %s in a sentence", (ms, words) => {
  expect(durationInWords(ms)).toBe(words);
});
