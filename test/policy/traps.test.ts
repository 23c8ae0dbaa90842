import { expect, test } from "vitest";
import { DAY } from "../../src/parse/units.js";
import { TrapGuard } from "../../src/policy/traps/guard.js";
import { readMarks } from "../../src/policy/traps/marks.js";
import { findDate } from "../../src/policy/traps/page-date.js";
import { shapeOf } from "../../src/policy/traps/shape.js";

const ORIGIN = "http://site.test";

test("one page with content reopens a family that was cut", () => {
  const before = new TrapGuard([]);
  for (let depth = 0; depth < 150; depth++) {
    const empty = `${ORIGIN}/t/t/${"more/".repeat(depth)}`;
    before.judge(empty, depth, readMarks(empty, { title: null, mainBlocks: ["Same"] }));
    before.credit(empty, [`${empty}more/`]);
  }
  const guard = new TrapGuard(before.takeChanges());
  const url = `${ORIGIN}/t/t/news/`;
  expect(guard.cuts(url, 3)).toBe(true);
  expect(guard.cuts(`${ORIGIN}/elsewhere`, 3)).toBe(false);
  expect(guard.judge(url, 3, readMarks(url, { title: "At last", mainBlocks: ["Something to say"] }))).toBe(false);
  expect(guard.cuts(url, 3)).toBe(false);
  expect(guard.takeChanges()).toContainEqual(expect.objectContaining({ shape: shapeOf(url), dry: 0, numbered: 0 }));
});

test("the marks of a huge page are few, and survive a trip to a worker", () => {
  const mainBlocks = ["9".repeat(1e6), ...Array.from({ length: 50_000 }, (_, n) => `Row ${n}`)];
  const marks = readMarks(`${ORIGIN}/%ff${"/1".repeat(4000)}`, { title: "x".repeat(1e6), mainBlocks });
  expect(marks.words.length).toBeLessThan(150);
  expect(structuredClone(marks)).toEqual(marks);
});

test.each([
  ["/cal?month=2026-1", true],
  ["/2026/01/05/", true],
  ["/e/05.01.2026", true],
  ["/e/20260105", true],
  ["/e/2026-W07", true],
  ["/archive/march-2026", true],
  ["/?m=202601", true],
  ["/calendar/17", true],
  ["/item/2026", false],
  ["/item/202601", false],
  ["/thread?id=2001&page=5", false],
  ["/local/17", false],
  ["/day/17", false],
])("%s names a date: %s", (target, dated) => {
  expect(readMarks(ORIGIN + target, { title: null, mainBlocks: [] }).dated).toBe(dated);
});

const isoOf = (day: number) => new Date(day * DAY).toISOString().slice(0, 10);

test.each([
  ["/2015/3/4/", "2015-03-04", "day"],
  ["/e/04.03.2015", "2015-03-04", "day"],
  ["/e/03-24-2015", "2015-03-24", "day"],
  ["/e/20150304", "2015-03-04", "day"],
  ["/?d=4&m=3&y=2015", "2015-03-04", "day"],
  ["/?time=1425470400", "2015-03-04", "day"],
  ["wednesday, march 4th, 2015", "2015-03-04", "day"],
  ["4 de marzo de 2015", "2015-03-04", "day"],
  ["среда, 4 марта 2015 г.", "2015-03-04", "day"],
  ["2015年3月4日", "2015-03-04", "day"],
  ["/archive/märz-2015", "2015-03-01", "month"],
  ["/?m=201503", "2015-03-01", "month"],
])("%s is read as %s", (text, date, span) => {
  expect(findDate(text)).toEqual({ day: Date.parse(date) / DAY, span });
});

const TODAY = Date.UTC(2026, 0, 15) / DAY;
const scatter = (n: number, below: number) => (Math.imul(n * n + 7, 0x9e3779b1) >>> 9) % below;

interface DayPage {
  lines?: string[];
  pictures?: string[];
  outside?: string[];
}

/** How many days are read, one by one from today, before the next is cut. */
function daysRead(step: 1 | -1, pageOf: (n: number, date: string) => DayPage, most = 400): number {
  const guard = new TrapGuard([]);
  const urlOf = (n: number) => `${ORIGIN}/daily/${isoOf(TODAY + step * n)}`;
  for (let n = 0; n < most; n++) {
    const [url, date] = [urlOf(n), isoOf(TODAY + step * n)];
    if (guard.cuts(url, n)) return n;
    const { lines = [], pictures = [], outside = [] } = pageOf(n, date);
    const isDry = guard.judge(url, n, readMarks(url, { title: date, mainBlocks: [date, ...lines], pictures }));
    guard.noteAnswer(url, 200, isDry, TODAY * DAY);
    if (isDry) guard.credit(url, [urlOf(n + 1)], outside);
  }
  return most;
}

