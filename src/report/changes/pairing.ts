/** An old line and the one that replaced it. A line that only came or went has no partner. */
export type LinePair = [old: string | undefined, fresh: string | undefined];

/** A word in more new lines than this points to none of them. It is what keeps the work linear. */
const MOST_HOLDERS = 20;
const CANDIDATES_PER_LINE = 3;
const LEAST_LIKENESS = 0.25;
const CHARS_COMPARED = 2000;

/** A figure stays whole, and scripts without spaces go by the character. Spaces and marks are tokens too. */
export function tokensOf(line: string): string[] {
  return line.match(/\d+(?:[.,]\d+)*|(?:(?![\u0e00-\u0eff\u3040-\u9fff])[\p{L}\p{M}])+|\s+|[^]/gu) ?? [];
}

function wordsOf(line: string): string[] {
  return tokensOf(line.slice(0, CHARS_COMPARED).toLowerCase()).filter((token) => /[\p{L}\p{N}]/u.test(token));
}

/** Each word of a line with the one before it. The first and the last also stand beside the line's ends. */
export function phrasesOf(line: string): string[] {
  const words = wordsOf(line);
  return words.length === 0 ? [] : [...words, ""].map((word, n) => `${words[n - 1] ?? ""} ${word}`);
}

/** Gives every line once, in the order of the new lines, each beside the old line that is most like it. */
export function pairLines(olds: readonly string[], news: readonly string[]): LinePair[] {
  const oldOf = olds.length * news.length > 1 ? likeliest(olds, news) : new Map<number, number>();
  const paired = new Set(oldOf.values());
  const pairs: LinePair[] = [];
  let next = 0;
  const passTo = (end: number): void => {
    for (; next < end; next++) if (!paired.has(next)) pairs.push([olds[next], undefined]);
  };
  news.forEach((fresh, n) => {
    // What is like nothing goes by its position.
    const old = oldOf.get(n) ?? (paired.has(next) ? undefined : next);
    if (old !== undefined) {
      passTo(old);
      next = Math.max(next, old + 1);
    }
    pairs.push([old === undefined ? undefined : olds[old], fresh]);
  });
  passTo(olds.length);
  return pairs;
}

/** For each new line that is like an old one, that one's index. The best matches choose first. */
function likeliest(olds: readonly string[], news: readonly string[]): Map<number, number> {
  const termsOf = (line: string): Set<string> => new Set([...wordsOf(line), ...phrasesOf(line)]);
  const newTerms = news.map(termsOf);
  const holders = new Map<string, number[]>();
  newTerms.forEach((terms, n) => {
    for (const term of terms) if (!holders.get(term)?.push(n)) holders.set(term, [n]);
  });
  const matches = olds.flatMap((line, old) => {
    const terms = [...termsOf(line)];
    const votes = new Map<number, number>();
    for (const lines of terms.map((term) => holders.get(term) ?? []))
      if (lines.length <= MOST_HOLDERS) for (const n of lines) votes.set(n, (votes.get(n) ?? 0) + 1);
    const ranked = [...votes].sort(([a, ofA], [b, ofB]) => ofB - ofA || Math.abs(a - old) - Math.abs(b - old));
    return ranked.slice(0, CANDIDATES_PER_LINE).map(([fresh]) => {
      const others = newTerms[fresh] ?? new Set();
      const likeness = (2 * terms.filter((term) => others.has(term)).length) / (terms.length + others.size);
      return { old, fresh, likeness, distance: Math.abs(fresh - old) };
    });
  });
  const oldOf = new Map<number, number>();
  const taken = new Set<number>();
  for (const { old, fresh, likeness } of matches.sort((a, b) => b.likeness - a.likeness || a.distance - b.distance)) {
    if (likeness < LEAST_LIKENESS || taken.has(old) || oldOf.has(fresh)) continue;
    oldOf.set(fresh, old);
    taken.add(old);
  }
  return oldOf;
}
