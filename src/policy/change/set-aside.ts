// A change's diff shows all that differs. The change remembers which of those lines did not count.
import type { LineEdits } from "../../model/page.js";
import type { PageContent } from "../../parse/content/page-content.js";
import { hashText } from "../../parse/hash.js";
import type { Delta } from "./delta.js";
import { titleParts } from "./likeness.js";
import { asLines, surplus } from "./lines.js";
import { marginEdits } from "./margin-edits.js";
import { headingEdits, targetEdits } from "./target-edits.js";

const MOST_LINES = 300;

/** The name of a line of a diff, which starts with its `+` or `-`. */
export function noiseKeyOf(signed: string): number {
  return hashText(signed);
}

export function signedLines({ removed, added }: LineEdits): string[] {
  return [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
}

/** The edits that the lines of the main content do not show. A diff has them below those. */
export function furtherEdits(before: PageContent, after: PageContent): LineEdits {
  const hunks = [...marginEdits(before, after), ...targetEdits(before, after), ...headingEdits(before, after)];
  const all = (side: keyof LineEdits): string[] => hunks.flatMap((hunk) => hunk[side].map(({ text }) => text));
  return { removed: all("removed"), added: all("added") };
}

/** The keys of the lines that differ and are not in the delta. */
export function noiseIn(before: PageContent, after: PageContent, { hunks, shuffled }: Delta): number[] {
  const further = furtherEdits(before, after);
  const uncounted = (side: keyof LineEdits, own: PageContent, other: PageContent): string[] => {
    const counted = new Set(hunks.flatMap((hunk) => hunk[side].map(({ text }) => text)));
    const isTitleNoise = own.title !== other.title && !titleParts(own).some((part) => counted.has(part));
    const lines = [...surplus(asLines(own.main), asLines(other.main)), ...shuffled].map(({ text }) => text);
    return [...(isTitleNoise ? [own.title ?? ""] : []), ...lines, ...further[side]].filter(
      (line) => !counted.has(line),
    );
  };
  const lines = signedLines({ removed: uncounted("removed", before, after), added: uncounted("added", after, before) });
  return [...new Set(lines.map(noiseKeyOf))].slice(0, MOST_LINES);
}
