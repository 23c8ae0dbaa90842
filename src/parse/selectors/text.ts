import type { HTMLElement } from "node-html-parser";
import { LIMITS } from "../../model/limits.js";
import { BLOCK, TAGS, UNSEEN } from "../html/syntax/tags.js";
import { isElement } from "./page-index.js";

/** What reading an element costs beside its text. */
const ELEMENT_CHARS = 4;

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

/** The lines of each match. Matches within each other repeat their text, so those past a limit are left out. */
export function linesOfEach(matches: readonly HTMLElement[]): string[][] {
  const all: string[][] = [];
  let room: number = LIMITS.matchedChars;
  for (const match of matches) {
    if (room <= 0) break;
    all.push(linesOf(match));
    room -= weightOf(match);
  }
  return all;
}

function weightOf(element: HTMLElement): number {
  let chars = ELEMENT_CHARS;
  for (const node of element.childNodes) chars += isElement(node) ? weightOf(node) : node.rawText.length;
  return chars;
}
