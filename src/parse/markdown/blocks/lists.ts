import { elementsOf } from "../../content/normalize/nodes.js";
import { type Element, type Node, textOf } from "../../content/tree.js";
import type { Block, ListItem } from "./block.js";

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
