// The judge of content may leave out a line that belongs to a page's text. An edit to one must not be lost with it.
import { crc32 } from "node:zlib";
import { fingerprintOf, type PageContent } from "../../parse/content/page-content.js";
import { plainOf } from "../../parse/content/plain.js";
import { STAMPED } from "./ages.js";
import { endsSentence, type Hunk, isProse, type Line, surplus, wordsApart } from "./lines.js";

/** A date may stand so many lines above the heading. */
const LINES_ABOVE = 3;
const MOST_LINES = 50;
const EFFECTIVE = /effective|revised|stand:|gültig|en vigueur|vigente/i;

/** Paragraphs amid the main content, and lines that date it, which both versions have and which are worded otherwise. */
export function marginEdits(before: PageContent, after: PageContent): Hunk[] {
  if (before.source ?? after.source) return [];
  const [was = [], is = []] = [before, after].map(marginOf);
  const [gone, come] = [surplus(was, is), surplus(is, was)];
  if (gone.length > MOST_LINES || come.length > MOST_LINES) return [];
  return come.flatMap((line) => {
    const old = gone.find(
      (each) => isDateline(each) === isDateline(line) && (isDateline(line) || areAlike(each, line)),
    );
    if (!old || after.text.includes(old.text) || before.text.includes(line.text)) return [];
    return { kind: "margin", place: "margin", removed: [old], added: [line] };
  });
}

/** Nothing differs that could be a change. */
export function saysTheSame(before: PageContent, after: PageContent): boolean {
  const isKnown = before.main === after.main && before.targets === after.targets;
  return (isKnown || fingerprintOf(before) === fingerprintOf(after)) && marginEdits(before, after).length === 0;
}

/** A hash of the text outside the main content. */
export function aroundOf({ text, main }: PageContent): number {
  const inMain = new Set(main);
  return crc32(text.filter((line) => !inMain.has(line)).join("\n"));
}

function marginOf({ text, main }: PageContent): Line[] {
  const inMain = new Set(main);
  const [first, last] = [text.findIndex((line) => inMain.has(line)), text.lastIndexOf(main.at(-1) ?? "")];
  const lines = text.slice(Math.max(0, first - LINES_ABOVE), Math.max(0, last)).filter((line) => !inMain.has(line));
  return lines
    .map((line) => ({ text: line, key: plainOf(line) }))
    .filter((line) => (isProse(line) && endsSentence(line.key)) || isDateline(line));
}

function isDateline({ key }: Line): boolean {
  return (
    key.length <= 60 &&
    /\b20\d\d\b/.test(key) &&
    (STAMPED.test(key) || EFFECTIVE.test(key)) &&
    !/\d{4}\D.*\d \p{L}/u.test(key)
  );
}

function areAlike(a: Line, b: Line): boolean {
  const { sizes, apart } = wordsApart([a], [b]);
  return 3 * apart <= Math.max(...sizes);
}
