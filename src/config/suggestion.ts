// What to suggest to someone who has typed a name that does not exist.
import { FOREIGN_NAMES } from "./foreign-names.js";
import { squash } from "./names.js";

/** Words that turn a name around when they stand before it. */
const NEGATIONS = ["no", "not", "dont", "un", "dis", "disable", "ignore", "skip", "without", "exclude"];
const ANTONYMS = [
  ["include", "exclude"],
  ["min", "max"],
  ["internal", "external"],
  ["input", "output"],
  ["online", "offline"],
  ["before", "after"],
  ["older", "newer"],
  ["slower", "faster"],
] as const;

/** What to add to the message that `typed` is none of `names`: `; did you mean NAME?`, other advice, or "" if there is none. */
export function suggestion(typed: string, names: readonly string[]): string {
  return foreignAdvice(typed, names) || nearest(typed, names);
}

/** As `suggestion`, but only for a name that another program uses. */
export function foreignAdvice(typed: string, names: readonly string[]): string {
  const spelt = (flag: string) => names.find((name) => squash(name) === squash(flag));
  const isTyped = (name: string): boolean => (name.startsWith("-") ? name === typed : squash(name) === squash(typed));
  for (const [theirs, ours] of FOREIGN_NAMES) {
    if (!theirs.split(" ").some(isTyped) || !ours.match(/--[\w-]+/g)?.every(spelt)) continue;
    const advice = ours.replace(/--[\w-]+/g, (flag) => spelt(flag) ?? flag);
    return ours.includes(" ") ? `; ${advice}` : `; did you mean ${advice}?`;
  }
  return "";
}

/**
 * Suggests the name that is nearest to what was typed. It leaves out a name whose opposite is nearer still, since that
 * name would do the reverse of what was meant.
 */
function nearest(typed: string, names: readonly string[]): string {
  const wanted = squash(typed).slice(0, 40);
  const negated = NEGATIONS.filter((word) => wanted.startsWith(word)).map((word) => `no${wanted.slice(word.length)}`);
  const [found] = names
    .map((name) => ({ name, edits: negated.includes(squash(name)) ? 0 : editDistance(wanted, squash(name)) }))
    .filter(({ name, edits }) => edits <= Math.min(2, wanted.length / 2) || overlap(wanted, squash(name)))
    .filter(({ name, edits }) => oppositesOf(name).every((opposite) => editDistance(wanted, opposite) >= edits))
    // A name that holds all that was typed goes before one that is two slips away.
    .map(({ name, edits }) => ({ name, edits: overlap(wanted, squash(name)) ? 2 - 2 / (edits + 1) : edits }))
    .sort((a, b) => a.edits - b.edits);
  return found ? `; did you mean ${found.name}?` : "";
}

function oppositesOf(name: string): string[] {
  const words = name
    .replace(/^-+/, "")
    .split(/[-_]|(?=[A-Z])/)
    .map(squash);
  const [first = "", ...rest] = words;
  const turned = NEGATIONS.includes(first) && rest.length > 0 ? [rest] : NEGATIONS.map((word) => [word, ...words]);
  const swapped = ANTONYMS.flatMap(([a, b]) => {
    const opposite = words.map((word) => (word === a ? b : word === b ? a : word));
    return words.includes(a) || words.includes(b) ? [opposite] : [];
  });
  return [...turned, ...swapped].map((each) => each.join(""));
}

function overlap(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.includes(a));
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      row.push(Math.min((above[j] ?? 0) + Number(a[i] !== b[j]), (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}
