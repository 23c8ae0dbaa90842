// Reads a table from the tree, and decides whether it stays one.
import { type Element, type Node, textOf } from "../../content/tree.js";
import { hasSectionTerm } from "./anchors.js";
import type { Block, Cell, Table } from "./block.js";

interface RowGroup {
  isHeader: boolean;
  isFooter: boolean;
  rows: { targets: Element[]; cells: Element[] }[];
}

const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const isCell = ({ name, role }: Element): boolean => name === "td" || name === "th" || CELL_ROLES.has(role);
const isRow = ({ name, role }: Element): boolean => name === "tr" || role === "row";

/** A table's rows in the order in which they are shown, and what it has outside its cells, such as a caption. */
export function rowGroupsOf(table: Element): { groups: RowGroup[]; others: Node[] } {
  const groups: RowGroup[] = [];
  const others: Node[] = [];
  let targets: Element[] = [];
  let group: RowGroup | null = null;
  let cells: Element[] | null = null;
  const visit = (parent: Element, section: string): void => {
    for (const node of parent.children) {
      if (typeof node === "string") others.push(node);
      else if (isCell(node)) {
        if (group === null)
          groups.push((group = { isHeader: section === "thead", isFooter: section === "tfoot", rows: [] }));
        if (cells === null) group.rows.push({ targets, cells: (cells = []) });
        cells.push(node);
        targets = [];
      } else if (node.name === "caption" || node.name === "table" || !holdsCells(node)) others.push(node);
      else {
        const isGroup = /^t(?:head|body|foot)$/.test(node.name);
        if (node.id !== "") targets.push(node);
        if (isGroup) group = null;
        if (isGroup || isRow(node)) cells = null;
        visit(node, isGroup ? node.name : section);
        if (isGroup) group = null;
        if (isGroup || isRow(node)) cells = null;
      }
    }
  };
  visit(table, "");
  const place = ({ isHeader, isFooter }: RowGroup): number => (isFooter ? 1 : isHeader && groups.length <= 3 ? -1 : 0);
  return { groups: groups.toSorted((a, b) => place(a) - place(b)), others };
}

function holdsCells(element: Element, levels = 4): boolean {
  if (isRow(element) || isCell(element)) return true;
  return levels > 0 && element.children.some((node) => typeof node !== "string" && holdsCells(node, levels - 1));
}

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
