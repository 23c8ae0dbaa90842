import type { HTMLElement } from "node-html-parser";
import { isElement } from "../html/selectors.js";
import { BLOCK, TAGS } from "../html/syntax/tags.js";

/** How much text an element holds, and of what sort. */
export interface Weight {
  chars: number;
  linkChars: number;
  /** Characters in runs of text that are long enough to be sentences, links aside. */
  prose: number;
  /** The same, for the runs that are its own and not those of a block within it. */
  ownProse: number;
  codeChars: number;
}

const NOTHING: Weight = { chars: 0, linkChars: 0, prose: 0, ownProse: 0, codeChars: 0 };
/** A run counts as prose by what it has beyond the length of a label. */
const LABEL_CHARS = 25;
const WIDE = /[\u3040-\u9fff\uac00-\ud7af]/g;

export function nameOf(element: HTMLElement): string {
  return element.rawTagName?.toLowerCase() ?? "";
}

export function isBlock(element: HTMLElement): boolean {
  const name = nameOf(element);
  return name !== "br" && ((TAGS.get(name)?.flags ?? 0) & BLOCK) !== 0;
}

export function childrenOf(element: HTMLElement): HTMLElement[] {
  return element.childNodes.filter(isElement);
}

/** A character of Chinese, Japanese or Korean says about as much as three letters. */
function lengthOf(text: string): number {
  const short = text.replace(/\s+/g, " ").trim();
  return short.length + 2 * (short.match(WIDE)?.length ?? 0);
}

/** Weighs every element under `root`, in one pass. */
export function weigh(root: HTMLElement): (element: HTMLElement) => Weight {
  const weights = new Map<HTMLElement, Weight>();
  /** `run` gathers the text of the nearest block. */
  const visit = (element: HTMLElement, outer: { chars: number; linkChars: number }, inLink: boolean): Weight => {
    const name = nameOf(element);
    const run = element === root || isBlock(element) ? { chars: 0, linkChars: 0 } : outer;
    const linked = inLink || (name === "a" && element.hasAttribute("href"));
    const weight = { ...NOTHING };
    for (const node of element.childNodes) {
      if (isElement(node)) {
        const { chars, linkChars, prose, codeChars } = visit(node, run, linked);
        weight.chars += chars;
        weight.linkChars += linkChars;
        weight.prose += prose;
        weight.codeChars += codeChars;
        continue;
      }
      const chars = lengthOf(node.rawText);
      for (const sum of [run, weight]) {
        sum.chars += chars;
        if (linked) sum.linkChars += chars;
      }
    }
    if (run !== outer && 2 * run.linkChars < run.chars && !/^h[1-6]$/.test(name)) {
      weight.ownProse = Math.max(0, run.chars - run.linkChars - LABEL_CHARS);
      weight.prose += weight.ownProse;
    }
    if (name === "pre") weight.codeChars = weight.chars;
    weights.set(element, weight);
    return weight;
  };
  visit(root, { chars: 0, linkChars: 0 }, false);
  return (element) => weights.get(element) ?? NOTHING;
}

/** Takes out the elements that `isUnwanted` picks, outermost first. */
export function prune(parent: HTMLElement, isUnwanted: (element: HTMLElement) => boolean): void {
  parent.childNodes = parent.childNodes.filter((node) => !isElement(node) || !isUnwanted(node));
  for (const child of childrenOf(parent)) prune(child, isUnwanted);
}

export function* descendantsOf(root: HTMLElement): Generator<HTMLElement> {
  const stack = [root];
  for (let element = stack.pop(); element; element = stack.pop()) {
    yield element;
    for (const child of childrenOf(element).reverse()) stack.push(child);
  }
}
