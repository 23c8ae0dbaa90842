import { expect, test } from "vitest";
import { TrapGuard } from "../../src/policy/traps/guard.js";
import { readMarks } from "../../src/policy/traps/marks.js";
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
