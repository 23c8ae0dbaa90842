import { charsOf } from "../../parse/content/words.js";
import { counted } from "../../parse/units.js";
import { holdsPrice } from "../changes/figures.js";
import type { Candidate } from "./candidate.js";

/** What is known of a page from the changes that are tried. */
interface Evidence {
  /** For each change, the lines that came or went, and whether a field differs too, which no rule quiets. */
  changes: readonly { lines: readonly string[]; hasFieldEdit: boolean }[];
  /** The lines of its latest version. */
  lines: readonly string[];
  /** It changes at most of its visits. Any other page may just have been edited, and gets no rule that has a risk. */
  changesOften: boolean;
}

export interface Choice {
  rules: Candidate[];
  /** What the user would lose by them. */
  cautions: string[];
}

/** A candidate, with what it would hide. */
interface Weighed {
  rule: Candidate;
  changing: Set<string>;
  steady: string[];
  hidesPrice: boolean;
}

const MOST_RULES = 3;
/** Enough for the heading and the footer of a box. */
export const MOST_STEADY_LINES = 4;
const EVERY_LINE: Candidate = { option: "ignoreText", value: "*", hides: () => true };

/**
 * Sets of rules that would each quiet some change, from the safest to the one that hides every line. `elements` is
 * called only if texts alone leave a line that changes often.
 */
export function* choicesFor(
  evidence: Evidence,
  texts: readonly Candidate[],
  elements: () => readonly Candidate[],
): Generator<Choice> {
  const { changesOften } = evidence;
  if (!changesOften && evidence.changes.length < 3) return;
  const changing = new Set(evidence.changes.flatMap(({ lines }) => lines));
  const steady = evidence.lines.filter((line) => !changing.has(line));
  const weighed = (rule: Candidate): Weighed => {
    const hidden = { changing: new Set([...changing].filter(rule.hides)), steady: steady.filter(rule.hides) };
    return { rule, ...hidden, hidesPrice: [...hidden.changing, ...hidden.steady].some(holdsPrice) };
  };
  const narrow = (rules: readonly Candidate[]): Weighed[] =>
    rules
      .map(weighed)
      .filter((each) => each.steady.length <= MOST_STEADY_LINES && 4 * charsOf(each.steady) <= charsOf(steady));
  const choiceOf = (set: readonly Weighed[]): Choice[] =>
    quietedBy(set, evidence) > 0 ? [{ rules: set.map(({ rule }) => rule), cautions: cautionsOf(set, evidence) }] : [];

  const ofText = narrow(texts);
  const byText = fewest(
    ofText.filter(({ hidesPrice, steady }) => !hidesPrice && steady.length === 0),
    evidence,
  );
  if (quietedBy(byText, evidence) >= evidence.changes.length - 1) yield* choiceOf(byText);
  const all = [...ofText, ...narrow(elements()).sort((a, b) => a.changing.size - b.changing.size)];
  const harmless = all.filter(({ hidesPrice }) => !hidesPrice);
  const named = harmless.filter(({ rule }) => !rule.isByPosition);
  const [byName, byPosition] = [fewest(named, evidence), fewest(harmless, evidence)];
  // A position is worth its risk only where names leave most of the changes.
  if (!changesOften || 2 * quietedBy(byName, evidence) >= quietedBy(byPosition, evidence)) yield* choiceOf(byName);
  if (!changesOften) return;
  for (const set of [byPosition, fewest(all, evidence), [weighed(EVERY_LINE)]]) yield* choiceOf(set);
}

function quietedBy(set: readonly Weighed[], { changes }: Evidence): number {
  const isHidden = (line: string): boolean => set.some(({ changing }) => changing.has(line));
  return changes.filter(({ lines, hasFieldEdit }) => !hasFieldEdit && lines.every(isHidden)).length;
}

/**
 * Takes the rule that bears on most changes, and goes on with the lines that it leaves. A rule must bear on more than
 * half of the changes, so that none is made for an edit. Of equals, the one that hides least else wins, and then the earlier.
 */
function fewest(candidates: readonly Weighed[], evidence: Evidence): Weighed[] {
  let set: Weighed[] = [];
  let open = evidence.changes.map(({ lines }) => lines);
  while (set.length < MOST_RULES) {
    const [best] = candidates
      .map((each) => ({ each, reach: open.filter((lines) => lines.some((line) => each.changing.has(line))).length }))
      .filter(({ reach }) => reach >= 2 && 2 * reach > open.length)
      .sort((a, b) => b.reach - a.reach || charsOf(a.each.steady) - charsOf(b.each.steady));
    if (!best) break;
    set.push(best.each);
    open = open.map((lines) => lines.filter((line) => !best.each.changing.has(line)));
  }
  const quieted = quietedBy(set, evidence);
  for (const spare of set) {
    const rest = set.filter((each) => each !== spare);
    if (quietedBy(rest, evidence) === quieted) set = rest;
  }
  return set;
}

function cautionsOf(set: readonly Weighed[], { lines }: Evidence): string[] {
  const hidden = lines.filter((line) => set.some(({ rule }) => rule.hides(line)));
  const steady = new Set(set.flatMap((each) => each.steady)).size;
  const isWhole = hidden.length === lines.length || set.some(({ rule }) => rule === EVERY_LINE);
  const isMost = 2 * charsOf(hidden) > charsOf(lines);
  const extent = isWhole ? "the whole page" : isMost ? "most of the page" : null;
  return [
    extent !== null && `It hides ${extent}, and any real edit there.`,
    extent === null && steady > 0 && `It also hides ${counted(steady, "line")} that did not change.`,
    set.some(({ hidesPrice }) => hidesPrice) && "It hides a price.",
    set.some(({ rule }) => rule.isByPosition) &&
      "It goes by position, so a new layout can make it hide something else.",
  ].filter((caution) => caution !== false);
}
