// The entries of a list, each a name with its values, and what a shuffle or a draw by lot does to them.
import type { PageContent } from "../../../parse/content/page-content.js";
import { hashText } from "../../../parse/hash.js";
import { asLines, counter, type Hunk, type Line, surplus } from "../lines.js";
import { namesPrice } from "../own-edits.js";
import type { Rotation } from "./rotation.js";

/** `key` has its name and its values. */
interface Entry extends Line {
  name: Line;
  lines: Line[];
}

const PRICE_CHARS = 32;
/** A list of words shows itself this early in its line. One of bare figures is never a shuffle. */
const LIST_CHARS = 400;
/** Fewer links that take turns may be the states of one button. */
const LEAST_POOL = 4;
const MOST_TEASER_LINES = 5;

/** A value is a price, a bare figure, or a word such as "free" that the list repeats. It belongs to the name above it. */
function entriesOf(lines: readonly Line[], isRepeated = repeatedIn(lines)): Entry[] {
  const isValue = (key: string): boolean =>
    isRepeated(key) || !/\p{L}/u.test(key) || (key.length < PRICE_CHARS && namesPrice(key));
  const entries: Entry[] = [];
  for (const line of lines) {
    const entry = entries.at(-1);
    if (entry && isValue(line.key)) {
      entry.lines.push(line);
      if (/[\p{L}\p{N}]/u.test(line.key)) entry.key += `\n${line.key}`;
    } else entries.push({ text: line.text, key: line.key, name: line, lines: [line] });
  }
  return entries;
}

export function repeatedIn(...sides: (readonly Line[])[]): (key: string) => boolean {
  const counts = sides.map((lines) => counter(lines.map(({ key }) => key)));
  return (key) => counts.some((countOf) => countOf(key) > 1);
}

/** Whether the same lines in another order say the same. They do not if a value now stands with another name. */
export function keepsItsEntries(before: readonly Line[], after: readonly Line[]): boolean {
  const areAlike = (was: readonly Line[], is: readonly Line[]): boolean =>
    surplus(entriesOf(was), entriesOf(is)).length === 0;
  // A price may stand above its name.
  return areAlike(before, after) || areAlike(before.toReversed(), after.toReversed());
}

interface Side {
  lines: Line[];
  pageContent: PageContent;
}

/**
 * The lines of both sides, less the teasers that are drawn from a pool at each visit. A teaser is a link with its values,
 * so one that comes back with another price is new to the pool.
 */
export function withoutDraws(before: Side, after: Side, rotation: Rotation): [Line[], Line[]] {
  const isRepeated = repeatedIn(before.lines, after.lines);
  const [was = [], is = []] = [before, after].map(({ lines, pageContent: { targets = [] } }) => {
    const labels = new Set(targets.flatMap(([label, , place]) => (place === null ? [] : label)));
    const entries = labels.size > 0 ? entriesOf(lines, isRepeated) : [];
    return entries.filter((entry) => labels.has(entry.text) && entry.lines.length <= MOST_TEASER_LINES);
  });
  const lacking = (own: Entry[], others: Entry[]): Entry[] => {
    const names = new Set(others.map(({ name }) => name.key));
    return own.filter(({ name }) => !names.has(name.key));
  };
  const [removed, added] = [lacking(was, is), lacking(is, was)];
  const pool = rotation.poolAt("teasers");
  const isTurn =
    removed.length + added.length === 0 ||
    (removed.length === added.length && rotation.isTurn({ place: "teasers", removed, added }));
  if (!isTurn || pool.size < LEAST_POOL) return [before.lines, after.lines];
  const drawn = (own: Entry[], others: Entry[], differing: Entry[]): Line[] => {
    const keys = new Set([...others, ...differing].map(({ key }) => key));
    return own.flatMap(({ key, lines }) => (keys.has(key) && pool.has(hashText(key)) ? lines : []));
  };
  const all = new Set([...drawn(was, is, removed), ...drawn(is, was, added)]);
  return [before.lines.filter((line) => !all.has(line)), after.lines.filter((line) => !all.has(line))];
}

/** The hunks, less those in which the items of a list within a line are shuffled as they have been before. */
export function withoutShuffledItems(hunks: readonly Hunk[], rotation: Rotation): Hunk[] {
  const inOrder = (lines: readonly Line[]): Line[] =>
    asLines(lines.map(({ text }) => text.replace(/[^:|\t]+/g, (list) => list.trim().split(/ ?, /).sort().join())));
  const isWorded = ({ text }: Line): boolean => /\p{L}[^ ,]*,/u.test(text.slice(0, LIST_CHARS));
  const shuffled = new Set(
    hunks.filter(
      ({ kind, removed, added }) =>
        kind === "text" &&
        removed.length === added.length &&
        added.every(isWorded) &&
        surplus(inOrder(removed), inOrder(added)).length === 0,
    ),
  );
  const isKnown =
    shuffled.size > 0 && rotation.isShuffle("items", inOrder([...shuffled].flatMap(({ added }) => added)));
  return hunks.filter((hunk) => !(isKnown && shuffled.has(hunk)));
}
