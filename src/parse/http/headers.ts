import type { Headers } from "../../model/page.js";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME = "(?<hour>\\d\\d?):(?<minute>\\d\\d):(?<second>\\d\\d)";
/** IMF-fixdate and the RFC 850 form (RFC 9110, section 5.6.7), with the numeric zones that some servers send. */
const DAY_FIRST = new RegExp(
  `^(?:[a-z]+,? +)?(?<day>\\d\\d?)[ -](?<month>[a-z]{3})[ -](?<year>\\d{4}|\\d\\d) +${TIME}(?: +(?:GMT|UTC?|Z)?(?<zone>[+-]\\d{4})?)?$`,
  "i",
);
const ASCTIME = new RegExp(`^[a-z]+ +(?<month>[a-z]{3}) +(?<day>\\d\\d?) +${TIME} +(?<year>\\d{4})$`, "i");

/** The value of a header, or the last one if it is repeated. `name` is in lower case. */
export function headerValue(headers: Headers, name: string): string | undefined {
  const value = headers[name];
  return typeof value === "string" ? value : value?.at(-1);
}

/** Every value of a header, in the order sent. `name` is in lower case. */
export function headerValues(headers: Headers, name: string): readonly string[] {
  const value = headers[name];
  return typeof value === "string" ? [value] : (value ?? []);
}

/** Splits a header value at each `separator` that is outside a quoted string, and trims the parts. */
export function splitHeader(value: string, separator: "," | ";"): string[] {
  const parts: string[] = [];
  let start = 0;
  let quoted = false;
  for (let i = 0; i < value.length; i++) {
    const char = value[i];
    if (char === '"') quoted = !quoted;
    else if (char === "\\" && quoted) i++;
    else if (char === separator && !quoted) {
      parts.push(value.slice(start, i).trim());
      start = i + 1;
    }
  }
  parts.push(value.slice(start).trim());
  return parts;
}

/** How long Retry-After asks us to wait: never negative, not capped, and null if it is missing or unreadable. */
export function retryAfterMs(headers: Headers, now: number): number | null {
  const value = headerValue(headers, "retry-after")?.trim();
  if (value === undefined) return null;
  if (/^\d+(?:\.\d+)?$/.test(value)) return Math.min(Math.ceil(Number(value) * 1000), Number.MAX_SAFE_INTEGER);
  const until = parseHttpDate(value, now);
  if (until === null) return null;
  // Measured on the server's own clock, so that it does not matter if ours disagrees.
  const sentAt = parseHttpDate(headerValue(headers, "date") ?? "", now) ?? now;
  return Math.max(0, until - sentAt);
}

/** Reads the three HTTP date forms. `Date.parse` would take asctime as local time, and "-1" as a date. */
export function parseHttpDate(value: string, now: number): number | null {
  const text = value.trim();
  const parts = (DAY_FIRST.exec(text) ?? ASCTIME.exec(text))?.groups;
  if (parts === undefined) return null;
  const month = MONTHS.indexOf(parts.month?.toLowerCase() ?? "");
  const day = Number(parts.day);
  const [hour, minute, second] = [Number(parts.hour), Number(parts.minute), Number(parts.second)];
  const midnight = new Date(Date.UTC(fullYear(Number(parts.year), now), month, day));
  if (month < 0 || midnight.getUTCDate() !== day || hour > 23 || minute > 59 || second > 60) return null;
  const zone = Number(parts.zone ?? 0);
  const zoneMinutes = Math.trunc(zone / 100) * 60 + (zone % 100);
  return midnight.getTime() + ((hour * 60 + minute - zoneMinutes) * 60 + second) * 1000;
}

/** A two-digit year is the latest one that is at most 50 years ahead. */
function fullYear(year: number, now: number): number {
  if (year >= 100) return year;
  const latest = new Date(now).getUTCFullYear() + 50;
  return latest - ((latest - year) % 100);
}
