import { checkPattern } from "../../config/options.js";
import { UsageError } from "../../model/errors.js";
import { quotedFor } from "../../system/quoting.js";
import { cut } from "../digest/excerpt.js";
import type { Choice } from "./choice.js";

export interface NoisyRow {
  /** A page, or with `sitewide` the root of a site. */
  url: string;
  kind: "changed" | "sitewide";
  /** How many changes of that kind it has had, and how many visits. A site has the visits of one of its pages. */
  changes: number;
  visits: number;
  /** Lines that came or went, those that the rule hides first. */
  lines: string[];
  /** Flags for `crawl` or `changes`, quoted for a POSIX shell. Null if no rule would quiet a change. */
  rule: string | null;
  /** The same as options of the library. */
  options: { ignoreText: string[]; ignoreSelector: string[] };
  /** Of its latest changes whose versions are kept, how many the rule would have quieted, and how many it leaves. */
  quieted: number;
  left: number;
  /** What else the rule would hide, or why there is none. */
  caution: string | null;
}

const SHOWN_LINES = 5;
const LONGEST_SHOWN = 200;
export const UNALIKE = "Its changes share too little for a rule, and may be real edits.";

interface Trying {
  /** The URLs that the rules are for. */
  pattern: string;
  /** Those that came or went in the changes that are tried. */
  lines: readonly string[];
  tried: number;
  /** How many of those changes these rules would leave. */
  leftBy: (options: NoisyRow["options"]) => Promise<number> | number;
  whyNone: string;
}

/** The first of the choices that quiets a change when it is tried. */
export async function suggestionOf(
  choices: Iterable<Choice>,
  { pattern, lines, tried, leftBy, whyNone }: Trying,
): Promise<Omit<NoisyRow, "url" | "kind" | "changes" | "visits">> {
  for (const { rules, cautions } of choices) {
    const typed = (name: keyof NoisyRow["options"]): string[] =>
      rules.filter(({ option }) => option === name).map(({ value }) => `${pattern} ${value}`);
    const options = { ignoreText: typed("ignoreText"), ignoreSelector: typed("ignoreSelector") };
    const left = await leftBy(options);
    if (left === tried) continue;
    const hidden = lines.filter((line) => rules.some(({ hides }) => hides(line)));
    const outcome = { quieted: tried - left, left, caution: cautions.join(" ") || null };
    return { lines: shownOf([...hidden, ...lines]), rule: flagsOf(options), options, ...outcome };
  }
  const options = { ignoreText: [], ignoreSelector: [] };
  return { lines: shownOf(lines), rule: null, options, quieted: 0, left: tried, caution: whyNone };
}

/** Matches just this URL, or if a pattern cannot spell it, few beside it. */
export function patternFor(url: string): string {
  const exact = `${url.replaceAll("*", "%2A").replaceAll("$", "%24")}$`;
  try {
    return checkPattern(exact);
  } catch (error) {
    if (error instanceof UsageError) return exact.replace(/(?<=\/)\.(?=[*+,|\\#])|[,|\\#]/g, "*");
    throw error;
  }
}

function flagsOf({ ignoreText, ignoreSelector }: NoisyRow["options"]): string {
  const flag = (name: string) => (value: string) => `${name} ${quotedFor(process.platform, value)}`;
  return [...ignoreText.map(flag("--ignore-text")), ...ignoreSelector.map(flag("--ignore-selector"))].join(" ");
}

function shownOf(lines: readonly string[]): string[] {
  return [...new Set(lines)].slice(0, SHOWN_LINES).map((line) => cut(line, LONGEST_SHOWN));
}
