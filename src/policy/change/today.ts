// The date of the day on which a page was read, in any language that `Intl` has the names of months for.
import { LRUCache } from "lru-cache";
import { DAY } from "../../parse/units.js";
import { LOCALES, MASK } from "./locales.js";

/** Time zones, and a page that a cache has kept overnight. */
const DAYS_OFF = [0, -0.5, 0.6, -1];
const GAP = String.raw`(?:[\s.,/年月년월-]{1,3}| (?:de|of|del|di|d’|năm) ?|,? (?:tháng|thg) | ב)`;

let formats: Intl.DateTimeFormat[] | undefined;
const patterns = new LRUCache<number, { date: RegExp; weekday: RegExp }>({ max: 16 });

function namesOf(day: Date, part: "month" | "weekday"): string {
  formats ??= LOCALES.flatMap((locale) =>
    (["long", "short"] as const).map((width) => {
      const parts = { weekday: width, month: width, day: "numeric", timeZone: "UTC", calendar: "gregory" } as const;
      return new Intl.DateTimeFormat(locale, parts);
    }),
  );
  const names = formats.flatMap((format) => format.formatToParts(day).find(({ type }) => type === part)?.value ?? []);
  const words = new Set(
    names.map((name) => name.replace(/^de |\.$/g, "")).filter((name) => /^[\p{L}\p{M} -]+$/u.test(name)),
  );
  return `(?:${[...words].sort((a, b) => b.length - a.length).join("|")})\\.?`;
}

function patternsFor(day: Date): { date: RegExp; weekday: RegExp } {
  const d = `0?${day.getUTCDate()}(?:st|nd|rd|th|er|\\.?[º°]|[日일])?`;
  const [m, name] = [`0?${day.getUTCMonth() + 1}`, namesOf(day, "month")];
  const weekday = `(?<![a-z])${namesOf(day, "weekday")}(?![a-z])`;
  const year = String(day.getUTCFullYear());
  const y = `(?:${year}|${year.slice(2)})`;
  const yearOrNone = `(?:${GAP}${year}|(?!${GAP}\\d{4}))`;
  const forms = [
    [y, `(?:${m}|${name})`, d].join(GAP),
    [d, `(?:${m}|${name})`, y].join(GAP),
    [m, d, y].join(GAP),
    `${d}${GAP}${name}(?!\\p{L})${yearOrNone}`,
    `(?<!\\p{L})${name}${GAP}${d}(?!\\d)${yearOrNone}`,
    `(?<![年년] ?)${m}[月월] ?${d}`,
  ];
  return {
    date: new RegExp(`(?<![\\d\\p{Sc}])(?:${forms.join("|")})(?!\\d)`, "giu"),
    weekday: new RegExp(`${weekday}(?=.{0,8}${MASK})|(?<=${MASK}.{0,8})${weekday}`, "giu"),
  };
}

/** A line with the date of the day `at` masked, and the day of the week beside it. */
export function withoutToday(line: string, at: number): string {
  const numbers = line.match(/\d+/g)?.map(Number) ?? [];
  for (const off of DAYS_OFF) {
    const key = Math.floor(at / DAY + off);
    const day = new Date(key * DAY);
    if (!numbers.includes(day.getUTCDate())) continue;
    const made = patterns.get(key) ?? patternsFor(day);
    patterns.set(key, made);
    const masked = line.replace(made.date, MASK);
    if (masked !== line) return masked.replace(made.weekday, "");
  }
  return line;
}
