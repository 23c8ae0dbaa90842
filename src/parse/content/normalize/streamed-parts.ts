import { STREAMED_PART } from "../../html/page-reader.js";
import { HAS_STREAMED_PARTS } from "../tree-builder.js";
import { type Element, findAll, prune } from "../tree.js";

const MOST_DEPTH = 300;

/** React sends what is slow to come in hidden parts at the end of a page, each of which names its place. */
export function joinStreamedParts(root: Element): void {
  if (root.attribute(HAS_STREAMED_PARTS) === undefined) return;
  const parts = findAll(root, ({ id }) => id.includes(":") && /^[\w-]{0,40}[SBP]:[\da-f]{1,8}$/.test(id));
  const places = new Map(parts.filter(({ name }) => name === "template").map((place) => [place.id, place]));
  const joined = new Set<Element>();
  for (const part of parts) {
    if (part.name === "template" || !STREAMED_PART.test(part.id)) continue;
    const [boundary, segment] = ["B", "P"].map((kind) => places.get(part.id.replace(/S(?=:[\da-f]+$)/, kind)));
    const place = boundary ?? segment;
    part.isHidden = false;
    if (!place || !fits(part, place)) continue;
    places.delete(place.id);
    Object.assign(place, { name: "slot", id: "" }).setChildren(part.children);
    part.children = [];
    joined.add(part);
  }
  if (joined.size > 0) prune(root, (element) => joined.has(element));
}

/** A part may not go into itself, nor parts into each other until the tree is too deep to walk. */
function fits(part: Element, place: Element): boolean {
  let depth = 0;
  for (let above: Element | null = place; above; above = above.parent)
    if (above === part || ++depth > MOST_DEPTH) return false;
  return isLowerThan(part, MOST_DEPTH - depth);
}

function isLowerThan(element: Element, levels: number): boolean {
  return levels > 0 && element.children.every((node) => typeof node === "string" || isLowerThan(node, levels - 1));
}
