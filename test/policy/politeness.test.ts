import { expect, test } from "vitest";
import { DAY, MINUTE, SECOND } from "../../src/parse/units.js";
import { Pace } from "../../src/policy/politeness.js";
import { Reach } from "../../src/policy/origin-health.js";

/** Makes a request as soon as the pace allows, and gives when it started. */
function request(pace: Pace, latencyMs: number, answer: "served" | "refused"): number {
  const at = Math.max(0, pace.readyAt(100, 1));
  pace.start(at, 100);
  pace.sent(at);
  pace.end(true);
  pace[answer](at, at + latencyMs);
  return at;
}

const gaps = (starts: number[]) => starts.slice(1).map((at, n) => at - (starts[n] ?? 0));

test("refusals double the gap, and good answers shrink it", () => {
  const pace = new Pace(null, null, 0, 0);
  const answers = ["refused", "refused", "refused", "served", "served"] as const;
  expect(gaps(answers.map((answer) => request(pace, 1, answer)))).toEqual([500, 1000, 2000, 1500]);
});

test("one slow answer changes nothing, and two in a row slow the host", () => {
  const pace = new Pace(null, null, 0, 0);
  const served = (sentAt: number, ms: number) => (pace.served(sentAt, sentAt + ms), pace.slowedDown);
  expect([served(0, 20), served(100, 900), served(1000, 20), served(2000, 900), served(3000, 900)]).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
});

test.for([
  [20 * SECOND, 40 * SECOND],
  [-DAY, MINUTE],
  [DAY, 0],
] as const)("a Retry-After of a minute, %d ms later by the wall clock, has %d left", ([passedMs, leftMs]) => {
  const pace = new Pace(null, null, 0, 0);
  pace.asked(0, MINUTE);
  expect(new Pace(pace.stored(9 * DAY, 0), null, 9 * DAY + passedMs, 5).askedMs(5)).toBe(leftMs);
});

test("a silent origin gets quick tries, one that has answered gets patience, and sleep costs neither", () => {
  const limits = { retries: 1, patienceMs: MINUTE };
  const misses = (reach: Reach, slept: boolean) =>
    [0, SECOND, MINUTE].map((at) => reach.missed("dns", at, slept, limits));
  expect(misses(new Reach(false), false)).toEqual([true, false, false]);
  expect(misses(new Reach(true), false)).toEqual([true, true, false]);
  expect(misses(new Reach(false), true)).toEqual([true, true, true]);
});
