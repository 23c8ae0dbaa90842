import { expect, test } from "vitest";
import { DAY, MINUTE, SECOND } from "../../src/parse/units.js";
import { Politeness } from "../../src/policy/politeness.js";
import { OriginHealth } from "../../src/policy/origin-health.js";

/** Makes a request as soon as the pace allows, and gives when it started. */
function request(politeness: Politeness, latencyMs: number, answer: "served" | "refused"): number {
  const at = Math.max(0, politeness.readyAt(100, 1));
  politeness.start(at, 100);
  politeness.sent(at);
  politeness.end(true);
  politeness[answer](at, at + latencyMs);
  return at;
}

const gaps = (starts: number[]) => starts.slice(1).map((at, n) => at - (starts[n] ?? 0));

test("refusals double the gap, and good answers shrink it", () => {
  const politeness = new Politeness();
  const answers = ["refused", "refused", "refused", "served", "served"] as const;
  expect(gaps(answers.map((answer) => request(politeness, 1, answer)))).toEqual([500, 1000, 2000, 1500]);
});

test("one slow answer changes nothing, and two in a row slow the host", () => {
  const politeness = new Politeness();
  const served = (sentAt: number, ms: number) => (politeness.served(sentAt, sentAt + ms), politeness.slowedDown);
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
  const politeness = new Politeness();
  politeness.asked(0, MINUTE);
  const later = new Politeness();
  later.restore(politeness.stored(9 * DAY, 0), null, 9 * DAY + passedMs, 5);
  expect(later.askedMs(5)).toBe(leftMs);
});

test("a silent origin gets quick tries, one that has answered gets patience, and sleep costs neither", () => {
  const limits = { retries: 1, patienceMs: MINUTE };
  const misses = (health: OriginHealth, slept: boolean) =>
    [0, SECOND, MINUTE].map((at) => health.missed("dns", at, slept, limits));
  expect(misses(new OriginHealth(false), false)).toEqual([true, false, false]);
  expect(misses(new OriginHealth(true), false)).toEqual([true, true, false]);
  expect(misses(new OriginHealth(false), true)).toEqual([true, true, true]);
});
