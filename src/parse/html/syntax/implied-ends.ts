import type { OpenElement, OpenElements } from "./open-elements.js";
import { FORMATTING, SPECIAL, TABLE_PART, type Tag, tagNamed } from "./tags.js";

/** Which open elements a tag closes (WHATWG HTML, sections 13.2.6.4.7 and 13.2.6.4.9 to 15). */

const BUTTON = tagNamed("button");
const CAPTION = tagNamed("caption");
const DD = tagNamed("dd");
const DT = tagNamed("dt");
const OL = tagNamed("ol");
const P = tagNamed("p");
const TABLE = tagNamed("table");
const TEMPLATE = tagNamed("template");
const TR = tagNamed("tr");
const UL = tagNamed("ul");
const CELLS = [tagNamed("td"), tagNamed("th"), CAPTION];
const ROW_GROUPS = [tagNamed("tbody"), tagNamed("thead"), tagNamed("tfoot")];

/** The open paragraph that a new block ends. */
export function openParagraph<State>(open: OpenElements<State>): OpenElement<State> | undefined {
  const paragraph = open.find(P);
  return paragraph && paragraph.depth > Math.max(open.current.scopeDepth, open.depthOf(BUTTON)) ? paragraph : undefined;
}

/** The element that the start tag of a list item, an option or the like ends, paragraphs aside. */
export function endedByStartTag<State>(open: OpenElements<State>, tag: Tag): OpenElement<State> | undefined {
  const { current } = open;
  switch (tag.name) {
    case "a":
    case "nobr":
    case "button":
      return endedByEndTag(open, tag);
    case "li":
      return atDepth(open.find(tag), current.itemDepth);
    case "dd":
    case "dt":
      return atDepth(open.find(DD), current.itemDepth) ?? atDepth(open.find(DT), current.itemDepth);
    case "option":
    case "optgroup":
      return current.tag.name === "option" ? current : undefined;
    case "rb":
    case "rp":
    case "rt":
      return ["rb", "rp", "rt"].includes(current.tag.name) ? current : undefined;
    case "table":
      return deepest(open, CELLS) > open.depthOf(TABLE) ? undefined : endedByEndTag(open, tag);
    default:
      return atDepth(open.find(tag), current.depth);
  }
}

/** The depth of the element that a row, cell or other part of a table goes into, or 0 if no table is open. */
export function tableParentDepth<State>(open: OpenElements<State>, tag: Tag): number {
  const table = Math.max(open.depthOf(TABLE), open.depthOf(TEMPLATE));
  const isCell = tag.name === "td" || tag.name === "th";
  if (!isCell && tag !== TR)
    return tag.name === "col" && open.current.tag.name === "colgroup" ? open.current.depth : table;
  return Math.max(table, deepest(open, ROW_GROUPS), isCell ? open.depthOf(TR) : 0);
}

/** The HTML element that an end tag ends, if one is open and within its reach. */
export function endedByEndTag<State>(open: OpenElements<State>, tag: Tag): OpenElement<State> | undefined {
  if (tag === P) return openParagraph(open);
  const element = open.find(tag);
  return element && element.depth >= reachOfEndTag(open, tag) ? element : undefined;
}

function reachOfEndTag<State>(open: OpenElements<State>, tag: Tag): number {
  const { scopeDepth, specialDepth } = open.current;
  if (tag === TEMPLATE) return 0;
  if (tag === TABLE || tag.flags & TABLE_PART) return Math.max(open.depthOf(TABLE), open.depthOf(TEMPLATE));
  if (tag.name === "li") return Math.max(scopeDepth, open.depthOf(UL), open.depthOf(OL));
  return tag.flags & (SPECIAL | FORMATTING) ? scopeDepth : specialDepth;
}

function atDepth<State>(element: OpenElement<State> | undefined, depth: number): OpenElement<State> | undefined {
  return element?.depth === depth ? element : undefined;
}

function deepest<State>(open: OpenElements<State>, tags: readonly Tag[]): number {
  let depth = 0;
  for (const tag of tags) depth = Math.max(depth, open.depthOf(tag));
  return depth;
}
