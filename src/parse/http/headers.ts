import type { Headers } from "../../model/page.js";
import { parseDate } from "../dates.js";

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
  const until = parseDate(value);
  if (until === null) return null;
  // Measured on the server's own clock, so that it does not matter if ours disagrees.
  const sentAt = parseDate(headerValue(headers, "date") ?? "") ?? now;
  return Math.max(0, until - sentAt);
}

/** Whether a request header, by its lower-case name, could be a credential. Any that we do not know could. */
export function mayHoldSecret(name: string): boolean {
  return !/^(?:accept(?:-.*)?|user-agent|from|referer|origin|dnt|cache-control|pragma|sec-.*|x-requested-with)$/.test(
    name,
  );
}
