// What is left of a page's differences once its site has a new theme.
import type { PageContent } from "../../parse/content/page-content.js";
import { type Hunk, isProse, keeping, type Line, linesIn, wordsOf } from "./lines.js";
import { changesFigure, changesWord, namesPrice } from "./own-edits.js";

const DATE_CHARS = 24;
/** Each is looked for in the whole of the other version. A page in which more differ is reported as it is. */
const MOST_LINES = 4000;
const DOWNLOAD = /\.(?:pdf|zip|[tgx]z|tgz|exe|msi|dmg|pkg|deb|rpm|apk|iso|jar|whl|docx?|xlsx?|csv)(?:$|\?)/i;
/** An excerpt less its last word, which may be half of one, its dots and any "Continue reading". */
const CUT = /^(.{40,2000}) \S{0,40} ?\[?\.\.\.\]?.{0,120}$/;

interface Side {
  lines: readonly Line[];
  pageContent: PageContent;
}

interface Redesigned {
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
  const words = new Map<Line, string[]>();
  if (hunks.flatMap(linesIn).length > MOST_LINES) return { hunks: [...hunks], words };
  const [was, is] = [surveyOf(before, after), surveyOf(after, before)];
  const figures = new Set(hunks.filter(changesFigure));
  const reworded = new Set(
    hunks.filter((hunk) => hunk.kind !== "title" && linesIn(hunk).length === 2 && changesWord(hunk)),
  );
  const cuts = new Map(hunks.flatMap(linesIn).map((line) => [line, CUT.exec(line.key)?.[1]]));
  const opens = (a: Line, b: Line): boolean => b.key.startsWith(cuts.get(a) ?? "\n");
  const left = keeping(hunks, (line, hunk, isAdded) => {
    const [own, other] = isAdded ? [is, was] : [was, is];
    if (hunk.kind === "margin")
      return isProse(line) ? !other.all.includes(` ${wordsOf(line.key).join(" ")} `) : reworded.has(hunk);
    if (hunk.kind === "link") return own.core.includes(labelIn(line)) || DOWNLOAD.test(line.key);
    if (hunk.kind === "picture" || hunk.kind === "heading") return false;
    const lineWords = wordsOf(line.key);
    const isInText = isProse(line) || own.inCore.has(line);
    const isDate = line.key.length <= DATE_CHARS && /\b(?:19|20)\d\d\b/.test(line.key) && !namesPrice(line.key);
    const others = isAdded ? hunk.removed : hunk.added;
    if (isDate && !others.some(({ key }) => /\d{4}/.test(key))) return false;
    const isElsewhere = (): boolean => other.main.includes(` ${lineWords.join(" ")} `);
    // Two excerpts of one text may be cut at different places.
    if (isInText) return !isElsewhere() && !others.some((each) => opens(line, each) || opens(each, line));
    if (/\d/.test(line.key) && (figures.has(hunk) || (namesPrice(line.key) && !isElsewhere()))) return true;
    // In a reworded line, a word is new if that line lacked it. An added "not" counts even if the page had one
    // elsewhere.
    const known = reworded.has(hunk) ? new Set(others.flatMap(({ key }) => wordsOf(key))) : other.words;
    const novel = own.labels.has(line.text) ? [] : lineWords.filter((word) => !known.has(word) && !/^\d/.test(word));
    words.set(line, novel);
    return novel.length > 0;
  });
  return { hunks: left, words };
}

function labelIn({ text }: Line): string {
  return text.slice(1, text.lastIndexOf("](")) || "\0";
}

function surveyOf({ lines, pageContent }: Side, other: Side) {
  const shared = new Set(other.lines.map(({ key }) => key));
  const common = lines.filter((line) => !line.isTitle && shared.has(line.key));
  const anchors = common.some(isProse) ? common.filter(isProse) : common;
  const [first, last] = [anchors[0], anchors.at(-1)];
  // With nothing in common, nothing shows where the text starts and ends.
  const core = first && last ? lines.slice(lines.indexOf(first), lines.indexOf(last) + 1) : [...lines];
  return {
    core: core.map(({ text }) => text).join("\n"),
    inCore: new Set(core),
    main: ` ${lines.flatMap(({ key }) => wordsOf(key)).join(" ")} `,
    all: ` ${pageContent.text.flatMap(wordsOf).join(" ")} `,
    words: new Set([pageContent.title ?? "", ...pageContent.text].flatMap(wordsOf)),
    labels: new Set(pageContent.targets?.map(([label]) => label)),
  };
}
