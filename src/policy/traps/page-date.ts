import { DAY } from "../../parse/units.js";
import { monthNamed, YEAR } from "./dates.js";

export interface PageDate {
  /** Days since 1970; for a month, its first. */
  day: number;
  span: "day" | "month";
}

const IS_YEAR = new RegExp(`^${YEAR}$`);
const COMPACT = new RegExp(`(?<!\\d)(${YEAR})(0[1-9]|1[0-2])([0-3]\\d)?(?!\\d)`);
const TIMESTAMP = /[=/-]([12]\d{9})(?:\d{3})?(?!\d)/;
const PARAMETERS = [/[?&;](?:y|yr|year|jahr)=(\d{4})/, /[?&;](?:m|mo|mon|month|monat)=(\d\d?)(?!\d)/];
const DAY_PARAMETER = /[?&;](?:d|day|tag)=(\d\d?)(?!\d)/;
/** What may stand between the parts of a date. */
const FILLER = /^(?:de|of|st|nd|rd|th|er|month|day|[年月日년월일])$/;

/** The most exact date in these lower-case texts, and among equals the first. */
export function findDate(...texts: string[]): PageDate | null {
  let found: PageDate | null = null;
  for (const text of texts) {
    const date = inParameters(text) ?? inParts(text) ?? inOneNumber(text);
    if (date?.span === "day") return date;
    found ??= date;
  }
  return found;
}

function inParameters(text: string): PageDate | null {
  const [year, month] = PARAMETERS.map((parameter) => parameter.exec(text)?.[1]);
  return year ? dateOf(year, month, DAY_PARAMETER.exec(text)?.[1]) : null;
}

function inParts(text: string): PageDate | null {
  const parts = (text.match(/\d+|[\p{L}\p{M}]+/gu) ?? []).filter((part) => !FILLER.test(part));
  let found: PageDate | null = null;
  for (const [at, year] of parts.entries()) {
    if (!IS_YEAR.test(year)) continue;
    const [first, second] = [parts[at - 2], parts[at - 1]];
    const readings = [
      dateOf(year, parts[at + 1], parts[at + 2]),
      dateOf(year, second, first),
      dateOf(year, first, second),
    ];
    const exact = readings.find((date) => date?.span === "day");
    if (exact) return exact;
    found ??= readings[0] ?? readings[1] ?? null;
  }
  return found;
}

function inOneNumber(text: string): PageDate | null {
  const [, year, month, day] = COMPACT.exec(text) ?? [];
  if (year) return dateOf(year, month, day);
  const seconds = TIMESTAMP.exec(text)?.[1];
  return seconds ? { day: Math.floor((Number(seconds) * 1000) / DAY), span: "day" } : null;
}

function dateOf(year: string, monthText = "", dayText = ""): PageDate | null {
  const month = /^\d\d?$/.test(monthText) ? Number(monthText) : (monthNamed(monthText) ?? 0);
  if (month < 1 || month > 12) return null;
  const day = /^(?:0?[1-9]|[12]\d|3[01])$/.test(dayText) ? Number(dayText) : null;
  return { day: Date.UTC(Number(year), month - 1, day ?? 1) / DAY, span: day === null ? "month" : "day" };
}

/** Tells the whole numbers that a calendar may print for a date: its year, week and so on, and those beside them. */
export function numbersOf(date: PageDate | null): (value: number) => boolean {
  if (!date) return (value) => IS_YEAR.test(`${value}`);
  const at = new Date(date.day * DAY);
  const year = at.getUTCFullYear();
  const dayOfYear = date.day - Date.UTC(year, 0, 0) / DAY;
  const beside = (steps: number[]): Date[] => steps.map((step) => new Date((date.day + step) * DAY));
  const days = beside([-1, 0, 1]).map((day) => day.getUTCDate());
  const months = beside(date.span === "day" ? [-1, 1] : [-1, 0, 31]).map((day) => day.getUTCMonth() + 1);
  // Weeks are numbered in several ways, and a month has up to six.
  const [week, weeks] = date.span === "day" ? [dayOfYear / 7 + 0.5, 2] : [dayOfYear / 7 + 2.5, 4];
  return (value) =>
    days.includes(value) ||
    months.includes(value) ||
    value === year % 100 ||
    [year, dayOfYear, 365 - dayOfYear].some((number) => Math.abs(value - number) <= 1) ||
    (value > 0 && value <= 53 && [-52, 0, 52].some((turn) => Math.abs(value + turn - week) <= weeks));
}
