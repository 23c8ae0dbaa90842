import { hashText, MARK_BITS } from "../../parse/hash.js";
import type { DatedSample } from "./dated-sample.js";
import { dateWords, YEAR } from "./dates.js";
import { numbersOf, type PageDate } from "./page-date.js";
import {
  COUNT_AFTER,
  COUNT_BEFORE,
  MAY_COUNT_REQUESTS,
  NOISE_AFTER,
  NOISE_BEFORE,
  UNIT_AFTER,
  UNIT_BEFORE,
} from "./vocabulary.js";
import { eachWord, wordsOf } from "./words.js";

export interface Figure {
  /** Where it stands: the words of its line, and its turn among the figures with those words. */
  place: number;
  value: number;
  /** It has a unit of measure or a currency. */
  measured: boolean;
  mayCountRequests: boolean;
}

const MOST_FIGURES = 48;
const CONTEXT_CHARS = 40;
/** So many numbers in a row, each one more than the last, are the grid of a month or a week. */
const GRID_RUN = 4;

/** Tokens, dates, clocks and ordinals. */
const NO_FIGURE = new RegExp(
  [
    "(?<![a-z\\d-])[a-z\\d-]*[a-z]\\d[a-z\\d-]*(?![a-z\\d-]|[.,]\\d)",
    "\\d+[-/.]\\d\\d?[-/.]\\d+|\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?|\\d{9,}",
    `${YEAR}[-/]\\d\\d?(?!\\d)|\\d\\d?[-/]${YEAR}|\\d\\d?/\\d\\d?(?!\\d)`,
    "\\d+(?:(?:st|nd|rd|th|er)(?![a-z])|[年月日時时分년월일]|[a-z]{4})",
  ]
    .map((form, index) => (index === 0 ? form : `(?<!\\d[.,]?)(?:${form})`))
    .join("|"),
  "g",
);
const NUMBER = /((?<![\d\p{L}])[-−])?((?:[1-9]\d{0,2}(?:[.,' \u202f]\d{3})+(?!\d))|\d+)(?:[.,](\d+))?/gu;

/** The figures of a page, less those that a calendar could print for any date. */
export function readFigures({ figureLines, target }: DatedSample, date: PageDate | null): Figure[] {
  const isOfDate = numbersOf(date);
  const inUrl = new Set(target.match(/\d+/g)?.map(Number));
  const turns = new Map<number, number>();
  const figures: (Figure & { alone: boolean })[] = [];
  let [last, run, hasGrid] = [Number.NaN, 0, false];
  for (const line of figureLines.toLowerCase().replace(NO_FIGURE, " ").split("\n")) {
    const words = markOf(line);
    for (const { 0: text, 1: minus, 2: digits = "", 3: fraction, index } of line.matchAll(NUMBER)) {
      const value = Number(`${minus ? "-" : ""}${digits.replace(/\D/g, "")}.${fraction ?? 0}`);
      const turn = turns.get(words) ?? 0;
      turns.set(words, turn + 1);
      run = value === last + 1 ? run + 1 : 1;
      last = value;
      hasGrid ||= run >= GRID_RUN;

      const before = line.slice(Math.max(0, index - CONTEXT_CHARS), index);
      const after = line.slice(index + text.length, index + text.length + CONTEXT_CHARS);
      const measured = UNIT_AFTER.test(after) || UNIT_BEFORE.test(before);
      if (!Number.isFinite(value) || (!measured && (NOISE_AFTER.test(after) || NOISE_BEFORE.test(before)))) continue;
      const isCount = !measured && fraction === undefined;
      if (isCount && (isOfDate(value) || inUrl.has(Math.abs(value)) || countsDays(value, before, after))) continue;
      // As in 24.12. and 12.2026.
      if (!measured && !isCount && text.includes(".") && [digits, fraction].map(Number).every(isOfDate)) continue;
      figures.push({
        place: hashText(`${date?.span} ${turn}`, words),
        value,
        measured,
        mayCountRequests: MAY_COUNT_REQUESTS.test(before + after),
        alone: isCount && words === 0 && value <= 53,
      });
    }
  }
  return figures.filter(({ alone }) => !(alone && hasGrid)).slice(0, MOST_FIGURES);
}

function markOf(line: string): number {
  let sum = 0;
  eachWord(line, (word) => {
    if (!dateWords().has(word)) sum = (sum + word) & MARK_BITS;
  });
  return sum;
}

function countsDays(value: number, before: string, after: string): boolean {
  if (COUNT_BEFORE.test(before) || COUNT_AFTER.test(after)) return true;
  if (value > 31) return false;
  // Shorter names of days, such as "on" and "to", are also common words.
  const beside = `${/(\p{L}{3,})[.,]? $/u.exec(before)?.[1] ?? ""} ${/^\.? (?:de )?(\p{L}{3,})/u.exec(after)?.[1] ?? ""}`;
  return [...wordsOf(beside)].some((word) => dateWords().has(word));
}
