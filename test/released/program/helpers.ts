import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as api from "crawlite";
import { all, number, rows, some, text } from "./check.js";
import * as results from "./results.js";
import * as unions from "./unions.js";

function holds(now: readonly string[], released: readonly string[]): void {
  assert.deepEqual(
    released.filter((name) => !now.includes(name)),
    [],
  );
}

export function useConstants(): void {
  text(api.VERSION);
  rows(results.Flag)([...api.FLAGS]);
  holds(api.CHANGE_KINDS satisfies readonly api.ChangeKind[], unions.ChangeKind);
  holds(api.COLUMNS satisfies readonly api.Column[], Object.keys(results.FullRecord));
  holds(api.EXPORT_FORMATS satisfies readonly api.ExportFormat[], unions.ExportFormat);
  for (const name of unions.ReportName) holds(api.REPORT_COLUMNS[name], Object.keys(results.ReportRows[name]));
}

export function useErrors(): void {
  const cause = new Error("cause");
  const errors = [
    new api.CrawliteError("message", { cause }),
    new api.UsageError("message", { cause }) satisfies { exitCode: 2 },
    new api.LockedError("message", { cause }) satisfies { exitCode: 3 },
    new api.StoreError("message", { cause }),
    new api.DiskFullError("message", { cause }),
  ] satisfies api.CrawliteError[];
  assert.deepEqual(
    errors.map((error) => error.exitCode),
    [1, 2, 3, 1, 1],
  );
  for (const error of errors) {
    assert.deepEqual([error.message, error.cause], ["message", cause]);
    assert(error instanceof api.CrawliteError && error instanceof Error);
  }
  assert(new api.DiskFullError("message") instanceof api.StoreError);
}

export function useTextHelpers(): void {
  const pairs: [got: string, expected: string][] = [
    [api.suggestion("dealy", ["delay"] as const), "; did you mean delay?"],
    [api.withoutPasswords("postgres://ann:secret@db/crawl"), "postgres://ann@db/crawl"],
    [api.counted(2, "page"), "2 pages"],
    [api.formatDuration(5_400_000), "1h30m"],
    [api.formatDuration(5_400_000, 1), "1h"],
    [api.formatSize(2048), "2KB"],
    [api.withCommas(1234), "1,234"],
    [api.printable("a\u001b\n"), "a\ufffd\n"],
    [api.printableLine("a\nb"), "a b"],
    [api.printableJson(["\u009b"]), '["\\u009b"]'],
    [api.printableJson([1], 1), "[\n 1\n]"],
    [api.xmlText("<&>"), "&lt;&amp;&gt;"],
  ];
  for (const [got, expected] of pairs) assert.equal(got, expected);
  assert.equal(api.parseDuration("1h30m") satisfies number | null, 5_400_000);
  assert.equal(api.parseDuration("soon"), null);

  const hunks: api.DiffPart[][][] = api.wordDiff("--- a\n+++ b\n@@ -1 +1 @@\n-rain on the coast\n+sun on the coast\n");
  some(some(rows(results.DiffPart)))(hunks);
  holds(
    hunks.flat(2).map(({ kind }) => kind),
    ["same", "removed", "added"],
  );
}

export async function useOutputHelpers(): Promise<void> {
  assert.equal(api.checkReport("broken" as string) satisfies api.ReportName, "broken");
  assert.deepEqual(api.checkColumns(unions.Column as readonly string[]) satisfies api.Column[], unions.Column);
  assert.equal(api.checkExport({ output: "a.csv" }, "crawl.db").format satisfies api.ExportFormat, "csv");
  assert.equal((api.checkExport({ format: "json" as string }, "crawl.db") satisfies api.ExportOptions).format, "json");
  api.checkOutput("a.csv", "crawl.db");
  assert.throws(() => api.checkReport("unknown"), api.UsageError);
  assert.throws(() => api.checkColumns(["unknown"]), api.UsageError);
  assert.throws(() => api.checkExport({ format: "unknown" }, "crawl.db"), api.UsageError);
  assert.throws(() => api.checkOutput("crawl.db", "crawl.db"), api.UsageError);
  const outputs = [undefined, "-", "a.csv", process.stderr];
  assert.deepEqual(
    outputs.map((output): boolean => api.isStandardOutput(output)),
    [true, true, false, false],
  );

  const table: api.Rows = [{ a: 1, b: "x" }];
  for (const format of unions.RowFormat) some(text)(await all(api.ROW_FORMATS[format](table, ["a"] as const)));
  assert.equal((await api.writeOutput(api.ROW_FORMATS.jsonl(table, ["a"]), "rows.jsonl")) satisfies boolean, true);
  number(JSON.parse(readFileSync("rows.jsonl", "utf8")).a);
  await api.writeOutput(["all ", Buffer.from("used")]);
}
