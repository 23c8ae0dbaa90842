// How a text and a query are split into the terms that search goes by.
import { folded, isAscii } from "./words.js";

/** Scripts that put no spaces between words, or that join particles to them. Each character is a term of its own. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\u{20000}-\u{2ffff}`;

let pattern: RegExp | undefined;

export interface Term {
  /** In lower case and without accents. */
  term: string;
  start: number;
  end: number;
}

/** `text` must have been through `forSearch`. */
export function* termsIn(text: string): Generator<Term> {
  // The general pattern takes some milliseconds to compile.
  const words = isAscii(text)
    ? /[a-z\d]+/gi
    : (pattern ??= new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu"));
  for (const { 0: word, index } of text.matchAll(words))
    yield { term: folded(word), start: index, end: index + word.length };
}

/** With wide, narrow and joined forms of letters made plain. */
export function forSearch(text: string): string {
  return isAscii(text) ? text : text.normalize("NFKC");
}

/** The terms of a text for an index that parts them at any ASCII character that is no letter or digit. */
export function indexable(text: string): string {
  return text
    .split("\n")
    .map((line) => (isAscii(line) ? line : Array.from(termsIn(line), ({ term }) => term).join(" ")))
    .join("\n");
}

/** A query as the phrases that must all be found: what is in quotes, and each other word. Nothing in it is an operator. */
export function phrasesOf(query: string): string[][] {
  const pieces = forSearch(query).match(/"[^"]*"|“[^”]*”|[^\s"“]+/g) ?? [];
  return pieces.map((piece) => Array.from(termsIn(piece), ({ term }) => term)).filter((terms) => terms.length > 0);
}
