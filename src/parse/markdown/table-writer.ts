import type { Cell, Table } from "./blocks/block.js";

/** A spanning cell is said again in each row, so that a row can be read alone, unless it is longer than this. */
const LONGEST_REPEATED = 200;
/** Spans and gaps may make a table this many times as large as its cells alone would. */
const MOST_GROWTH = 16;

/** A table in GFM, which has no spans and just one row of header. */
export function tableMarkdown({ rows, headerRows }: Table, write: (cell: Cell) => string): string {
  const texts = rows.map((row) => row.map(write));
  const grid = gridOf(rows, texts, headerRows);
  const lines = grid ?? texts;
  const width = lines.reduce((widest, row) => Math.max(widest, row.length), 1);
  const header = Array.from({ length: width }, () => new Set<string>());
  for (const row of lines.slice(0, headerRows)) row.forEach((text, column) => text && header[column]?.add(text));
  const line = (row: readonly string[]): string =>
    `|${Array.from({ length: grid ? width : row.length }, (_, column) => (row[column] ? ` ${row[column]} |` : " |")).join("")}`;
  const body = lines.slice(headerRows).filter((row) => row.some(Boolean));
  const top = [line(header.map((titles) => [...titles].join("<br>"))), `|${" --- |".repeat(width)}`];
  return [...top, ...body.map(line)].join("\n");
}

/** The text at each row and column, or null if the spans are absurd. */
function gridOf(rows: readonly Cell[][], texts: readonly string[][], headerRows: number): string[][] | null {
  const grid = rows.map((): string[] => []);
  const budget = MOST_GROWTH * rows.reduce((count, row) => count + row.length, 64);
  // A span past the last column in which any cell starts, such as colspan=100, means "to the end".
  let [filled, width] = [0, 1];
  const widest = rows.reduce((most, row) => Math.max(most, row.length), 0);
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const [index, { rowSpan, columnSpan }] of row.entries()) {
      while (grid[y]?.[x] !== undefined) x++;
      width = Math.max(width, x + 1);
      const columns = index === row.length - 1 ? Math.min(columnSpan, 2 * widest) : columnSpan;
      filled += rowSpan * columns;
      if (filled > budget || width * rows.length > budget) return null;
      const text = texts[y]?.[index] ?? "";
      const again = text.length > LONGEST_REPEATED ? "" : text.replace(/<a id="[^"]*"><\/a>/g, "");
      // A cell that is alone in its row is a title. Any other holds for each of its columns.
      const beside = row.length > 1 ? again : "";
      for (const [down, line] of grid
        .slice(y, y < headerRows ? Math.min(y + rowSpan, headerRows) : y + rowSpan)
        .entries())
        for (let across = 0; across < columns; across++)
          line[x + across] = across > 0 ? beside : down > 0 ? again : text;
      x += columns;
    }
  }
  return grid.map((row) => row.slice(0, width));
}
