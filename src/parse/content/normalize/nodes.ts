import type { Element, Node } from "../tree.js";

/** An element's text, trimmed, or null if it is longer than `limit`. It looks at few nodes, so nested calls stay linear. */
export function shortText(element: Element, limit: number): string | null {
  let [text, steps] = ["", 0];
  const read = ({ children }: Element): boolean =>
    children.every((node) => {
      if (++steps > 20 + limit) return false;
      if (typeof node !== "string") return read(node);
      text += node.length > limit ? node.trim() || " " : node;
      return text.length <= 4 * limit || text.trim().length <= limit;
    });
  return read(element) && text.trim().length <= limit ? text.trim() : null;
}

export function elementsOf({ children }: Element): Element[] {
  return children.filter((node) => typeof node !== "string");
}

/** The element `step` places from `at` among some siblings, if only white space lies between. */
export function neighbour(siblings: readonly Node[], at: number, step: 1 | -1): Element | null {
  const next = siblings[at + step];
  const node = typeof next === "string" && next.trim() === "" ? siblings[at + 2 * step] : next;
  return node === undefined || typeof node === "string" ? null : node;
}

/** The first element that passes the test within a few levels of `root`. */
export function findNear(root: Element, levels: number, test: (element: Element) => boolean): Element | null {
  for (const node of root.children) {
    if (typeof node === "string") continue;
    const found = test(node) ? node : levels > 1 ? findNear(node, levels - 1, test) : null;
    if (found) return found;
  }
  return null;
}
