import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { originHolds } from "../../src/store/sql/reads/matching.js";

const ORIGINS = ["https://xn--bcher-kva.test", "http://a.test", "http://a.test:8080"];

test.each([
  [" BÜCHER ", [ORIGINS[0]]],
  ["https://bücher.test:443/any/page#part", [ORIGINS[0]]],
  ["a.test", ORIGINS],
  ["<http://a.test/?q=1>", [ORIGINS[1]]],
  ["a.test:8080/x", [ORIGINS[2]]],
  ["https://", [ORIGINS[0]]],
  ["", ORIGINS],
])("origins are found by %j", (typed, expected) => {
  const db = new Sqlite(":memory:");
  onTestFinished(() => void db.close());
  const { test: holds, params } = originHolds("value", typed);
  const query = db.prepare(`SELECT value FROM json_each(?) WHERE ${holds}`).pluck();
  expect(query.all(JSON.stringify(ORIGINS), ...params)).toEqual(expected);
});
