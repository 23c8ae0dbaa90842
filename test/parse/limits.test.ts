import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/model/limits.js";
import { parseSize } from "../../src/parse/units.js";

test("the page on limits gives every limit, with its value", () => {
  const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| `(\w+)`[^|]*\| ([^|]+) \|/gm)];
  const documented = rows.map(([, name, value]) => [name, parseSize(value.replace(/[, ]/g, ""))]);
  expect(Object.fromEntries(documented)).toEqual(LIMITS);
});
