// Checks what a caller has given to a report. Each function gives the value that was meant, or throws a UsageError.
import { UsageError } from "../model/errors.js";
import { parseSeedUrl } from "../parse/seeds/seed-url.js";
import { unpasted } from "../parse/typed-text.js";
import { normalizeUrl } from "../parse/url.js";

export function checkCount(flag: string, count: number | string | undefined): number | undefined {
  if (count === undefined) return undefined;
  if (/^[1-9]\d{0,14}$/.test(String(count))) return Number(count);
  throw new UsageError(`${flag} takes a whole number of 1 or more, not "${count}".`);
}

export function checkOffset(offset = 0): number {
  if (Number.isSafeInteger(offset) && offset >= 0) return offset;
  throw new UsageError(`offset takes a whole number of 0 or more, not "${offset}".`);
}

export function checkOneOf<Name>(plural: string, names: readonly Name[], typed: string | undefined): Name | undefined {
  const name = names.find((each) => each === typed);
  if (name !== undefined || typed === undefined) return name;
  throw new UsageError(`the ${plural} are ${names.join(", ")}, not "${typed}".`);
}

/** A URL as it is typed, in the form in which it is stored. */
export function checkUrl(typed: string): string {
  const text = unpasted(typed);
  const parsed = /^https?:\/\//i.test(text) ? { url: normalizeUrl(text) } : parseSeedUrl(text);
  if ("url" in parsed && parsed.url !== null) return parsed.url;
  throw new UsageError(`"${typed}" is not an http or https URL.`);
}
