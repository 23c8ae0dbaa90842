import { Element, type Node, textOf } from "../../content/tree.js";
import { type Block, targetsAmong } from "./block.js";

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
