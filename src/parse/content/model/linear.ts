import type { Declared } from "../judge/declared.js";
import type { Outline } from "../judge/outline.js";
import type { Structure } from "./structure.js";
import { boxTerms, isWrapper, ownTerms, pageTerms, textTerms } from "./terms.js";

export const PAGE_KINDS = ["article", "forum", "product", "collection", "listing", "service", "documentation"] as const;
type PageKind = (typeof PAGE_KINDS)[number];

/** The weight of each term. That of "" is added once. */
export type Lexicon = ReadonlyMap<string, number>;

/** How much each term speaks for content: around a block, on it, in its text, and in the heading over it. */
export type Lexicons = Record<"around" | "own" | "text" | "heading" | PageKind, Lexicon>;

/** A page's terms, weighed. */
export interface TermScores {
  /** By box. */
  box: Float32Array;
  /** By block. `heading` is what the block would say of those under it. */
  own: Float32Array;
  text: Float32Array;
  heading: Float32Array;
  /** How likely the page is of each of `PAGE_KINDS`. */
  kinds: number[];
}

export function chanceOf(kind: PageKind, { kinds }: TermScores): number {
  return kinds[PAGE_KINDS.indexOf(kind)] ?? 0;
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

function sum(terms: readonly string[], lexicon: Lexicon): number {
  let total = 0;
  for (const term of terms) total += lexicon.get(term) ?? 0;
  return total;
}

/** Many terms do not add up to certainty. */
function damped(lexicon: Lexicon, ...groups: (readonly string[])[]): number {
  return groups.reduce(
    (total, terms) => total + sum(terms, lexicon) / Math.sqrt(terms.length || 1),
    lexicon.get("") ?? 0,
  );
}

export function scoreTerms(outline: Outline, structure: Structure, declared: Declared, lexicons: Lexicons): TermScores {
  const { boxes, blocks, root } = outline;
  const words = blocks.map(({ text }) => textTerms(text));
  const ofPage = pageTerms(outline, structure, declared);
  return {
    box: Float32Array.from(boxes, (box) => (isWrapper(box, root) ? 0 : sum(boxTerms(box), lexicons.around))),
    own: Float32Array.from(blocks, (block) => damped(lexicons.own, ownTerms(block))),
    text: Float32Array.from(words, (terms) => damped(lexicons.text, terms)),
    heading: Float32Array.from(words, (terms) => damped(lexicons.heading, terms)),
    kinds: PAGE_KINDS.map((kind) => sigmoid(damped(lexicons[kind], ...ofPage))),
  };
}
