export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const DURATION_UNITS: Record<string, number> = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };
const SIZE_UNITS: Record<string, number> = { t: 2 ** 40, g: 2 ** 30, m: 2 ** 20, k: 2 ** 10, "": 1 };

/** Milliseconds in `0`, `250ms`, `1h30m` or `2w`; null for anything else, a number with no unit included. */
export function parseDuration(text: string): number | null {
  const compact = text
    .toLowerCase()
    .trim()
    .replace(/(?<=\d)\s+(?=[a-z])|(?<=[a-z])\s+(?=\d)/g, "");
  if (compact === "0") return 0;
  if (!/^(?:\d+(?:\.\d+)?(?:ms|[smhdw]))+$/.test(compact)) return null;
  let total = 0;
  for (const [, amount, unit = ""] of compact.matchAll(/([\d.]+)([a-z]+)/g)) {
    total += Number(amount) * (DURATION_UNITS[unit] ?? Number.NaN);
  }
  return total <= 5200 * 7 * DAY ? Math.round(total) : null;
}

/** As `parseDuration`, with `never` as Infinity. */
export function parseInterval(text: string): number | null {
  return text.trim().toLowerCase() === "never" ? Number.POSITIVE_INFINITY : parseDuration(text);
}

/** A duration as it would be typed, cut to its largest `parts` units. */
export function formatDuration(ms: number, parts = 2): string {
  if (ms === Number.POSITIVE_INFINITY) return "never";
  let left = ms >= 10 * SECOND ? Math.round(ms / SECOND) * SECOND : Math.round(ms);
  const words: string[] = [];
  for (const [unit, size] of Object.entries(DURATION_UNITS)) {
    if (unit === "w" || (words.length === 0 && left < size)) continue;
    words.push(left >= size ? `${Math.floor(left / size)}${unit}` : "");
    left %= size;
  }
  return words.slice(0, parts).join("") || "0";
}

/** A duration for a sentence, rounded to one unit: "1 second", "90 minutes", "21 hours" or "3 days". */
export function durationInWords(ms: number): string {
  if (ms >= 2 * DAY) return counted(Math.round(ms / DAY), "day");
  if (ms >= 2 * HOUR) return counted(Math.round(ms / HOUR), "hour");
  if (ms >= MINUTE) return counted(Math.round(ms / MINUTE), "minute");
  return counted(Math.max(1, Math.round(ms / SECOND)), "second");
}

/** Bytes in `512`, `64KB` or `1.5GB`, where a KB is 1,024 bytes; null for anything else. */
export function parseSize(text: string): number | null {
  const match = /^(\d{1,15}(?:\.\d+)?)\s*(?:([kmgt])i?)?b?$/.exec(text.trim().toLowerCase());
  return match && Math.round(Number(match[1]) * (SIZE_UNITS[match[2] ?? ""] ?? 1));
}

export function formatSize(bytes: number): string {
  // What would round to 1024 of one unit is 1 of the next.
  const [unit, size] = Object.entries(SIZE_UNITS).find(([, least]) => bytes >= least * (1023.95 / 1024)) ?? ["", 1];
  return `${Number((bytes / size).toFixed(1))}${unit.toUpperCase()}B`;
}

/** The instant named by ISO 8601 text, or by a duration that means so long before `now`; null for anything else. */
export function parseTime(text: string, now: number): number | null {
  const agoMs = parseDuration(text);
  if (agoMs !== null) return now - agoMs;
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/i.exec(text.trim());
  const at = match ? Date.parse(match[0]) : Number.NaN;
  if (Number.isNaN(at) || !match?.[1]) return null;
  // Date.parse reads 30 February as a day in March.
  return new Date(match[1]).toISOString().startsWith(match[1]) ? at : null;
}

/** By hand: the first use of Intl costs more than the rest of a short command. */
export function withCommas(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}
