import { UsageError } from "../model/errors.js";
import { parseTime } from "../parse/units.js";

/** Text is ISO 8601, or a duration that means so long ago. */
export type Time = string | number | Date;

export function checkTime(flag: string, time: Time | undefined, now: number): number | undefined {
  const at = typeof time === "string" ? (parseTime(time, now) ?? Number.NaN) : time?.valueOf();
  if (at === undefined || Number.isFinite(at)) return at;
  throw new UsageError(
    `${flag} takes a time such as 2025-01-31T09:00Z or a duration such as 7d, not "${String(time)}".`,
  );
}

export function isoOf(at: number): string {
  return new Date(at).toISOString();
}

export function isoOrNull(at: number | null): string | null {
  return at === null ? null : isoOf(at);
}
