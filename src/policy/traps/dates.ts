import { hashText } from "../../parse/hash.js";
import { DAY } from "../../parse/units.js";
import { wordsOf } from "./words.js";

export const YEAR = "(?:1[89]|2[01])\\d\\d";
const MONTH_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
const MONTH = `(?:0?[1-9]|1[0-2]|${MONTH_NAME})`;
const DATE = new RegExp(
  [
    `${YEAR}[-/._](?:${MONTH}|w\\d\\d?)(?![a-z\\d])`,
    `${MONTH}[-/._](?:\\d\\d?[-/._])?${YEAR}(?![a-z\\d])`,
    `${YEAR}(?:0[1-9]|1[0-2])[0-3]\\d(?!\\d)`,
    "(?:cal|[ck]alend[a-z]+|agenda)(?![a-z]).*\\d",
    "(?:y|yr|year|jahr|m|ym|month|week|day|date|time|t|ts)[=/-](?:[12]\\d{9}|" + YEAR + "(?:[01]\\d)?(?!\\d))",
  ]
    .map((form) => `(?<![a-z\\d])${form}`)
    .join("|"),
);

/** Whether a decoded, lower-case path and query name a date, as a calendar's do. */
export function namesDate(target: string): boolean {
  return DATE.test(target);
}

export const HAS_YEAR = new RegExp(`(?<!\\d)${YEAR}(?!\\d)`);

/** Whether a lower-case title holds a year, which is no number of the URL's, and the name of a month or a day. */
export function headsDate(title: string, target: string): boolean {
  const year = HAS_YEAR.exec(title)?.[0];
  return year !== undefined && !target.includes(year) && [...wordsOf(title)].some((word) => dateWords().has(word));
}

const LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs hu ro tr el ru uk id ar he hi th vi ja zh ko".split(" ");
let names: { all: ReadonlySet<number>; months: ReadonlyMap<number, number> } | undefined;

/** The words that name months and weekdays. */
export function dateWords(): ReadonlySet<number> {
  return (names ??= loadNames()).all;
}

/** The month that a word names, from 1 to 12. */
export function monthNamed(word: string): number | undefined {
  return (names ??= loadNames()).months.get(hashText(word));
}

/** Loading the locales is slow, so it waits for the first date. */
function loadNames(): NonNullable<typeof names> {
  // Steps of 29 days from the 28th of January meet every month and every weekday.
  const days = Array.from({ length: 12 }, (_, n) => (27 + 29 * n) * DAY);
  const forms: Intl.DateTimeFormatOptions[] = [
    { month: "long" },
    { month: "long", weekday: "long", day: "numeric" },
    { month: "short", weekday: "short", day: "numeric" },
  ];
  const formats = LANGUAGES.flatMap((language) =>
    forms.map((form) => new Intl.DateTimeFormat(language, { ...form, timeZone: "UTC" })),
  );
  const texts: string[] = [];
  const months = new Map<number, number>();
  for (const format of formats) {
    days.forEach((day, month) => {
      for (const { type, value } of format.formatToParts(day)) {
        const text = value.toLowerCase();
        texts.push(text);
        if (type !== "month") continue;
        // Where languages disagree on a word, the first has it.
        const word = hashText(text.replace(".", ""));
        if (!months.has(word)) months.set(word, month + 1);
      }
    });
  }
  return { all: wordsOf(texts.join(" ")), months };
}
