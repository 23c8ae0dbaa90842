// A combinator takes one set of elements to another in a single pass, where trying each element in turn would take many.
import type { Marks, PageIndex } from "./page-index.js";

/** As css-what names them. `parent` is its `<`, the reverse of `>`. */
export type Combinator = "descendant" | "child" | "adjacent" | "sibling" | "parent";

/** The elements that `combinator` leads to from those in `from`. Both sets start at the element numbered `first`. */
export function follow(index: PageIndex, from: Marks, combinator: Combinator, first = 0): Marks {
  if (combinator === "parent") return retrace(index, from, "child", first);
  const [links, repeats] = linksOf(index, combinator);
  const to = new Uint8Array(from.length);
  for (let at = 0; at < to.length; at++) {
    const before = (links[at + first] ?? 0) - first;
    if (before >= 0 && (from[before] || (repeats && to[before]))) to[at] = 1;
  }
  return to;
}

/** The elements from which `combinator` leads to one in `to`. */
export function retrace(index: PageIndex, to: Marks, combinator: Combinator, first = 0): Marks {
  if (combinator === "parent") return follow(index, to, "child", first);
  const [links, repeats] = linksOf(index, combinator);
  const from = new Uint8Array(to.length);
  for (let at = to.length - 1; at >= 0; at--) {
    const before = (links[at + first] ?? 0) - first;
    if (before >= 0 && (to[at] || (repeats && from[at]))) from[before] = 1;
  }
  return from;
}

function linksOf({ parents, previous }: PageIndex, combinator: Combinator): [links: number[], repeats: boolean] {
  const isUpward = combinator === "descendant" || combinator === "child";
  return [isUpward ? parents : previous, combinator === "descendant" || combinator === "sibling"];
}

/** `others` is of the whole page, and `marks` starts at `first`. */
export function both(marks: Marks, others: Marks, first = 0): Marks {
  return marks.map((mark, at) => mark & (others[at + first] ?? 0));
}

export function either(marks: Marks, others: Marks): Marks {
  return marks.map((mark, at) => mark | (others[at] ?? 0));
}
