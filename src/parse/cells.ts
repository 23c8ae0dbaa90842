import { createRequire } from "node:module";
import type * as Csv from "csv-parse/sync";

let csv: typeof Csv | undefined;

/** A line break cannot part the rows, because a quoted cell may hold one. */
const ROW_END = "\0";
/** A cell in the curly quotes of a word processor. Cells in straight quotes match first, and stay as they are. */
const QUOTED_CELL = /(?<=^|[\0\t,;]) *(?:(?:"[^"\0]*")+|[“„]([^“”„\0]*)[”“]) *(?=$|[\0\t,;])/g;
const OPTIONS = { ltrim: true, relax_quotes: true, relax_column_count: true, skip_records_with_error: true };

/** The cells of each row, as spreadsheets write them. The library is slow to set up, so pass many rows at once. */
export function splitRows(rows: string[], delimiter: string): string[][] {
  const text = rows
    .join(ROW_END)
    .replace(QUOTED_CELL, (cell, curly?: string) => (curly ? `"${curly.replaceAll('"', '""')}"` : cell.trim()));
  let records: string[][] = [];
  if (text.includes('"')) {
    csv ??= createRequire(import.meta.url)("csv-parse/sync") as typeof Csv;
    records = csv.parse(text, { ...OPTIONS, delimiter, record_delimiter: ROW_END });
    // A quote that is never closed takes the following rows with it, and must spoil only its own.
    if (records.length !== rows.length && rows.length > 1) return rows.map((row) => splitCells(row, delimiter));
  }
  return rows.map((row, index) => (records[index] ?? row.split(delimiter)).map((cell) => cell.trim()));
}

export function splitCells(row: string, delimiter: string): string[] {
  return splitRows([row], delimiter)[0] ?? [];
}
