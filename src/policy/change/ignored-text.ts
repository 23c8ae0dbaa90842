/** What words are made of. Scripts that are written without spaces are left out, since a word may end anywhere in them. */
const IN_WORD = String.raw`(?![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af])[\p{L}\p{M}\p{N}]`;
const INSIDE_WORD = new RegExp(`(?<=${IN_WORD})${IN_WORD}`, "uy");
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const TO_LAST_LETTER_OR_DIGIT = /^.*[\p{L}\p{N}]/su;

/** Text in the form in which a user's words are looked for: one case, one kind of space and quote, nothing invisible. */
export function folded(text: string): string {
  // Through capitals, so that ß meets SS and ı meets I.
  return text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}|(?<=i)\u0307/gu, "")
    .replaceAll("ς", "σ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, " ");
}

/**
 * Picks the lines that match one of the texts, in any case and spacing. A text without `*` is a phrase that may stand
 * anywhere in the line, as whole words. One with `*` describes the whole line, but for punctuation and symbols at its ends.
 */
export function ignoresLine(texts: readonly string[]): (line: string) => boolean {
  const tests = texts.filter((text) => !isBlank(text)).map(testOf);
  if (tests.length === 0) return () => false;
  return (line) => {
    const text = folded(line).trim();
    return tests.some((test) => test(text));
  };
}

export function isBlank(text: string): boolean {
  return folded(text).trim() === "";
}

function testOf(text: string): (line: string) => boolean {
  const [first = "", ...rest] = text.trim().split("*").map(folded);
  const last = rest.pop();
  return last === undefined ? (line) => holdsPhrase(line, first) : (line) => fitsLine(line, first, rest, last);
}

function holdsPhrase(line: string, phrase: string): boolean {
  const splitsWord = (at: number): boolean => {
    INSIDE_WORD.lastIndex = at;
    return INSIDE_WORD.test(line);
  };
  for (let at = line.indexOf(phrase); at >= 0; at = line.indexOf(phrase, at + 1)) {
    if (!splitsWord(at) && !splitsWord(at + phrase.length)) return true;
  }
  return false;
}

/** Taking each piece at its first occurrence leaves the most room for the rest, so no choice is ever undone. */
function fitsLine(line: string, first: string, pieces: readonly string[], last: string): boolean {
  const start = line.indexOf(first);
  if (start < 0 || LETTER_OR_DIGIT.test(line.slice(0, start))) return false;
  let at = start + first.length;
  for (const piece of pieces) {
    const found = line.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  const wordsEnd = TO_LAST_LETTER_OR_DIGIT.exec(line)?.[0].length ?? 0;
  return line.includes(last, Math.max(at, wordsEnd - last.length));
}
