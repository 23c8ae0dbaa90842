import fc from "fast-check";
import { expect, test } from "vitest";
import { ROW_FORMATS, type RowFormat } from "../../src/report/output/rows.js";

async function encode(format: RowFormat, rows: object[], columns: string[]): Promise<string> {
  let text = "";
  for await (const part of ROW_FORMATS[format](rows, columns)) text += part;
  return text;
}

const ORDERS = ["\x1b[2J", "\x07", "\b", "\r", "\x7f", "\x9b", "\u202e", "\u2066", "\0"];
const hostileText = fc
  .array(fc.oneof(fc.constantFrom(...ORDERS, "\n", "\t", '"', ","), fc.string({ unit: "grapheme" })))
  .map((parts) => parts.join(""));

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["\t=1", `"'\t=1"`],
  ["\u202e=1", "'=1"],
  ["a;=1", '"a;=1"'],
  ['say "so", then', '"say ""so"", then"'],
  ["two\nlines", '"two\nlines"'],
  ["a=b", "a=b"],
  [-1, "-1"],
  [null, '""'],
  [["a", "b"], '"[""a"",""b""]"'],
])("the CSV cell for %j is %s", async (cell, written) => {
  expect(await encode("csv", [{ cell }], ["cell"])).toBe(`cell\n${written}\n`);
});

test.each(["table", "csv", "json", "jsonl"] as const)("%s gives a terminal no orders", async (format) => {
  const property = fc.asyncProperty(hostileText, async (cell) => {
    const text = await encode(format, [{ cell, list: [cell] }], ["cell", "list"]);
    expect(text.replace(/\r?\n|\t/g, "")).not.toMatch(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u);
  });
  await fc.assert(property, { seed: 1 });
});

test("JSON loses nothing, and has exactly the columns asked for", async () => {
  const property = fc.asyncProperty(fc.array(hostileText), async (cells) => {
    const text = await encode(
      "json",
      cells.map((cell) => ({ cell, unasked: 1 })),
      ["cell", "absent"],
    );
    expect(JSON.parse(text)).toEqual(cells.map((cell) => ({ cell, absent: null })));
  });
  await fc.assert(property, { seed: 2 });
});

test("a table lines its columns up, numbers to the right", async () => {
  const rows = [
    { url: "/a\nb", inFlight: 5 },
    { url: "/longer", inFlight: 120 },
  ];
  expect(await encode("table", rows, ["url", "inFlight"])).toBe(
    "URL      IN FLIGHT\n/a b             5\n/longer        120\n",
  );
});

test("a long table has every row once", async () => {
  const rows = Array.from({ length: 2500 }, (_, n) => ({ n }));
  const lines = (await encode("table", rows, ["n"])).trim().split("\n");
  expect(lines.slice(1).map(Number)).toEqual(rows.map(({ n }) => n));
});

test.each([
  ["table", ""],
  ["jsonl", ""],
  ["json", "[]\n"],
  ["csv", "a,b\n"],
] as const)("%s with no rows", async (format, text) => {
  expect(await encode(format, [], ["a", "b"])).toBe(text);
});
