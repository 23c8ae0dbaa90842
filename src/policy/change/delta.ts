// Sifts the differences between two readings of a page into those that count and those that are noise.
import type { PageContent } from "../../parse/content/page-content.js";
import { plainOf, visibleOf } from "../../parse/content/plain.js";
import { ignoresLine } from "./ignored-text.js";
import { isDrastic, titleParts } from "./likeness.js";
import { counter, type Hunk, hunksOf, isProse, keeping, type Line, surplus } from "./lines.js";
import { marginEdits } from "./margin-edits.js";
import { masked } from "./noise.js";
import { changesFigure, changesStatus, changesWord, Prices, rewordsFigure } from "./own-edits.js";
import { underRedesign } from "./redesign.js";
import { headingEdits, targetEdits } from "./target-edits.js";
import { type NoiseScores, Ticking } from "./ticking.js";
import { keepsItsEntries, repeatedIn, withoutDraws, withoutShuffledItems } from "./turns/entries.js";
import { Rotation, type Rotations } from "./turns/rotation.js";

export interface Side {
  pageContent: PageContent;
  at: number;
}

/** What a page's earlier visits have shown to be noise. */
export interface Learned {
  noise?: NoiseScores | undefined;
  rotations?: Rotations | undefined;
}

interface SiftOptions {
  ignoreText?: readonly string[] | undefined;
  /** Whether the site has a new theme. It is asked only if the page differs. */
  isRedesigned?: (() => boolean) | undefined;
}

/** How two versions differ, noise aside. */
export interface Delta {
  hunks: Hunk[];
  /** The hunks that count as the page's own even if other pages share them: figures and statuses. */
  own: Set<Hunk>;
  /** Its extracted fields differ. */
  hasFields: boolean;
  /** Its lines stand in another order, and that counts. */
  isReordered: boolean;
  /** The lines that have changed places, if that did not count. */
  shuffled: Line[];
  /** Under a new theme, the words by which a short line differs. */
  words: ReadonlyMap<Line, string[]>;
}

/** What is left of the evidence after a visit at which nothing differed. */
export function afterStillVisit({ noise, rotations }: Learned): Learned {
  return { noise: noise && new Ticking(noise).after, rotations: rotations && new Rotation(rotations).after };
}

/** Gives null for no change, and what to remember either way. */
export function sift(
  before: Side,
  after: Side,
  learned: Learned,
  options: SiftOptions = {},
): { delta: Delta | null; learned: Learned } {
  const [old, fresh] = comparable(before.pageContent, after.pageContent);
  const [ticking, rotation] = [new Ticking(learned.noise), new Rotation(learned.rotations)];
  // What the user has chosen to watch counts to the letter.
  const isChosen = fresh.source === "selector";
  const quiet: Quiet = (olds, news) =>
    isChosen ? [olds, news] : ticking.quiet({ lines: olds, at: before.at }, { lines: news, at: after.at });

  let found = differencesOf(old, fresh, quiet, rotation, ignoresLine(options.ignoreText ?? []));
  const { was, is } = found;
  const mayBeTheme = !isExact(fresh) && found.hunks.length + found.moved.length > 0;
  const theme =
    mayBeTheme && options.isRedesigned?.()
      ? underRedesign(found.hunks, { lines: was, pageContent: old }, { lines: is, pageContent: fresh })
      : null;
  if (theme) found = { was, is, hunks: theme.hunks, moved: movedLines(was.filter(isProse), is.filter(isProse)) };

  const prices = new Prices(found.hunks.length > 0 ? [was, is] : []);
  // A theme has its own labels, but on a page with a price they may be a status all the same.
  const isStatus = (hunk: Hunk, isPriced: boolean): boolean => changesStatus(hunk, isPriced) && (!theme || isPriced);
  const isOwn = (hunk: Hunk): boolean =>
    isExact(fresh) || changesFigure(hunk) || (!theme && rewordsFigure(hunk)) || isStatus(hunk, prices.any);
  // If most of the page has changed, that is more than a rotating block.
  const mayRotate = !isExact(fresh) && found.hunks.length > 0 && !isDrastic(old, fresh);
  const isFirm = (hunk: Hunk): boolean =>
    changesFigure(hunk) || isStatus(hunk, prices.areBeside(hunk)) || changesWord(hunk);
  const unshuffled = isExact(fresh) ? found.hunks : withoutShuffledItems(found.hunks, rotation);
  const hunks = unshuffled.filter((hunk) => !mayRotate || isFirm(hunk) || !rotation.isTurn(hunk));
  const { moved } = found;
  const isShuffled =
    moved.length > 0 &&
    !isChosen &&
    keepsItsEntries(was.filter(within(is)), is.filter(within(was))) &&
    rotation.isShuffle("order", moved);

  const [hasFields, isReordered] = [old.fields !== fresh.fields, moved.length > 0 && !isShuffled];
  const [own, shuffled] = [new Set(hunks.filter(isOwn)), isShuffled ? moved : []];
  const differs = hunks.length > 0 || hasFields || isReordered;
  return {
    delta: differs ? { hunks, own, hasFields, isReordered, shuffled, words: theme?.words ?? new Map() } : null,
    learned: { noise: ticking.after, rotations: rotation.after },
  };
}

