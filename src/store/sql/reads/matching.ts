// Finds typed text in a column with nothing but LIKE and replace(), which both databases have. Neither knows the case of
// a letter beyond ASCII, let alone of one that is percent-encoded.
import { filterText, type Reading, readingsOf, upToPath } from "../../../parse/typed-text.js";
import { allOf, ALWAYS, anyOf, type Condition } from "./conditions.js";

/** These keep a pattern and the depth of an expression within SQLite's limits. */
const MOST_CHARACTERS = 1000;
const MOST_FOLDS = 60;

/** The one letter with three cases. */
const SIGMAS = ["σ", "ς", "Σ"];

/** The ways in which a character may be stored, with ASCII in lower case. */
type Spellings = (character: string) => string[];

/** The URL in `column` holds what was typed or pasted. `dropParams` is the setting. */
export function urlHolds(column: string, typed: string, dropParams: readonly string[] = []): Condition {
  const text = filterText(typed);
  if (text === "") return ALWAYS;
  const { readings, withoutRoute } = readingsOf(text, dropParams);
  const found = holdsAny(column, readings, inUrl);
  if (withoutRoute.length === 0) return found;
  const routed = holdsAny("routed.url", readings, inUrl);
  const isNoRoute = {
    test: `NOT EXISTS (SELECT 1 FROM url routed WHERE routed.url LIKE '%#%' AND ${routed.test})`,
    params: routed.params,
  };
  return anyOf([found, allOf([holdsAny(column, withoutRoute, inUrl), isNoRoute])]);
}

/** The same for an origin, which is also found by the URL of any of its pages. */
export function originHolds(column: string, typed: string): Condition {
  return urlHolds(`(${column} || '/')`, upToPath(filterText(typed)));
}

/** The same for plain text, such as a title. */
export function textHolds(column: string, typed: string): Condition {
  return holdsAny(column, [{ text: filterText(typed), isEnd: false }], inText);
}

function holdsAny(column: string, readings: readonly Reading[], spellingsOf: Spellings): Condition {
  const inAnyForm = ({ text, isEnd }: Reading): Condition => {
    const forms = [...new Set([text, text.normalize("NFC"), text.normalize("NFD")])];
    const inAny = anyOf(forms.map((form) => holds(column, { text: form, isEnd }, spellingsOf)));
    // A row that lacks a piece which the forms share is then searched once, and not for each of them.
    const shared = forms.length === 1 ? undefined : longestUnaccented(text.slice(0, MOST_CHARACTERS));
    if (!shared || !forms.every((form) => form.includes(shared))) return inAny;
    return allOf([isLike(column, `%${roughPattern(Array.from(shared, spellingsOf))}%`), inAny]);
  };
  return anyOf(readings.map(inAnyForm));
}

function longestUnaccented(text: string): string | undefined {
  const pieces = text.normalize("NFD").split(/\P{M}\p{M}+/u);
  return pieces.sort((a, b) => b.length - a.length)[0];
}

/** SQLite's LIKE ignores the case of ASCII, and lower() would take it longer than the match. It asks which only once. */
function isLike(column: string, pattern: string): Condition {
  return {
    test: `CASE WHEN 'a' LIKE 'A' THEN ${column} ELSE lower(${column}) END LIKE ? ESCAPE '^'`,
    params: [pattern],
  };
}

/** The exact test is slow, and so is left to the few rows that pass a rough one. For plain ASCII the two are the same. */
function holds(column: string, { text, isEnd }: Reading, spellingsOf: Spellings): Condition {
  const characters = Array.from(text).slice(0, MOST_CHARACTERS).map(spellingsOf);
  const end = isEnd && text.length <= MOST_CHARACTERS ? "" : "%";
  const folds = foldsOf(characters);
  const asTyped = characters.map(([first]) => first).join("");
  const exact = `%${literal(folds.reduce((inner, [from, to]) => inner.replaceAll(from, () => to), asTyped))}${end}`;
  const rough = `%${roughPattern(characters)}${end}`;
  if (rough === exact) return isLike(column, exact);
  const folded = folds.reduce((inner) => `replace(${inner}, ?, ?)`, `lower(${column})`);
  return allOf([isLike(column, rough), { test: `${folded} LIKE ? ESCAPE '^'`, params: [...folds.flat(), exact] }]);
}

function roughPattern(characters: readonly string[][]): string {
  // LIKE tries each place at which the sign after a wildcard stands, and in an escaped URL every third is a percent sign.
  const fromLastByte = (mask: string): string => mask.replace(/^.*\^%(?=..)/, "");
  const masks = characters.map(maskOf);
  return masks.map((mask, n) => ((masks[n - 1] ?? "%") === "%" ? fromLastByte(mask) : mask)).join("");
}

function literal(text: string): string {
  return text.replace(/[%_^]/g, "^$&");
}

/** A pattern that each of a character's spellings matches. */
function maskOf(spellings: readonly string[]): string {
  const [first = [], ...others] = spellings.map((spelling) => Array.from(spelling));
  if (others.some(({ length }) => length !== first.length)) return "%";
  return first.map((sign, n) => (others.every((other) => other[n] === sign) ? literal(sign) : "_")).join("");
}

/** The replacements that give each of these characters one spelling. */
function foldsOf(characters: readonly string[][]): [from: string, to: string][] {
  const folds = new Map<string, string>();
  // Those with most spellings come last: a space takes in "+", which "%2b" must have become by then.
  for (const spellings of characters.toSorted((a, b) => a.length - b.length)) {
    const [to = "", ...others] = spellings.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1));
    for (const from of others) folds.set(from, to);
  }
  return [...folds].slice(0, MOST_FOLDS);
}

function inText(character: string): string[] {
  if (character === " ") return [" ", "\u00a0"];
  if (character < "\x80") return [character.toLowerCase()];
  const cases = SIGMAS.includes(character) ? SIGMAS : [character.toLowerCase(), character.toUpperCase()];
  return [...new Set([character, ...cases.filter((each) => /^\P{ASCII}$/u.test(each))])];
}

function inUrl(character: string): string[] {
  if (character === " ") return [" ", "%20", "%c2%a0", "+", "_", "-"];
  if (character >= "\x80") return inText(character).map(escaped);
  // What gives a URL its structure means something else when it is escaped. Other signs are up to the site.
  return /[\w%./:?=&~-]/.test(character) ? [character.toLowerCase()] : [character, escaped(character)];
}

function escaped(character: string): string {
  return Buffer.from(character).toString("hex").replace(/../g, "%$&");
}
