// Tells the edits that a page makes all the time from those that it does not, by its other changes alone.
import { countsOf } from "../../model/group-by.js";
import type { LineEdits } from "../../model/page.js";
import type { AnyChange } from "../changes/change.js";
import { hunksOf } from "../changes/diff.js";
import { phrasesOf } from "../changes/pairing.js";

/** An edit is routine once so many other changes have made its like. */
export const ROUTINE_REPEATS = 3;
/** What holds for this share of those edits is usual. One odd night must not hide the routine. */
const USUAL_SHARE = 0.7;

/** A run of lines that differ. */
export interface Edit extends LineEdits {
  /** The lines above and below it, each with its side. A sitewide edit has none. */
  neighbours: string[];
}

/** The edits of a change, less the lines that were set aside as noise. */
export function editsOf({ kind, diff, noise }: AnyChange): Edit[] {
  const quiet = new Set(noise);
  return hunksOf(diff ?? "").flatMap((hunk) =>
    hunk.flatMap((part, n) => {
      if (typeof part === "string") return [];
      const removed = part.removed.filter((line) => !quiet.has(`-${line}`));
      const added = part.added.filter((line) => !quiet.has(`+${line}`));
      const sides = [hunk[n - 1], hunk[n + 1]].map((line, side) => `${side}${typeof line === "string" ? line : ""}`);
      return removed.length + added.length === 0
        ? []
        : { removed, added, neighbours: kind === "sitewide" ? [] : sides };
    }),
  );
}

/**
 * What is not routine in an edit, and how many of the `others`, which are the edits of the changes around it, have done
 * the same. Null if all of it is routine.
 */
export function newsIn(edit: Edit, others: readonly Edit[][]): (LineEdits & { repeats: number }) | null {
  const likes = atSamePlace(edit, others);
  if (likes.length < ROUTINE_REPEATS) return { ...edit, repeats: likes.length };
  const wording = usualWording(likes);
  const isOdd = (line: string): boolean => {
    const phrases = new Set(phrasesOf(line));
    return wording.some((phrase) => !phrases.has(phrase));
  };
  const odd = { removed: edit.removed.filter(isOdd), added: edit.added.filter(isOdd) };
  if (odd.removed.length + odd.added.length === 0) return isUsualSize(edit, likes) ? null : { ...edit, repeats: 0 };
  // If no line has the usual wording any more, the one that was replaced is part of the news.
  return { ...(odd.added.length === edit.added.length ? edit : odd), repeats: 0 };
}

/** From each of the other changes, the edit that has a neighbour of this one's, or hands a line on to it or from it. */
function atSamePlace(edit: Edit, others: readonly Edit[][]): Edit[] {
  const marksOf = ({ neighbours, removed, added }: Edit, [went, came] = "-+"): string[] => [
    ...neighbours,
    ...removed.map((line) => `${went}${line}`),
    ...added.map((line) => `${came}${line}`),
  ];
  // The signs are swapped: a line that this edit removes must be one that the other added. The same edit twice is no
  // routine.
  const marks = new Set(marksOf(edit, "+-"));
  const found = new Map<number, Edit>();
  // A line is handed on from night to night, so each find may lead to the next.
  for (let before = -1; before < found.size; ) {
    before = found.size;
    others.forEach((edits, n) => {
      const like = found.has(n) ? undefined : edits.find((other) => marksOf(other).some((mark) => marks.has(mark)));
      if (!like) return;
      found.set(n, like);
      // A larger edit may span this place and the next, whose routine is not this one's.
      if (sizeOf(like) <= sizeOf(edit)) for (const mark of marksOf(like, "+-")) marks.add(mark);
    });
  }
  return [...found.values()];
}

function sizeOf({ removed, added }: LineEdits): number {
  return Math.max(removed.length, added.length);
}

/** The phrases that the lines of this place keep while the rest of them changes, such as "Tip of the day". */
function usualWording(likes: readonly Edit[]): string[] {
  const lines = new Set(likes.flatMap(({ removed, added }) => [...removed, ...added]));
  const phrases = [...lines].flatMap((line) => [...new Set(phrasesOf(line))]);
  return usualOf(phrases, lines.size);
}

/** A place that always swaps one line has news if it gains two. One whose edits vary in size is given more room. */
function isUsualSize(edit: Edit, likes: readonly Edit[]): boolean {
  return (["removed", "added"] as const).every((side) => {
    const sizes = likes.map((like) => like[side].length);
    const [usual] = usualOf(sizes, sizes.length);
    return usual === undefined ? edit[side].length <= 2 * Math.max(...sizes) : edit[side].length === usual;
  });
}

function usualOf<Value>(values: readonly Value[], outOf: number): Value[] {
  return [...countsOf(values)].filter(([, count]) => count >= USUAL_SHARE * outOf).map(([value]) => value);
}
