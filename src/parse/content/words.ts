const PLAIN_LETTERS = new Map(Object.entries({ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" }));

export function isAscii(text: string): boolean {
  return !/[^\t-~]/.test(text);
}

/** In lower case and without accents. */
export function folded(word: string): string {
  if (isAscii(word)) return word.toLowerCase();
  const bare = word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g, "")
    .normalize("NFC");
  return bare.toLowerCase().replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS.get(letter) ?? letter);
}

export function charsOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}
