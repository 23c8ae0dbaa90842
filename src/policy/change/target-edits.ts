// The edits that no word shows, written as lines of Markdown so that they can stand in a diff.
import { groupBy } from "../../model/group-by.js";
import type { PageContent } from "../../parse/content/page-content.js";
import { identityOf, type Target } from "../../parse/content/targets.js";
import { counter, type Hunk, type Line, surplus } from "./lines.js";

/** Links that have kept their words and lead elsewhere, and pictures that came, went or were replaced. */
export function targetEdits({ targets: before }: PageContent, { targets: after }: PageContent): Hunk[] {
  if (!before || !after) return [];
  const counts = [before, after].map((targets) =>
    counter(targets.flatMap(([label, , place]) => (place === null ? [] : label))),
  );
  // A link whose words no other has is known by those, whatever has become of the words around it.
  const isAlone = (label: string): boolean => label !== "" && counts.every((countOf) => countOf(label) === 1);
  const placeOf = ([label, , place]: Target): string =>
    place === null ? "picture" : `${isAlone(label) ? "" : place} ${label}`;
  const [was, is] = [groupBy(before, placeOf), groupBy(after, placeOf)];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((place) => {
    const [olds, news] = [linesFor(was.get(place)), linesFor(is.get(place))];
    const [removed, added] = [surplus(olds, news), surplus(news, olds)];
    const kind = place === "picture" ? "picture" : "link";
    // A link that only comes or goes does so with its words, or is a matter of markup.
    const differs = kind === "link" ? removed.length * added.length > 0 : removed.length + added.length > 0;
    return differs ? { kind, place, removed, added } : [];
  });
}

function linesFor(targets: readonly Target[] = []): Line[] {
  const lines = targets.map((target) => {
    const [label, address, place] = target;
    return { text: `${place === null ? "!" : ""}[${label}](${address})`, key: identityOf(target) };
  });
  return [...new Map(lines.map((line) => [line.key, line])).values()];
}

/** Headings that have moved up or down in an outline that is otherwise the same. */
export function headingEdits({ headings: before = [] }: PageContent, { headings: after = [] }: PageContent): Hunk[] {
  if (before.length !== after.length || before.some(([text], n) => text !== after[n]?.[0])) return [];
  const moved = (headings: typeof before): Line[] =>
    headings.flatMap(([heading, depth], n) => {
      const text = `${"#".repeat(depth + 1)} ${heading}`;
      return before[n]?.[1] === after[n]?.[1] ? [] : { text, key: text };
    });
  const [removed, added] = [moved(before), moved(after)];
  return added.length > 0 ? [{ kind: "heading", place: "outline", removed, added }] : [];
}
