// Which entries of a digest come first, and which are told as one.
import { groupBy } from "../../model/group-by.js";
import type { AnyChangeKind } from "../../model/page.js";
import { DAY } from "../../parse/units.js";
import type { Entry } from "./entry.js";
import type { ShownEdit } from "./excerpt.js";

export const KIND_ORDER: AnyChangeKind[] = ["down", "up", "sitewide", "changed", "gone", "back", "moved", "added"];
/**
 * A line that is replaced whole comes last: it may be one that rotates, on a page whose history does not show that yet.
 */
const SHAPE_ORDER: ShownEdit["shape"][] = ["line", "words", "swap"];
/**
 * A line whose label stays while the rest changes is taken to rotate too, if that happens on this many sites at once.
 */
const SITES_WITH_LABEL = 3;
const FEWEST_ALIKE = 4;

/** Rare edits first, then those on pages that have been still the longest, then those that look least like rotation. */
export function inOrder(entries: readonly Entry[]): Entry[] {
  const labelled = entries.flatMap(({ site, edits }) => edits.map(({ label }) => ({ site, label })));
  const usualLabels = new Set(
    [...groupBy(labelled, ({ label }) => label)]
      .filter(([label, uses]) => label !== null && new Set(uses.map(({ site }) => site)).size >= SITES_WITH_LABEL)
      .map(([label]) => label),
  );
  const rankOf = ({ shape, label }: ShownEdit): number =>
    usualLabels.has(label) ? SHAPE_ORDER.length : SHAPE_ORDER.indexOf(shape);
  const weighed = entries.map((entry) => {
    const { repeats, kind, pace, stillMs, fields, edits, last } = entry;
    const form = fields.length > 0 || edits.length === 0 ? 0 : Math.min(...edits.map(rankOf));
    const stillDays = Math.round((stillMs ?? 0) / DAY);
    return { entry, weights: [repeats, KIND_ORDER.indexOf(kind), pace, -stillDays, form, last.id] };
  });
  const compare = (a: number[], b: number[]): number =>
    a.map((weight, n) => weight - (b[n] ?? 0)).find((difference) => difference !== 0) ?? 0;
  return weighed.sort((a, b) => compare(a.weights, b.weights)).map(({ entry }) => entry);
}

/** A site's entries, in which many pages with the very same edits make one group. Any other is a group of its own. */
export function groupsOf(entries: readonly Entry[]): [Entry, ...Entry[]][] {
  const keyOf = (entry: Entry): unknown => {
    const { kind, fields, edits, moreEdits, remark } = entry;
    if (kind !== "changed" || moreEdits > 0 || fields.length + edits.length === 0) return entry;
    return JSON.stringify([fields, edits.map(({ key }) => key), remark]);
  };
  const groups = [...groupBy(entries, keyOf).values()].filter((group) => group.length >= FEWEST_ALIKE);
  const groupOf = new Map(groups.flatMap((group) => group.map((entry) => [entry, group] as const)));
  return entries.flatMap((entry) => {
    const [first, ...others] = groupOf.get(entry) ?? [entry];
    return first === entry ? [[entry, ...others]] : [];
  });
}
