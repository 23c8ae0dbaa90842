import { elementsOf } from "../../content/normalize/nodes.js";
import { Element, type Node, textOf } from "../../content/tree.js";
import { type Block, type ListItem, targetsAmong } from "./block.js";

/** A new element around nodes that stay where they are in the page's tree. */
export function around(name: string, nodes: Node[]): Element {
  const element = new Element(name);
  element.children = nodes;
  return element;
}

export function isBlank(node: Node): boolean {
  if (typeof node === "string") return node === "\n" || !/[^\s\u200b]/.test(node);
  return node.name !== "img" && node.children.every(isBlank);
}

/** A link around several blocks, such as a card, goes to the one that names its target best. */
export function linkBlocks(blocks: readonly Block[], href: string): void {
  const texts = blocks.filter((block) => block.kind === "heading" || block.kind === "paragraph");
  const best =
    texts.find(({ kind }) => kind === "heading") ??
    texts.find(({ nodes }) => nodes.some((node) => textOf(node).trim() !== "")) ??
    texts[0];
  if (best) best.nodes = [Object.assign(around("a", best.nodes), { href })];
}

/** A signature is code, in which stars and underscores need no escapes. */
export function termNodes(term: Element): Node[] {
  if (!/(?:^|\s)sig(?:\s|$)/.test(term.className)) return term.children;
  const marks = targetsAmong(term.children).map(({ id }) => Object.assign(new Element("span"), { id }));
  return [...marks, around("code", [textOf(term)])];
}

/** A footnote's nodes, with its number on the first line of its text and not above it. */
export function withLabelJoined(nodes: Node[]): Node[] {
  const at = nodes.findIndex((node) => typeof node !== "string" && node.isBlock);
  const text = nodes[at];
  if (typeof text !== "object" || text.name !== "p") return nodes;
  const joined = Object.assign(around("p", [...nodes.slice(0, at), " ", ...text.children]), { id: text.id });
  return [joined, ...nodes.slice(at + 1)];
}

type ItemNodes = Omit<ListItem, "blocks"> & { nodes: Node[] };

/** The items of a list. A list that stands directly in another belongs to the item before it. */
export function itemsOf(list: Element): ItemNodes[] {
  const items: ItemNodes[] = [];
  const isOrdered = list.name === "ol";
  const step = isOrdered && list.attribute("reversed") !== undefined ? -1 : 1;
  const count = step > 0 ? 1 : elementsOf(list).length;
  let next = isOrdered ? (numberIn(list, "start") ?? count) : 0;
  for (const node of list.children) {
    const last = items.at(-1);
    const isItem = typeof node !== "string" && (node.name === "li" || (node.isBlock && !/^[ou]l$/.test(node.name)));
    if (!isItem && last) last.nodes.push(node);
    else if (typeof node !== "string" || node.trim() !== "") {
      const number = isOrdered ? Math.max((isItem ? numberIn(node, "value") : null) ?? next, 0) : null;
      const state = isItem && node.role === "checkbox" ? node.attribute("aria-checked") : undefined;
      items.push({ number, isDone: state === undefined ? null : state === "true", nodes: [node] });
      next = (number ?? 0) + step;
    }
  }
  return items;
}

function numberIn(element: Element, attribute: string): number | null {
  const value = element.attribute(attribute)?.trim() ?? "";
  return /^\d{1,8}$/.test(value) ? Number(value) : null;
}

/** The blocks of a list whose items are sections. A heading that starts an item keeps the item's number. */
export function unfoldedItems(items: readonly ListItem[]): Block[] {
  return items.flatMap(({ number, blocks }) => {
    const [first] = blocks;
    if (number === null || first?.kind !== "heading" || /^\s*\d/.test(textOf(first.element))) return blocks;
    return [{ ...first, number }, ...blocks.slice(1)];
  });
}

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
