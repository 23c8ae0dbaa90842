import { expect, test } from "vitest";
import type { FailureCode } from "../../src/model/failure.js";
import type { FetchResult } from "../../src/model/fetcher.js";
import { roomFor } from "../../src/policy/concurrency.js";
import { chargeRetry, judgeFailure, mayPass, UNTRIED } from "../../src/policy/failure.js";

const status = (status: number): FetchResult => ({ kind: "response", status, headers: {}, body: null });
const broken = (code: FailureCode, mayResend = false): FetchResult => ({
  kind: "failure",
  code,
  message: code,
  mayResend,
});

const LIVE = { inOutage: false, hasAnswered: true, upAt: 0, askedMs: 0, refusals: 0, refusingMs: 0 };
const LIMITS = { retries: 2, patienceMs: 60_000 };
const LAST_TRY = { charged: 2, failedAt: 500 };

// biome-ignore format: a table
test.each([
  ["a timeout after the machine slept", broken("timeout"), { attempt: { interrupted: true } }, { kind: "repeat", tries: UNTRIED }],
  ["a 500 during an outage", status(500), { origin: { inOutage: true } }, { kind: "repeat", tries: UNTRIED }],
  ["a connection that the server had closed", broken("reset", true), {}, { kind: "repeat", tries: { resends: 1, charged: 0 } }],
  ["the same, a third time", broken("reset", true), { tries: { resends: 2 } }, { kind: "origin-in-doubt", tries: { resends: 0 } }],
  ["a timeout", broken("timeout"), {}, { kind: "origin-in-doubt", tries: { charged: 0, failedAt: 1000 } }],
  ["a refused connection", broken("connect"), {}, { kind: "origin-in-doubt" }],
  ["a captive portal", status(511), {}, { kind: "origin-in-doubt" }],
  ["a 500 from a live site", status(500), {}, { kind: "retry", pauseMs: 1000, tries: { charged: 1 } }],
  ["its second 500", status(500), { tries: { charged: 1 } }, { kind: "retry", pauseMs: 2000 }],
  ["a 502 from a site that has not answered", status(502), { origin: { hasAnswered: false } }, { kind: "origin-in-doubt" }],
  ["a 429 from such a site", status(429), { origin: { hasAnswered: false } }, { kind: "retry" }],
  ["a 503 with Retry-After from such a site", status(503), { attempt: { retryAfterMs: 1 }, origin: { hasAnswered: false } }, { kind: "retry" }],
  ["a last 500, with a good answer since the one before", status(500), { tries: LAST_TRY, origin: { upAt: 700 } }, { kind: "final" }],
  ["a last 500, with none", status(500), { tries: LAST_TRY, origin: { upAt: 300 } }, { kind: "origin-in-doubt" }],
  ["a Retry-After beyond --patience", status(429), { origin: { askedMs: 60_001 } }, { kind: "retire", failure: { kind: "busy" } }],
  ["refusals that outlast --patience", status(503), { origin: { refusals: 3, refusingMs: 60_000 } }, { kind: "retire" }],
  ["as few as one page can give", status(503), { origin: { refusals: 2, refusingMs: 60_000 } }, { kind: "retry" }],
] as [string, FetchResult, Record<string, object>, object][])("%s", (_name, result, given, judgement) => {
  const attempt = { result, interrupted: false, retryAfterMs: null, ...given.attempt };
  expect(judgeFailure(attempt, { ...UNTRIED, ...given.tries }, { ...LIVE, ...given.origin }, LIMITS, 1000)).toMatchObject(judgement);
});

test.each([
  ["a timeout costs a try", broken("timeout"), {}, { kind: "retry", tries: { charged: 1 } }],
  ["the last try is final", broken("timeout"), { charged: 2 }, { kind: "final" }],
  ["a miss costs no try", broken("dns"), {}, { kind: "retry", tries: { charged: 0, misses: 1 } }],
  ["the fifth miss is final", broken("dns"), { misses: 4 }, { kind: "final" }],
  ["a page that began five outages is final", broken("reset"), { outages: 5 }, { kind: "final" }],
])("on an origin that is up, %s", (_name, result, tries, charge) => {
  expect(chargeRetry(result, { ...UNTRIED, ...tries }, LIMITS)).toMatchObject(charge);
});

test("only what another try could change may pass", () => {
  const standing = [status(200), status(404), status(410), broken("decode"), broken("too-large"), broken("protocol")];
  expect(standing.filter((result) => mayPass(result, true))).toEqual([]);
  expect([status(408), broken("tls"), broken("protocol", true)].every((result) => mayPass(result, false))).toBe(true);
  expect([true, false].map((isPublic) => mayPass(broken("private-address"), isPublic))).toEqual([true, false]);
});

test.each([
  // responsive, unproven and stalled requests; responsive origins; whether the user gave the limit of 8
  [0, 7, 0, 0, false, "any"],
  [0, 8, 0, 0, false, "none"],
  [0, 0, 100, 0, false, "any"],
  [0, 0, 520, 0, false, "none"],
  [0, 0, 8, 1, true, "none"],
  [0, 0, 7, 1, true, "responsive"],
  [0, 6, 0, 1, false, "any"],
  [0, 6, 0, 50, false, "responsive"],
  [7, 0, 0, 50, false, "any"],
])("room beside %i, %i and %i for %i, capped %s: %s", (responsive, unproven, stalled, origins, isCap, room) => {
  expect(roomFor({ responsive, unproven, stalled }, origins, { concurrency: 8, concurrencyIsCap: isCap })).toBe(room);
});
