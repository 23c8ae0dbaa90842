import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/parse/units.js";
import { RecrawlRules } from "../../src/policy/recrawl.js";
import { bucketOf, scheduleOf } from "../../src/policy/schedule.js";
import { root, settingsOf, hostSeedsOf } from "./settings.js";

const rules = new RecrawlRules(
  settingsOf({ recrawlAfter: { "*": "24h", "a.test": "2d", "/news/": "1h", "/news/old/": "never" } }),
);

test.for([
  ["https://b.test/", DAY],
  ["https://a.test/x", 2 * DAY],
  ["https://a.test/news/x", HOUR],
  ["https://a.test/news/old/x", Infinity],
  ["https://a.test/shop/x", 5 * MINUTE],
] as const)("%s is revisited after %d ms", ([url, ms]) => {
  const hostSeeds = hostSeedsOf(url, [root("https://a.test/shop/", { everyMs: 5 * MINUTE })]);
  expect(rules.intervalMs(rules.scheduleFor(url, false, hostSeeds))).toBe(ms);
});

test.for([
  ["the job starts some minutes earlier than yesterday", DAY - 20 * MINUTE, 0, true],
  ["yesterday's run took hours", DAY, 6 * HOUR, true],
  ["the page is younger than half its interval", DAY, 13 * HOUR, false],
  ["half a day has passed", 12 * HOUR, 0, false],
] as const)("%s", ([, passedMs, intoRunMs, due]) => {
  const runAt = 100 * DAY;
  const timetable = rules.timetable(runAt + passedMs);
  const cutoff = timetable.cutoff("", 0) ?? { runAt: 0, crawledAt: 0 };
  expect(runAt <= cutoff.runAt && runAt + intoRunMs <= cutoff.crawledAt).toBe(due);
  expect(timetable.dueAt("", runAt, runAt + intoRunMs, 0) <= timetable.now).toBe(due);
});

test.for([
  ["", { kind: "default", leads: false }],
  ["^", { kind: "default", leads: true }],
  ["!", { kind: "requeued", leads: false }],
  ["^!", { kind: "requeued", leads: true }],
  ["?", { kind: "hinted", leads: false }],
  ["~3", { kind: "learned", rateClass: 3, leads: false }],
  ["^every=300000", { kind: "every", ms: 300_000, leads: true }],
  ["every=Infinity", { kind: "every", ms: Infinity, leads: false }],
  ["*.a.test", { kind: "rule", rule: "*.a.test", leads: false }],
  ["/~3/?every=1", { kind: "rule", rule: "/~3/?every=1", leads: false }],
] as const)("the stored bucket '%s' keeps its meaning", ([bucket, schedule]) => {
  expect(scheduleOf(bucket)).toEqual(schedule);
  expect(bucketOf(schedule)).toBe(bucket);
});
