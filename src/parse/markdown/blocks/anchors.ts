import type { Element } from "../../content/tree.js";
import { type Block, type Heading, type Term, targetsAmong } from "./block.js";

/** Ids that a generator counts out, such as `id7`, `id-1.6.7` or `section-3`. They shift when a page is edited. */
const COUNTED =
  /^_*(?:id[mp]?|aen|s|sec|sect|section|h|head|heading|header|toc|ch|chapter|index|autotoc_md|anchor|step)?[-_.]?\d[\d._-]*$/i;
/** Ids that a framework makes up for its scripts. No link from elsewhere can count on one. */
const MADE_UP =
  /[:«_][rR][\da-zA-Z_]*[:»]|^_[rR]_\w*_$|^(?:radix|headlessui|react-aria|ember\d|yui_|mjx-|MathJax-)|^[BPS]:[\da-f]+$/;

const SECTION = /(?:^|\s)(?:(?:ref)?sect(?:ion|\d)|refentry|chapter|appendix)(?:\s|$)/;

export function isMadeUp(id: string): boolean {
  return MADE_UP.test(id.slice(0, 64)) && !id.includes("::");
}

export function isCounted(id: string): boolean {
  return COUNTED.test(id);
}

export interface Anchor {
  id: string;
  /** False for the id of a wrapper, which stays where it is when another section comes first. */
  isOwn: boolean;
}

/** The best of the ids that lead to a heading or a term, if it is not `taken` by an earlier one. */
export function anchorOf({ element, nodes, targets }: Heading | Term, taken: ReadonlySet<string>): Anchor | null {
  const before = targets.filter((target) => target !== element).reverse();
  const isUsable = ({ id }: Element): boolean => id !== "" && !taken.has(id) && !isMadeUp(id);
  const own = [element, ...targetsAmong(nodes), ...before.filter(isSection), ...before.filter(isMark)].filter(isUsable);
  const best = own.find(({ id }) => !isCounted(id)) ?? own.find(({ className }) => className !== "indexterm") ?? own[0];
  const wrapper = before.find(isUsable);
  return best ? { id: best.id, isOwn: true } : wrapper ? { id: wrapper.id, isOwn: false } : null;
}

function isSection({ name, className }: Element): boolean {
  return /^(?:section|article|li|details)$/.test(name) || SECTION.test(className);
}

function isMark({ name, className, children }: Element): boolean {
  return name === "a" || (children.length === 0 && (name === "span" || /anchor|target/i.test(className)));
}

/** A term starts a section if a link can name it. */
export function startsSection(term: Term): boolean {
  if (term.element.parent?.className.includes("footnote")) return false;
  return term.element.id !== "" || targetsAmong(term.nodes).some(({ id }) => !isCounted(id) && !isMadeUp(id));
}

export function hasSectionTerm(block: Block): boolean {
  return block.kind === "definition" && (block.terms.some(startsSection) || block.blocks.some(hasSectionTerm));
}
