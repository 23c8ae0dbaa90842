import { UsageError } from "../model/errors.js";
import type { Settings } from "../model/settings.js";
import { parseRobots, productToken } from "../parse/robots.js";
import { parseSeedUrl } from "../parse/seeds/seed-url.js";
import { unpasted } from "../parse/typed-text.js";
import { parseTime } from "../parse/units.js";
import { normalizeUrl } from "../parse/url.js";
import type { Store } from "../store/store.js";

/** What a report is made from. */
export interface Source {
  store: Store;
  settings: Settings;
  now: number;
}

/** The rules for us in an origin's stored robots.txt; null if it has none. */
export async function storedRobots({ store, settings }: Source, originId: number) {
  const body = (await store.frontier.state(originId, "")).robots?.body;
  return body ? parseRobots(body, productToken(settings.userAgent)) : null;
}

/** Text is ISO 8601, or a duration that means so long ago. */
export type Time = string | number | Date;

export function checkTime(flag: string, time: Time | undefined, now: number): number | undefined {
  const at = typeof time === "string" ? (parseTime(time, now) ?? Number.NaN) : time?.valueOf();
  if (at === undefined || Number.isFinite(at)) return at;
  throw new UsageError(
    `${flag} takes a time such as 2025-01-31T09:00Z or a duration such as 7d, not "${String(time)}".`,
  );
}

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

export function isoOf(at: number): string {
  return new Date(at).toISOString();
}
