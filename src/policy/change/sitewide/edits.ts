// What a page has gained or lost, in a form that can be matched with other pages of its site.
import type { LineEdits } from "../../../model/page.js";
import { plainOf } from "../../../parse/content/plain.js";
import { hashText } from "../../../parse/hash.js";
import type { Delta, Side } from "../delta.js";
import { endsSentence, type Hunk, type Line, linesIn, wordsOf } from "../lines.js";
import { masked, MOST_PROOF } from "../noise.js";

/** One thing that a page has gained or lost, and that other pages may have too. */
export interface Edit {
  key: number;
  /** How a `sitewide` change shows it; null if it is not to be told of. */
  lines: LineEdits | null;
  /** A link has got another target. The links to a page that has moved may be anywhere on its site. */
  isLink?: true;
  /** It is a new banner on a seed, which is told of however few pages the site has. */
  isBanner?: true;
}

const MOST_EDITS = 200;
const MOST_NOTICES = 10;
const NOTICE_WORDS = 4;
/** What stands between the links of a trail. */
const SEPARATOR = /[•·|»›>/].*[•·|»›>/]/;

export function editOf(text: string, lines: LineEdits | null = null): Edit {
  return { key: hashText(text), lines };
}

function lineEdit(line: string, isAdded: boolean, key = line): Edit {
  return editOf((isAdded ? "+" : "-") + key, { removed: isAdded ? [] : [line], added: isAdded ? [line] : [] });
}

/** The edits in a delta that may be its site's, and whether it has any that cannot be. */
export function editsOf({ hunks, own, hasFields, isReordered, words }: Delta): { edits: Edit[]; isOwn: boolean } {
  const shareable = hunks.filter((hunk) => !own.has(hunk) && hunk.kind !== "heading");
  const ofLine = (line: Line, isAdded: boolean): Edit[] =>
    (words.get(line) ?? [line.key]).map((key) => lineEdit(line.text, isAdded, key));
  const edits = shareable.flatMap((hunk) =>
    hunk.kind === "link"
      ? retargeting(hunk)
      : [...hunk.removed.flatMap((line) => ofLine(line, false)), ...hunk.added.flatMap((line) => ofLine(line, true))],
  );
  if (edits.length > MOST_EDITS) return { edits: [], isOwn: true };
  return { edits, isOwn: hasFields || isReordered || shareable.length < hunks.length };
}

/** By the last part of the address that differs, so that links of many pages that move alike are one edit. */
function retargeting(hunk: Hunk): Edit {
  const [was = [], is = []] = [hunk.removed, hunk.added].map((lines) => lines.flatMap(({ key }) => key.split(/[/?&]/)));
  const lastOwn = (parts: string[], others: Set<string>): string => parts.findLast((part) => !others.has(part)) ?? "";
  const texts = (lines: readonly Line[]): string[] => lines.map(({ text }) => text);
  const parts =
    linesIn(hunk).length > 2 ? [was.join(), is.join()] : [lastOwn(was, new Set(is)), lastOwn(is, new Set(was))];
  return { ...editOf(parts.join(">"), { removed: texts(hunk.removed), added: texts(hunk.added) }), isLink: true };
}

/** The sentences that a page has gained outside its main content, as in a banner. They are no change of the page. */
export function noticesOf(before: Side, after: Side, ignores: (line: string) => boolean, isSeed: boolean): Edit[] {
  const { text, main, candidates } = after.pageContent;
  const [old, inMain, mayBeContent] = [new Set(before.pageContent.text), new Set(main), new Set(candidates)];
  const isSentence = (line: string): boolean =>
    wordsOf(line).length >= NOTICE_WORDS && (endsSentence(line) || (mayBeContent.has(line) && !SEPARATOR.test(line)));
  const gained = text.filter((line) => !old.has(line) && !inMain.has(line) && isSentence(line) && !ignores(line));
  if (gained.length === 0 || gained.length > MOST_NOTICES) return [];
  const now = new Set(text);
  const keyOf = (line: string, at: number): string => masked(plainOf(line), MOST_PROOF, at);
  const lost = [...old].filter((line) => !now.has(line)).slice(0, MOST_EDITS);
  const ticked = new Set(lost.map((line) => keyOf(line, before.at)));
  // A banner has to be above the content and replace nothing. A new sentence below the content may be a comment, and
  // one that replaces another may be a rotating slogan.
  const above = ({ pageContent }: Side): Set<string> => {
    const start = pageContent.text.findIndex((line) => inMain.has(line) && endsSentence(line));
    return new Set(pageContent.text.slice(0, Math.max(0, start)));
  };
  const [was, is] = [above(before), above(after)];
  const isAdded = isSeed && !lost.some((line) => was.has(line) && isSentence(line));
  return gained.flatMap((line) => {
    if (ticked.has(keyOf(line, after.at))) return [];
    const edit = lineEdit(line, true, plainOf(line));
    return isAdded && is.has(line) ? { ...edit, isBanner: true } : edit;
  });
}
