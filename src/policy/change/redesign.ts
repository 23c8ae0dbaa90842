// What is left of a page's differences once its site has a new theme.
import type { PageContent } from "../../parse/content/page-content.js";
import { type Hunk, isProse, keeping, type Line, wordsOf } from "./lines.js";
import { changesFigure, namesPrice } from "./own-edits.js";

const DATE_CHARS = 24;
/** An excerpt less its last word, which may be half of one, its dots and any "Continue reading". */
const CUT = /^(.{40,2000}) \S{0,40} ?\[?\.\.\.\]?.{0,120}$/;

interface Side {
  lines: readonly Line[];
  pageContent: PageContent;
}

export interface Redesigned {
  /** The differences that a theme does not explain. */
  hunks: Hunk[];
  /** For short lines around the text, the words that the other version has nowhere. Other pages may show them to be the theme's. */
  words: Map<Line, string[]>;
}

/**
 * A theme cuts the same text into other lines, and puts its own bylines, dates, labels, links and pictures around it.
 * Between the first and the last line of prose that both versions have, every word still counts.
 */
export function underRedesign(hunks: readonly Hunk[], before: Side, after: Side): Redesigned {
  const [was, is] = [surveyOf(before, after), surveyOf(after, before)];
  const words = new Map<Line, string[]>();
  const figures = new Set(hunks.filter(changesFigure));
  const left = keeping(hunks, (line, hunk, isAdded) => {
    const [own, other] = isAdded ? [is, was] : [was, is];
    if (hunk.kind === "margin") return isProse(line) && !other.all.includes(` ${wordsOf(line.key).join(" ")} `);
    if (hunk.kind === "link") return own.core.some(({ text }) => text.includes(labelIn(line)));
    if (hunk.kind === "picture" || hunk.kind === "heading") return false;
    const lineWords = wordsOf(line.key);
    const isInText = isProse(line) || own.inCore.has(line);
    const isDate = line.key.length <= DATE_CHARS && /\b(?:19|20)\d\d\b/.test(line.key) && !namesPrice(line.key);
    const others = isAdded ? hunk.removed : hunk.added;
    if (isDate && !others.some(({ key }) => /\d{4}/.test(key))) return false;
    if (isInText)
      return !other.main.includes(` ${lineWords.join(" ")} `) && !others.some((each) => areExcerpts(line, each));
    if (figures.has(hunk) && /\d/.test(line.key)) return true;
    const novel = own.labels.has(line.text)
      ? []
      : lineWords.filter((word) => !other.words.has(word) && !/^\d/.test(word));
    words.set(line, novel);
    return novel.length > 0;
  });
  return { hunks: left, words };
}

/** Two openings of one text, of which one or both are cut short. */
function areExcerpts(a: Line, b: Line): boolean {
  const [cutA, cutB] = [a, b].map(({ key }) => CUT.exec(key)?.[1]);
  const opens = (cut: string | undefined, { key }: Line): boolean => cut !== undefined && key.startsWith(cut);
  return opens(cutA, b) || opens(cutB, a);
}

function labelIn({ text }: Line): string {
  return text.slice(1, text.lastIndexOf("](")) || "\n";
}

function surveyOf({ lines, pageContent }: Side, other: Side) {
  const shared = new Set(other.lines.map(({ key }) => key));
  const common = lines.filter((line) => !line.isTitle && shared.has(line.key));
  const anchors = common.some(isProse) ? common.filter(isProse) : common;
  const [first, last] = [anchors[0], anchors.at(-1)];
  // With nothing in common, nothing shows where the text starts and ends.
  const core = first && last ? lines.slice(lines.indexOf(first), lines.indexOf(last) + 1) : [...lines];
  return {
    core,
    inCore: new Set(core),
    main: ` ${lines.flatMap(({ key }) => wordsOf(key)).join(" ")} `,
    all: ` ${pageContent.text.flatMap(wordsOf).join(" ")} `,
    words: new Set([pageContent.title ?? "", ...pageContent.text].flatMap(wordsOf)),
    labels: new Set(pageContent.targets?.map(([label]) => label)),
  };
}
