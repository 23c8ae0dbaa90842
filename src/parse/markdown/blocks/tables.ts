import { type Element, textOf } from "../../content/tree.js";
import { hasSectionTerm } from "./anchors.js";
import type { Block, Cell, Table } from "./block.js";

/** A spanning cell is said again in each row, so that a row can be read alone, unless it is longer than this. */
const LONGEST_REPEATED = 200;
/** Spans and gaps may make a table this many times as large as its cells alone would. */
const MOST_GROWTH = 16;

export function cellOf(element: Element, blocks: Block[], rowsLeft: number): Cell {
  const span = (name: string): number => Number.parseInt(element.attribute(name) ?? "1", 10);
  const rows = span("rowspan");
  return {
    blocks,
    isHeader: element.name === "th" || element.role === "columnheader" || element.role === "rowheader",
    rowSpan: rows === 0 ? rowsLeft : Math.min(Math.max(rows || 1, 1), rowsLeft),
    columnSpan: Math.min(Math.max(span("colspan") || 1, 1), 1000),
  };
}

/** How many rows at the top are headers, in a table with no `thead`. */
export function headerRowsOf(rows: readonly Cell[][]): number {
  const isHeader = (row: Cell[]): boolean =>
    row.some((cell) => cell.isHeader) && row.every((cell) => cell.isHeader || cell.blocks.length === 0);
  const count = rows.findIndex((row) => !isHeader(row));
  if (count !== 0) return count < 0 ? Math.min(rows.length, 1) : count;
  const isAllBold = (row: Cell[] = []): boolean => row.length > 1 && row.every(({ blocks }) => blocks.every(isBold));
  return rows.length > 1 && isAllBold(rows[0]) && !isAllBold(rows[1]) ? 1 : 0;
}

function isBold(block: Block): boolean {
  if (block.kind !== "paragraph") return false;
  return block.nodes.every((node) =>
    typeof node === "string" ? node.trim() === "" : /^(?:b|strong)$/.test(node.name),
  );
}

/** A table as it reads best: as it is, as a list of its rows, or as its cells in turn if it only places them on the page. */
export function shapeOf({ role, className, parent }: Element, table: Table): Block[] {
  const { rows, headerRows } = table;
  const blocksOf = (cells: readonly Cell[]): Block[] => cells.flatMap((cell) => cell.blocks);
  const blocks = blocksOf(rows.flat());
  const isFrame = role === "presentation" || role === "none" || parent?.className.includes("admonitionblock");
  if (blocks.length === 0 || isFrame || blocks.some(hasSectionTerm)) return blocks;

  const isColumn = rows.every((row) => row.filter((cell) => cell.blocks.length > 0).length <= 1);
  if (isColumn && (headerRows > 0 ? blocks.some(isLarge) : className === "simplelist")) {
    const items = rows.slice(headerRows).map((row) => ({ number: null, isDone: null, blocks: blocksOf(row) }));
    if (blocks.some(({ kind }) => kind === "heading")) return blocks;
    return [...blocksOf(rows.slice(0, headerRows).flat()), { kind: "list", items, targets: [] }];
  }
  if (headerRows > 0 || rows.some((row) => row.length > 1 && row.some(({ isHeader }) => isHeader))) return [table];
  return isColumn || blocks.some(isLarge) || rows.flat().some((cell) => cell.blocks.length > 4) ? blocks : [table];
}

function isLarge(block: Block): boolean {
  switch (block.kind) {
    case "heading":
      return block.level <= 3;
    case "code":
      return textOf(block.element).trim().includes("\n");
    case "paragraph":
      return block.nodes.reduce((length, node) => length + textOf(node).length, 0) > 1500;
    case "list":
      return block.items.length > 8 || block.items.some(({ blocks }) => blocks.length > 1);
    default:
      return block.kind === "table" || block.kind === "quote";
  }
}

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
