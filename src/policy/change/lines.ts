// The lines in which two versions differ, and where they stand.
import { countsOf } from "../../model/group-by.js";

/** A line as it is shown, and as it is compared. */
export interface Line {
  text: string;
  key: string;
  isTitle?: boolean;
}

/** What went and what came at one place. */
export interface Hunk {
  kind: "text" | "title" | "margin" | "link" | "picture" | "heading";
  /** Names the place, and stays the same while what is around it does. */
  place: string;
  /** The key of the line that it follows. */
  above?: string;
  removed: Line[];
  added: Line[];
}

/** From this length on a line is the page's own text, and below it may be a byline or a label. */
const PROSE_CHARS = 80;

export function isProse({ key }: Line): boolean {
  return key.length >= PROSE_CHARS;
}

/** Whether a sentence ends somewhere in the text. None does in a menu, a breadcrumb trail or a list of titles. */
export function endsSentence(text: string): boolean {
  return /\S{2}[.!](?: |["”)]?$)|[。！]/.test(text);
}

export function linesIn({ removed, added }: Hunk): Line[] {
  return [...removed, ...added];
}

/** Gives a function that says how often a key is among these. */
export function counter(keys: readonly string[]): (key: string) => number {
  const counts = countsOf(keys);
  return (key) => counts.get(key) ?? 0;
}

/** Those of `lines` that `others` lacks, repeats counted. */
export function surplus<Each extends { key: string }>(lines: readonly Each[], others: readonly Each[]): Each[] {
  // Of a line that is repeated, the one that differs is not among those with which both start or end.
  const most = Math.min(lines.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && lines[head]?.key === others[head]?.key) head++;
  while (head + tail < most && lines.at(-1 - tail)?.key === others.at(-1 - tail)?.key) tail++;
  const countOf = counter(others.slice(head, others.length - tail).map(({ key }) => key));
  const met = new Map<string, number>();
  return lines.slice(head, lines.length - tail).filter(({ key }) => {
    const times = (met.get(key) ?? 0) + 1;
    met.set(key, times);
    return times > countOf(key);
  });
}

export function asLines(texts: readonly string[]): Line[] {
  return texts.map((text) => ({ text, key: text }));
}

/** Each place is named for the nearest line above it that both have, and that `isSteady`. */
export function hunksOf(before: readonly Line[], after: readonly Line[], isSteady: (line: Line) => boolean): Hunk[] {
  const hunks = new Map<string, Hunk>();
  const collect = (lines: readonly Line[], others: readonly Line[], side: "removed" | "added"): void => {
    const differing = new Set(surplus(lines, others));
    let above = "";
    for (const line of lines) {
      if (!differing.has(line)) {
        if (!line.isTitle && isSteady(line)) above = line.key;
        continue;
      }
      const [kind, place] = line.isTitle ? (["title", "title"] as const) : (["text", `>${above}`] as const);
      const hunk = hunks.get(place) ?? { kind, place, above, removed: [], added: [] };
      hunks.set(place, hunk);
      hunk[side].push(line);
    }
  };
  collect(before, after, "removed");
  collect(after, before, "added");
  return [...hunks.values()];
}

/** The hunks with only the lines that pass, less those that have none left. */
export function keeping(hunks: readonly Hunk[], test: (line: Line, hunk: Hunk, isAdded: boolean) => boolean): Hunk[] {
  return hunks.flatMap((hunk) => {
    const removed = hunk.removed.filter((line) => test(line, hunk, false));
    const added = hunk.added.filter((line) => test(line, hunk, true));
    return removed.length + added.length > 0 ? { ...hunk, removed, added } : [];
  });
}

/** In lower case. A script without spaces goes by the character. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\d+(?:[.,]\d+)*|(?:(?![\u0e00-\u0eff\u3040-\u9fff])[\p{L}\p{M}])+|\p{L}/gu) ?? [];
}

/** The number of words on each side, and the most that one of them has and the other lacks. */
export function wordsApart(
  before: readonly Line[],
  after: readonly Line[],
): { sizes: [number, number]; apart: number } {
  const [was = [], is = []] = [before, after].map((lines) => asLines(lines.flatMap(({ key }) => wordsOf(key))));
  return { sizes: [was.length, is.length], apart: Math.max(surplus(was, is).length, surplus(is, was).length) };
}
