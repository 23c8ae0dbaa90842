/** Marks stay below 2^30, which V8 keeps unboxed on every platform. */
export const MARK_BITS = 0x3fffffff;

export function hashText(text: string, seed = 0): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return scramble(hash);
}

function scramble(hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  return (mixed ^ (mixed >>> 13)) & MARK_BITS;
}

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