/** Takes the clocks, counters and tokens out of the keys of two sides. */
type Quiet = (before: Line[], after: Line[]) => [Line[], Line[]];

/** The lines of both, and all that differs in more than such noise and typesetting. */
function differencesOf(
  old: PageContent,
  fresh: PageContent,
  quiet: Quiet,
  rotation: Rotation,
  ignores: (line: string) => boolean,
): { was: Line[]; is: Line[]; hunks: Hunk[]; moved: Line[] } {
  const plain = (lines: Line[]): Line[] =>
    isExact(fresh) ? lines : lines.map((line) => ({ ...line, key: plainOf(line.key) }));
  let [was = [], is = []] = quiet(linesOf(old, ignores), linesOf(fresh, ignores)).map(plain);
  if (!isExact(fresh))
    [was, is] = withoutDraws({ lines: was, pageContent: old }, { lines: is, pageContent: fresh }, rotation);
  // A row of stars, or a label that each entry of a list has, does not say where on the page a line is.
  const isRepeated = repeatedIn(was, is);
  const namesPlace = (line: Line): boolean =>
    /[\p{L}\p{N}]/u.test(line.key) && !isRepeated(line.key) && !rotation.hasSeen(line);
  const texts = hunksOf(was, is, namesPlace);
  const further = [...marginEdits(old, fresh), ...targetEdits(old, fresh)];
  const others = keeping(further, ({ text }) => !ignores(text)).map((hunk) => {
    const [olds, news] = quiet(hunk.removed, hunk.added);
    return { ...hunk, removed: surplus(olds, news), added: surplus(news, olds) };
  });
  const stays = fresh.source === "selector" ? () => false : stayingLines(old, fresh);
  const hunks = keeping([...texts, ...others, ...headingEdits(old, fresh)], ({ text }) => !stays(text));
  return {
    was,
    is,
    hunks: isExact(fresh) ? hunks : hunks.filter((hunk) => !isRewrapped(hunk)),
    moved: movedLines(was, is),
  };
}

/** Whether it is compared to the letter: a quote, a space or a line end may matter, and no edit is the template's. */
function isExact({ source }: PageContent): boolean {
  return source === "selector" || source === "data";
}

/** If a change selector matches in only one of two versions, the other is compared as if it were empty. */
export function comparable(before: PageContent, after: PageContent): [PageContent, PageContent] {
  const lacks = (each: PageContent): boolean => each.unmatched?.includes("changeSelector") === true;
  const emptied = (each: PageContent): PageContent => ({
    ...each,
    title: null,
    main: [],
    targets: [],
    headings: [],
    source: "selector",
  });
  if (lacks(before) === lacks(after)) return [before, after];
  return lacks(before) ? [emptied(before), after] : [before, emptied(after)];
}

/** Text that has only crossed the edge of the main content, as when a template gains a <main>, is still on the page. */
export function stayingLines(before: PageContent, after: PageContent): (line: string) => boolean {
  let counters: ReturnType<typeof counter>[][] | undefined;
  const countersOf = (part: "text" | "candidates") =>
    [before, after].map((each) => counter([...titleParts(each), ...(each[part] ?? [])]));
  return (line) =>
    (counters ??= [countersOf("text"), countersOf("candidates")]).some(
      ([was, is]) => (was?.(line) ?? 0) > 0 && was?.(line) === is?.(line),
    );
}

function linesOf(pageContent: PageContent, ignores: (line: string) => boolean): Line[] {
  const parts = ignores(pageContent.title ?? "") ? [] : titleParts(pageContent);
  return [
    ...parts.map((text) => ({ text, key: visibleOf(text), isTitle: true })),
    ...pageContent.main.map((text) => ({ text, key: visibleOf(text) })),
  ].filter(({ text, key }) => key !== "" && !ignores(text));
}

/** The same words, in more or fewer lines. */
function isRewrapped({ kind, removed, added }: Hunk): boolean {
  if (kind !== "text" || removed.length === added.length) return false;
  const joined = (lines: readonly Line[]): string => plainOf(lines.map(({ key }) => key.trim()).join(" "));
  return joined(removed) === joined(added);
}

function within(lines: readonly Line[]): (line: Line) => boolean {
  const keys = new Set(lines.map(({ key }) => key));
  return ({ key }) => keys.has(key);
}

/** Of the lines that both have equally often, those that stand elsewhere. */
function movedLines(before: readonly Line[], after: readonly Line[]): Line[] {
  const differs = within([...surplus(before, after), ...surplus(after, before)]);
  const [was = [], is = []] = [before, after].map((lines) => lines.filter((line) => !line.isTitle && !differs(line)));
  return is.filter(({ key }, n) => {
    const old = was[n]?.key ?? "";
    // Two counters may have passed each other.
    return old !== key && (!/\d/.test(old + key) || masked(old, 0, 0) !== masked(key, 0, 0));
  });
}