test.each<[string, (n: number, date: string) => DayPage]>([
  ["a negative figure", (n) => ({ lines: [`Low −${scatter(n, 9)}`] })],
  ["a figure in groups", (n) => ({ lines: [`Umsatz 1.${100 + scatter(n, 900)}.000,50`] })],
  ["a figure with no words", (n) => ({ lines: [`${scatter(n, 50)}`] })],
  ["a figure beside a sunrise", (n) => ({ lines: [`Sunrise 6:${10 + (n % 50)}, wind ${scatter(n, 9)}`] })],
  ["a measure on a day with no events", (n) => ({ lines: ["No events.", `${scatter(n, 30)} °C`] })],
  ["power that was generated", (n) => ({ lines: [`Generated ${scatter(n, 900)} MWh`] })],
  ["a picture with a long number", (n) => ({ pictures: [`/p/${48_000_000_000 + scatter(n, 1e6)}.jpg`] })],
  ["a picture that is resized", (n) => ({ pictures: [`/resize?url=%2Fs%2F${500 + n}.png&w=640`] })],
  ["a video elsewhere", (n) => ({ outside: [`http://video.test/watch?v=x${n}y${scatter(n, 99)}`] })],
  ["a PDF elsewhere", (_, date) => ({ outside: [`http://files.test/gazette-${date}.pdf`] })],
])("%s is a day's own", (_, pageOf) => {
  expect(daysRead(-1, pageOf)).toBe(400);
});

test.each<[string, (n: number, date: string) => DayPage]>([
  ["a counter with no name", (n) => ({ lines: [`#${9000 + 5 * n + scatter(n, 5)}`] })],
  ["a count of days", (n) => ({ lines: [`Vor ${n} Nächten`] })],
  ["a count of weeks", (n) => ({ lines: [`${Math.floor(n / 7)} weeks ago`] })],
  [
    "a footer of timers",
    (n) => ({ lines: [`${scatter(n, 99)} ms, ${scatter(n, 30)} queries, 2.${scatter(n, 9)} MB`] }),
  ],
  ["five timers", (n) => ({ lines: "abcde".split("").map((name) => `Step ${name}: 0.${scatter(n, 9999)} s`) })],
  ["a request's id", (n) => ({ lines: [`Request ${scatter(n, 1e6).toString(16)}`] })],
  [
    "a picture with a timestamp",
    (n) => ({ pictures: [`/live/${1_700_000_000 + n}.jpg`, `/i.php?${scatter(n, 1e6)}`] }),
  ],
  ["one of a few pictures", (n) => ({ pictures: [`/mood/${"abc"[scatter(n, 3)]}.jpg`] })],
  ["a dated picture on an empty day", (_, date) => ({ lines: ["Keine Termine"], pictures: [`/d/${date}.png`] })],
  ["a link with a campaign", (n) => ({ outside: [`http://shop.test/?utm_id=${scatter(n, 1e6)}`] })],
  ["an export elsewhere", (_, date) => ({ outside: [`http://plans.test/render?dates=${date.replaceAll("-", "")}`] })],
])("%s is not a day's own", (_, pageOf) => {
  expect(daysRead(-1, pageOf)).toBeLessThan(130);
});

test("what cannot be told from an archive ends all the same", () => {
  const figure = (n: number): DayPage => ({ lines: [`Rate 1.${1000 + scatter(n, 9000)}`] });
  const table = (n: number): DayPage => ({ lines: "abcdef".split("").map((name) => `${name} 1.${100_000 + n * n}`) });
  expect(daysRead(1, figure)).toBeLessThan(200);
  expect(daysRead(1, table, 2000)).toBeLessThan(900);
  expect(Math.round(daysRead(-1, (_, date) => ({ pictures: [`/d/${date}.png`] }), 4000) / 100)).toBe(26);
  expect(Math.round(daysRead(-1, figure, 25_000) / 1000)).toBe(20);
});

test("rows that were stored before dated pages had series still count", () => {
  const guard = new TrapGuard([
    { shape: "*", dry: 100, numbered: 100, fromDepth: 0, marks: [5, -6] },
    { shape: "/daily/#", dry: 100, numbered: 0, fromDepth: -1, marks: [] },
    { shape: "/list?page", dry: 0, numbered: 1000, fromDepth: 1, marks: [7] },
  ]);
  expect(guard.cuts(`${ORIGIN}/daily/2015-03-04`, 3)).toBe(true);
  expect(guard.cuts(`${ORIGIN}/list?page=9`, 1001)).toBe(true);
  expect(guard.cuts(`${ORIGIN}/list?page=9`, 9)).toBe(false);
  expect(guard.takeChanges()).toEqual([]);
});
