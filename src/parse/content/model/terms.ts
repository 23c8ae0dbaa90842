// What the linear models read: a page's markup and its text as lists of terms. Training and judging share this code.
import type { Declared } from "../judge/declared.js";
import { namesOf } from "../judge/names.js";
import type { Block, Box, Outline } from "../judge/outline.js";
import { isHeading } from "../tree.js";
import { DATE, PRICE } from "./cues.js";
import type { Structure } from "./structure.js";

const MOST_WORDS = 30;
const LABEL_WORDS = 4;
/** A box with more of the page's text than this says little of any one block. */
const WRAPPER_SHARE = 0.7;
const TERM = /\p{L}{1,20}|\d+|[\p{Sc}©?:|%…]/gu;

export function boxTerms({ element }: Box): readonly string[] {
  const { name, role } = element;
  const names = namesOf(element);
  if (role !== "") return [...names, `<${name}`, `role=${role}`];
  return name === "div" ? names : [...names, `<${name}`];
}

export function isWrapper(box: Box, root: Box): boolean {
  return box.chars > WRAPPER_SHARE * root.chars;
}

/** The names of a block's own element, of those that hold nothing else, and of the first few within it. */
export function ownTerms({ box, inline }: Block): string[] {
  const terms = [...boxTerms(box)];
  for (let above = box.parent; above && above.to - above.from === 1; above = above.parent)
    terms.push(...boxTerms(above));
  for (const element of inline) terms.push(...namesOf(element), `<${element.name}`);
  return [...new Set(terms)];
}

/** The first words of a text. Those of a label are terms apart from the same words in a sentence. */
export function textTerms(text: string): string[] {
  const words = (
    text
      .slice(0, 8 * MOST_WORDS)
      .toLowerCase()
      .match(TERM) ?? []
  ).slice(0, MOST_WORDS);
  const terms = words.map((word) => (word >= "0" && word < ":" ? `#${Math.min(word.length, 5)}` : word));
  return words.length <= LABEL_WORDS ? terms.map((term) => `.${term}`) : [`^${terms[0]}`, ...new Set(terms)];
}

/** What tells the kind of a page: what it declares, its shape, the names that it uses most, and its labels. */
export function pageTerms(outline: Outline, structure: Structure, { signs, title }: Declared): string[][] {
  const { boxes, blocks, root } = outline;
  const shares = new Map<string, number>();
  for (const box of boxes)
    for (const term of boxTerms(box)) shares.set(term, (shares.get(term) ?? 0) + box.chars / root.chars);
  const names = [...shares].filter(([, share]) => share > 0.04).map(([term]) => term);
  const labels = new Set(blocks.flatMap(({ text }) => (text.length < 30 ? textTerms(text) : [])));
  const count = (test: (block: Block) => boolean): number => blocks.filter(test).length;
  const inItems = blocks.reduce((sum, { box, chars }) => sum + (structure.item[box.index] ? chars : 0), 0);
  const steps = (name: string, value: number, ...limits: number[]): string[] =>
    limits.map((limit) => `${name}${value > limit ? ">" : "<"}${limit}`);
  const prices = count(({ text }) => text.length < 60 && PRICE.test(text));
  const dates = count(({ text }) => text.length < 80 && DATE.test(text));
  const listings = count(({ box }) => box.element.name === "pre");
  const linkedTitles = count(({ box, linkChars }) => isHeading(box.element) && linkChars > 0);
  const paragraphs = count(({ prose }) => prose > 200);
  const shape = [
    ...steps("prices", prices, 0, 4, 15),
    ...steps("dates", dates, 1, 5, 12),
    ...steps("code", listings, 0, 4),
    ...steps("titles", linkedTitles, 3, 10),
    ...steps("paragraphs", paragraphs, 1, 4, 10),
    ...steps("body", structure.body.prose / (root.prose || 1), 0.3, 0.6, 0.85),
    ...steps("long", structure.body.prose, 1000, 3000),
    ...steps("prose", root.prose / root.chars, 0.3, 0.5, 0.7),
    ...steps("links", root.linkChars / root.chars, 0.1, 0.3),
    ...steps("items", inItems / root.chars, 0.2, 0.5, 0.8),
    ...steps("images", root.images / blocks.length, 0.1, 0.3),
  ];
  return [signs, shape, names, [...labels], textTerms(title).map((term) => `title ${term}`)];
}
