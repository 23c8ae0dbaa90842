import { HOUR, MINUTE } from "./units.js";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const RFC_822_ZONES = { z: 0, ut: 0, gmt: 0, est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 };
const OTHER_ZONES = { utc: 0, bst: 1, cet: 1, cest: 2, eet: 2, eest: 3, msk: 3, jst: 9, kst: 9, aest: 10, aedt: 11 };
/** In hours east of Greenwich. */
const ZONES = new Map(Object.entries({ ...RFC_822_ZONES, ...OTHER_ZONES }));

const W3C_DAY = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[t ]|$|(?=[z+-]))|$)|$)(.*)/;
const RFC_822_DAY = /^(?:[a-z]+,? ?)?(\d\d?)[ -]([a-z]{3})[a-z]*,?[ -](\d{4}|\d\d)(?: |$)(.*)/;
const ASCTIME = /^[a-z]+ ([a-z]{3}) (\d\d?) ([\d:]+) (\d{4})$/;
const TIME =
  /^(?:([01]?\d|2[0-4]):([0-5]\d)(?::((?:[0-5]\d|60)(?:\.\d+)?))?)? ?([a-z]*)(?:([+-])([01]?\d):?([0-5]\d)?)?$/;

/**
 * The instant in a W3C (sitemaps, Atom), RFC 822 (RSS, HTTP) or asctime (HTTP) date; null for anything else.
 * No zone means UTC, where `Date.parse` would take local time. That also takes "-1" and "page 1" for dates.
 */
export function parseDate(written: string): number | null {
  const text = written
    .trim()
    .slice(0, 100)
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/ \(.*\)$/, "")
    .replace(ASCTIME, "$2 $1 $4 $3");
  const w3c = W3C_DAY.exec(text);
  if (w3c) return instant(Number(w3c[1]), Number(w3c[2] ?? 1) - 1, Number(w3c[3] ?? 1), w3c[4] ?? "");
  const [, day, month = "", year, time = ""] = RFC_822_DAY.exec(text) ?? [];
  const century = year?.length === 4 ? 0 : Number(year) < 50 ? 2000 : 1900;
  return instant(century + Number(year), MONTHS.indexOf(month), Number(day), time);
}

function instant(year: number, month: number, day: number, time: string): number | null {
  const midnight = new Date(Date.UTC(year, month, day));
  // Years before 1970 are placeholders, such as 0001-01-01. Date.UTC reads 30 February as a day in March.
  if (!(year >= 1970) || midnight.getUTCMonth() !== month) return null;
  const match = TIME.exec(time);
  const zoneHours = ZONES.get(match?.[4] || "z");
  if (!match || zoneHours === undefined) return null;
  const [, hours = 0, minutes = 0, seconds = 0, , sign, offsetHours = 0, offsetMinutes = 0] = match;
  const offsetMs = (sign === "-" ? -1 : 1) * clockMs(offsetHours, offsetMinutes) + zoneHours * HOUR;
  return midnight.getTime() + clockMs(hours, minutes) + Math.round(Number(seconds) * 1000) - offsetMs;
}

function clockMs(hours: string | number, minutes: string | number): number {
  return Number(hours) * HOUR + Number(minutes) * MINUTE;
}
