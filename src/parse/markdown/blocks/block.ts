import type { Element, Node } from "../../content/tree.js";

interface Reachable {
  /** The elements with an id that the block is or opens, and the empty ones just before it, in the page's order. */
  targets: Element[];
}

interface Paragraph extends Reachable {
  kind: "paragraph";
  nodes: Node[];
  isStrong: boolean;
}

export interface Heading extends Reachable {
  kind: "heading";
  level: number;
  nodes: Node[];
  element: Element;
  /** That of the list item that it starts. */
  number?: number;
  /** Its lines in a Markdown file. */
  source?: string;
}

export interface Term extends Reachable {
  kind: "term";
  nodes: Node[];
  element: Element;
}

/** One or more terms, and what is said of them. */
export interface Definition extends Reachable {
  kind: "definition";
  terms: Term[];
  blocks: Block[];
}

export interface List extends Reachable {
  kind: "list";
  items: ListItem[];
}

export interface ListItem {
  /** Null for a bullet. */
  number: number | null;
  /** Null unless it is a task. */
  isDone: boolean | null;
  blocks: Block[];
}

export interface Table extends Reachable {
  kind: "table";
  rows: Cell[][];
  /** How many of the rows are its header. */
  headerRows: number;
}

export interface Cell {
  blocks: Block[];
  isHeader: boolean;
  rowSpan: number;
  columnSpan: number;
}

/** A page's content in the shapes that Markdown has. */
export type Block =
  | Paragraph
  | Heading
  | Term
  | Definition
  | List
  | Table
  | (Reachable & { kind: "quote"; blocks: Block[] })
  | (Reachable & { kind: "code" | "formula"; element: Element })
  | (Reachable & { kind: "rule" })
  /** Lines of a Markdown file, and their words. */
  | (Reachable & { kind: "source"; source: string; text: string });

export function blocksWithin(block: Block): Block[] {
  switch (block.kind) {
    case "quote":
      return block.blocks;
    case "definition":
      return [...block.terms, ...block.blocks];
    case "list":
      return block.items.flatMap(({ blocks }) => blocks);
    case "table":
      return block.rows.flat().flatMap(({ blocks }) => blocks);
    default:
      return [];
  }
}

/** The elements with an id among some nodes and below them. */
export function targetsAmong(nodes: readonly Node[], found: Element[] = []): Element[] {
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at] ?? "";
    if (typeof node === "string") continue;
    if (node.id !== "") found.push(node);
    targetsAmong(node.children, found);
  }
  return found;
}

/** The ids that lead to a block or into its text, without those of the blocks within it. */
export function idsOf(block: Block): string[] {
  const nodes = "nodes" in block ? block.nodes : "element" in block ? block.element.children : [];
  return targetsAmong(nodes, block.targets.slice()).map(({ id }) => id);
}
