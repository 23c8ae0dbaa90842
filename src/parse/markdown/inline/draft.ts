// oxlint-disable no-control-regex

/**
 * A paragraph on its way to Markdown. Whether a character needs an escape depends on all the others, so markup is first
 * written as control characters, which a page's text is cleared of.
 */
export interface Draft {
  /** A line feed is a line break, and two of them end a paragraph. */
  text: string;
  /** What each CODE, FORMULA, VERBATIM and LINK_END in the text stands for, in order. */
  parts: string[];
}

/** Where a draft will stand. Only a paragraph may have several lines, or be taken for another block. */
export type Place = "paragraph" | "heading" | "cell";

/** The marks that start and end a style. A start has an odd code, and its end has the next code. */
export const EMPHASIS = ["\x01", "\x02"] as const;
export const STRONG = ["\x03", "\x04"] as const;
export const DELETED = ["\x05", "\x06"] as const;
/** Added to one of those six, it has the markup written as an HTML tag. */
export const AS_TAG = 0x10;
export const CODE = "\x0e";
export const VERBATIM = "\x0f";
export const FORMULA = "\x17";
export const LINK_START = "\x18";
export const LINK_END = "\x19";
/** A line break in a cell, where it is a tag and so no white space. */
export const BREAK_TAG = "\x10";
/** The next character is to be escaped. */
export const ESCAPE = "\x1a";

const UNTIDY = /[\0-\x1f\x7f\x85\xa0\xad\u2028\u2029\ufeff]/;
const SPACES = /[\t-\r\x85\xa0\u2028\u2029][\t-\r ]*/g;
const UNSEEN = /[\0-\x1f\x7f\xad\ufeff]/g;

/** A page's text as it may go into a draft. */
export function tidied(text: string): string {
  if (!UNTIDY.test(text)) return text;
  if (text === "\n") return " ";
  const spaced = text.replace(SPACES, " ");
  return UNTIDY.test(spaced) ? spaced.replace(UNSEEN, "") : spaced;
}

/** What CommonMark's rules for emphasis see in a character. Its versions differ on whether a symbol is punctuation. */
export type CharacterKind = "space" | "word" | "punctuation" | "symbol";

export function kindAt(text: string, at: number): CharacterKind {
  const character = text[at];
  if (character === undefined || character === " " || character === "\n") return "space";
  if (character < "\x80") return /[\dA-Za-z]/.test(character) ? "word" : "punctuation";
  if (/\s/.test(character)) return "space";
  return /\p{P}/u.test(character) ? "punctuation" : /[\p{S}\p{Cs}]/u.test(character) ? "symbol" : "word";
}
