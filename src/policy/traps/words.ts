import { scramble } from "../../parse/hash.js";

/** Calls `take` with the hash and the length of each word. The case of ASCII letters is ignored. */
export function eachWord(text: string, take: (hash: number, length: number) => void): void {
  let hash = 0;
  let length = 0;
  for (let at = 0; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : 0;
    const code = unit < 128 ? unit | 32 : unit;
    // Letters of any script. The gap holds dashes, arrows and other punctuation.
    if ((code >= 97 && code <= 122) || (code >= 0xc0 && (code < 0x2000 || code > 0x303f))) {
      hash = Math.imul(hash ^ code, 0x01000193);
      length++;
    } else if (length > 0) {
      take(scramble(hash), length);
      hash = 0;
      length = 0;
    }
  }
}

export function wordsOf(text: string): Set<number> {
  const words = new Set<number>();
  eachWord(text, (hash) => void words.add(hash));
  return words;
}
