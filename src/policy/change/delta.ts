import type { PageContent } from "../../parse/content/page-content.js";
import { charsOf } from "../../parse/content/words.js";
import { hashText } from "../traps/words.js";
import { masked, MOST_PROOF } from "./noise.js";

/** For each line of a page that looks like noise, by the hash of what stays the same: how regularly it has differed. */
export type NoiseScores = Record<string, number>;

interface Side {
  pageContent: PageContent;
  at: number;
}

/** How two versions differ, noise aside. */
export interface Delta {
  added: string[];
  removed: string[];
  /** They differ in a way that no template explains: in a field, in a figure, or in the order of their lines. */
  own: boolean;
}

const MOST_SCORE = MOST_PROOF + 2;
const MOST_SCORES = 50;
const FIGURE = /\d[\d.,]*/g;
const YEAR = /\b(?:19|20)\d\d\b(?![.,]\d)/g;
/** What an error page tells a visitor to quote. */
const REFERENCE = /\b(?=[a-z]{0,40}\d)[a-z\d]{8,64}\b/gi;
const PRICE = /\p{Sc}|\b(?:price|eur|euros?|usd|gbp|chf|dollars?)\b/iu;

/** Gives null for no change, and the scores to keep either way. */
export function sift(before: Side, after: Side, scores: NoiseScores): { delta: Delta | null; scores: NoiseScores } {
  const [was, is] = [linesOf(before.pageContent), linesOf(after.pageContent)];
  const shapeOf = (line: string, at: number): string => String(hashText(masked(line, MOST_PROOF, at)));
  const [gone, come] = [surplus(was, is), surplus(is, was)];
  const goneShapes = new Set(gone.map((line) => shapeOf(line, before.at)));
  const ticking = come.map((line) => shapeOf(line, after.at)).filter((shape) => goneShapes.has(shape));

  const quiet = (lines: string[], differing: string[], at: number): string[] => {
    const suspects = new Set(differing);
    return lines.map((line) => (suspects.has(line) ? masked(line, scores[shapeOf(line, at)] ?? 0, at) : line));
  };
  // Masked on both sides if on either, or one of two like lines would seem to have changed.
  const differing = [...gone, ...come];
  const [oldLines, newLines] = [quiet(was, differing, before.at), quiet(is, differing, after.at)];
  const [lost, gained] = [surplus(oldLines, newLines), surplus(newLines, oldLines)];
  const isReordered =
    lost.length + gained.length === 0 &&
    oldLines.some((line, n) => line !== newLines[n] && masked(line, 0, 0) !== masked(newLines[n] ?? "", 0, 0));

  // Text that has only crossed the edge of the main content, as when a template gains a <main>, is still on the page.
  const stays = stayingLines(before.pageContent, after.pageContent);
  const [removed, added] = [lost.filter((line) => !stays(line)), gained.filter((line) => !stays(line))];
  const own = isReordered || before.pageContent.fields !== after.pageContent.fields || changesFigure(removed, added);
  const delta = own || added.length + removed.length > 0 ? { added, removed, own } : null;
  return { delta, scores: rescored(scores, ticking) };
}

/** Picks the lines that both versions have equally often, be they content or not. */
export function stayingLines(before: PageContent, after: PageContent): (line: string) => boolean {
  const counters = (["text", "candidates"] as const).map(
    (part) => [counter(linesOf(before, part)), counter(linesOf(after, part))] as const,
  );
  return (line) => counters.some(([was, is]) => was(line) > 0 && was(line) === is(line));
}

/** The scores after a visit at which just these shapes differed. */
export function rescored(scores: NoiseScores, ticking: readonly string[]): NoiseScores {
  const next = new Map(Object.entries(scores).map(([shape, score]) => [shape, score > MOST_PROOF ? score - 1 : 0]));
  for (const shape of ticking) next.set(shape, Math.min(MOST_SCORE, (scores[shape] ?? 0) + 1));
  return Object.fromEntries([...next].filter(([, score]) => score > 0).slice(0, MOST_SCORES));
}

/** Less than half of the old text is left. */
export function isDrastic(before: PageContent, after: PageContent): boolean {
  const old = linesOf(before);
  return 2 * charsOf(surplus(old, linesOf(after))) >= charsOf(old);
}

/** Is the same for pages that have one and the same message, though each may show the time, its own title, a reference or its path. */
export function likenessOf({ title, main }: PageContent, path: string, at: number): string {
  const message = main.filter((line) => !title?.includes(line));
  const lines = (message.length > 0 ? message : [title ?? ""]).map((line) =>
    path.length > 1 ? line.replaceAll(path, "/") : line,
  );
  const whole = lines.map((line) => masked(line, MOST_PROOF, at).replace(REFERENCE, "")).join("\n");
  return `${hashText(whole)}-${hashText(whole, 1)}`;
}

/** The parts of a title count one by one, since the site's name is one of them. */
function linesOf(pageContent: PageContent, part: "main" | "text" | "candidates" = "main"): string[] {
  return [...(pageContent.title?.split(/ (?:[-|–—·•»/]|::) /) ?? []), ...(pageContent[part] ?? [])];
}

function counter(lines: readonly string[]): (line: string) => number {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return (line) => counts.get(line) ?? 0;
}

/** Those of `lines` that `others` lacks, repeats counted. */
function surplus(lines: readonly string[], others: readonly string[]): string[] {
  const countOf = counter(others);
  const met = new Map<string, number>();
  return lines.filter((line) => {
    const times = (met.get(line) ?? 0) + 1;
    met.set(line, times);
    return times > countOf(line);
  });
}

/** A line has been replaced by its like with another figure. A new year in a line with no price is no such case. */
function changesFigure(removed: readonly string[], added: readonly string[]): boolean {
  const yearless = (line: string): string => (PRICE.test(line) ? line : line.replace(YEAR, "year"));
  const olds = new Map(removed.map(yearless).map((line) => [line.replace(FIGURE, "0"), line]));
  const isRepriced = removed.some((line) => PRICE.test(line)) && added.some((line) => PRICE.test(line));
  return isRepriced || added.map(yearless).some((line) => (olds.get(line.replace(FIGURE, "0")) ?? line) !== line);
}
