import type { HTMLElement, Node } from "node-html-parser";
import { messageOf } from "../../model/errors.js";
import type { Fields } from "../../model/page.js";
import type { FieldRule } from "../../model/settings.js";
import { parseDocument } from "./document.js";
import { BLOCK, TAGS, UNSEEN } from "./syntax/tags.js";

const ELEMENT_NODE = 1;

export function isElement(node: Node): node is HTMLElement {
  return Number(node.nodeType) === ELEMENT_NODE;
}

/** Why a selector cannot be used; null if it can. */
export function selectorProblem(selector: string): string | null {
  if (/[>+~]\s*(?:,|$)/.test(selector.replace(/"[^"]*"|'[^']*'/g, ""))) return "it ends in a combinator";
  try {
    parseDocument("<p>").querySelectorAll(selector);
    return null;
  } catch (error) {
    return messageOf(error).trim();
  }
}

/** An element's text, a line per block. What a reader does not see is left out, unless it is the element itself. */
export function linesOf(element: HTMLElement): string[] {
  let text = "";
  const add = (parent: HTMLElement, preformatted: boolean): void => {
    for (const node of parent.childNodes) {
      if (!isElement(node)) {
        text += preformatted ? node.text : node.text.replace(/\s+/g, " ");
        continue;
      }
      const name = node.rawTagName.toLowerCase();
      const flags = TAGS.get(name)?.flags ?? 0;
      if (flags & UNSEEN || node.hasAttribute("hidden")) continue;
      const edge = flags & BLOCK ? "\n" : "";
      text += edge;
      add(node, preformatted || name === "pre");
      text += edge;
    }
  };
  add(element, element.tagName === "PRE");
  return text.split("\n").flatMap((line) => line.replace(/\s+/g, " ").trim() || []);
}

export function extractFields(document: HTMLElement, rules: readonly FieldRule[]): Fields {
  return Object.fromEntries(
    rules.map(({ name, selector, attribute, all }) => {
      const matches = document
        .querySelectorAll(selector)
        .filter((match) => !attribute || match.hasAttribute(attribute));
      const valueOf = (match: HTMLElement): string =>
        attribute ? (match.getAttribute(attribute) ?? "") : linesOf(match).join("\n");
      return [name, all ? matches.map(valueOf) : matches[0] ? valueOf(matches[0]) : null];
    }),
  );
}
