import { ignoresLine } from "../../policy/change/ignored-text.js";
import { targetIn } from "../changes/diff.js";
import { type LinePair, tokensOf as wordsAndMarks } from "../changes/pairing.js";
import type { Candidate } from "./candidate.js";

const LINES_PER_CHANGE = 100;
const MOST_TOKENS = 12;
const MOST_CANDIDATES = 60;
const LONGEST_TEXT = 120;
/** A word with what clings to it, or one character of a script that has no spaces. */
const TOKEN = /[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]|[^\s\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]+|\s+/gu;
/** What a terminal would obey, or some shell would read even between single quotes. */
const UNSAFE = /[\p{C}\\‘’‚‛]+/gu;

/** Texts made of what changing lines share, those that fit most lines first, and of those the most exact. */
export function textRules(linesOfChanges: readonly (readonly string[])[]): Candidate[] {
  const found = new Map<string, { lines: Set<string>; changes: Set<number> }>();
  linesOfChanges.forEach((lines, change) => {
    for (const line of lines.slice(0, LINES_PER_CHANGE)) {
      for (const text of textsFor(line)) {
        const { lines: fitting, changes } = found.get(text) ?? { lines: new Set<string>(), changes: new Set<number>() };
        found.set(text, { lines: fitting.add(line), changes: changes.add(change) });
      }
    }
  });
  const exactnessOf = (text: string): number => text.replaceAll("*", "").length;
  // One line that came and later went is in two changes, and two such lines in a row are in three. A rule needs more
  // than that.
  return [...found]
    .filter(([, { lines, changes }]) => changes.size >= 2 && (lines.size >= 3 || changes.size > lines.size + 1))
    .sort(([a, ofA], [b, ofB]) => ofB.lines.size - ofA.lines.size || exactnessOf(b) - exactnessOf(a))
    .slice(0, MOST_CANDIDATES)
    .map(([value]) => candidateOf(value));
}

/** Texts for one edit: what its two sides share, if that is telling, and then each side as it stands. */
export function textRulesFor([old, fresh]: LinePair): Candidate[] {
  const lines = [old, fresh].filter((line) => line !== undefined);
  const general = lines.flatMap((line) => (targetIn(line) ? textsFor(line) : withoutFigures(line)));
  const shared = [...general, ...(old && fresh ? [aroundEdit(old, fresh)] : [])]
    .map(typable)
    .filter((text) => text.length <= LONGEST_TEXT && isTelling(text))
    .map(candidateOf)
    .find(({ hides }) => lines.every(hides));
  const asItStands = (line: string): string => (line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}*` : line);
  return [...(shared ? [shared] : []), ...lines.map((line) => candidateOf(typable(asItStands(line))))];
}

function candidateOf(value: string): Candidate {
  return { option: "ignoreText", value, hides: ignoresLine([value]) };
}

const withoutFigures = (line: string): string => line.replace(/\d+(?:[.,:/-]\d+)*/g, "*");

/** The start and the end that two lines share, with a `*` between. */
function aroundEdit(old: string, fresh: string): string {
  const sharedStart = (a: string[], b: string[]): string[] => {
    const end = a.findIndex((token, n) => token !== b[n]);
    return a.slice(0, Math.min(end < 0 ? a.length : end, 2 * MOST_TOKENS));
  };
  const [a, b] = [wordsAndMarks(old), wordsAndMarks(fresh)];
  const start = sharedStart(a, b);
  const end = sharedStart(a.slice(start.length).reverse(), b.slice(start.length).reverse()).reverse().join("");
  return `${start.join("")}*${/\p{L}/u.test(end) ? end : ""}`;
}

/** The line itself, the line without its figures, each start of it and each end. A link or a picture goes by its words. */
function textsFor(line: string): string[] {
  const target = targetIn(line);
  if (target) return [typable(`${line.slice(0, -target.address.length - 1)}*`)];
  const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];
  const [head, tail] = [tokensOf(line.slice(0, LONGEST_TEXT)), tokensOf(line.slice(-LONGEST_TEXT))];
  const texts = line.length > LONGEST_TEXT ? [] : [line, withoutFigures(line)];
  for (let n = 1; n < Math.min(head.length, 2 * MOST_TOKENS); n++)
    texts.push(`${head.slice(0, n).join("").trimEnd()}*`);
  for (let n = 1; n < Math.min(tail.length, 2 * MOST_TOKENS); n++) texts.push(`*${tail.slice(-n).join("")}`);
  return texts.map(typable).filter(isTelling);
}

function typable(text: string): string {
  return text.replace(UNSAFE, "*").replace(/\*+/g, "*").trim();
}

/** "The*" would fit lines that have nothing to do with each other. A label such as "Tip:" would not. */
function isTelling(text: string): boolean {
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const letters = words.join("").length;
  return /[:：]/.test(text) ? letters >= 2 : letters >= 7 || (letters >= 3 && /[\u3000-\u9fff]/.test(text));
}
