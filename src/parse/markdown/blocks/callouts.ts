import { type Element, type Node, textOf } from "../../content/tree.js";
import type { Block } from "./block.js";
import { isBlank } from "./shapes.js";

const CALLOUT =
  /(?:^|\s)(?:(?:[a-z]+-){0,2}(?:admonition|callout|alert)|admonitionblock|note|notecard|notice|tip|hint|important|attention|warning|caution|danger|custom-block|starlight-aside|(?:note|tip|info|warning)-?box)(?:\s|$)/i;
const HOLDERS = new Set(["div", "aside", "section", "p", "details", "blockquote", "table", "dl"]);
const WARNING = /(?:^|[\s_-])(warning|caution|danger)(?:[\s_-]|$)/i;
const TITLE =
  /admonition-?(?:title|heading)|(?:callout|alert|block|aside)[-_]+(?:title|heading)|^(?:title|rubric)(?:\s|$)/i;

/** A note, a warning or the like, which stands apart from the text around it. */
export function isCallout({ name, className, role }: Element): boolean {
  if (role === "note" || role === "doc-notice" || role === "doc-tip") return !className.includes("footnote");
  return className !== "" && HOLDERS.has(name) && CALLOUT.test(className);
}

/** A line that names what follows it, and is no heading. */
export function isLabel({ name, className }: Element): boolean {
  return name === "summary" || name === "legend" || name === "caption" || (className !== "" && TITLE.test(className));
}

/** Whether a line is just the button or label that unfolds what follows it. */
export function isToggle(nodes: readonly Node[]): boolean {
  const only = nodes.at(-1) ?? "";
  if (typeof only === "string" || (only.name !== "button" && only.name !== "label" && only.role !== "button"))
    return false;
  const unfolds = only.attribute("aria-expanded") !== undefined || /tab|accordion|faq/i.test(only.className);
  return unfolds && nodes.slice(0, -1).every(isBlank);
}

/** Whether so much is within a supposed callout that its class must mean something else, as on a page that is a note. */
export function isTooMuchForCallout(blocks: readonly Block[]): boolean {
  const headings = blocks.filter((block) => block.kind === "heading");
  return headings.length > 2 || headings.some(({ level }) => level === 1);
}

/** The title for a warning that is one only by its colour, or null. */
export function missingTitle({ className }: Element, [first]: readonly Block[]): string | null {
  const kind = WARNING.exec(className)?.[1]?.toLowerCase();
  if (kind === undefined || first?.kind !== "paragraph" || first.isStrong) return null;
  const lead = first.nodes.find((node) => textOf(node).trim() !== "") ?? "";
  const isTitled =
    typeof lead === "string" ? WARNING.test(lead.slice(0, 40).replace(/[:!]/g, " ")) : lead.name !== "code";
  return isTitled ? null : kind.charAt(0).toUpperCase() + kind.slice(1);
}
