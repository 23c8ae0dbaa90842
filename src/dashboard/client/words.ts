import type { Cause, Role, SkipReason } from "../../index.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../parse/units.js";

export { counted, withCommas as figure } from "../../parse/units.js";

const UNITS = Object.entries({ d: DAY, h: HOUR, min: MINUTE, s: SECOND });

/** In its largest unit, with a decimal where that says something. */
export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(ms < 10 * size && size > 1 ? 1 : 0))} ${unit}`;
}

export function moment(at: string | number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** An origin or a URL, for a heading. */
export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, "");
}

/** With a capital, unless it starts with the name of a file or with a URL. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?![\w-]*[.:/]\S)/, (letter) => letter.toUpperCase());
}

/** A site's text, without the characters that would turn the order of what follows round. */
export function plain(text: string): string {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "");
}

export const CAUSES: Record<Cause, string> = {
  blocked: "Bot wall",
  "sign-in": "Sign-in needed",
  placeholder: "Placeholder page",
  http: "HTTP error",
  network: "Network",
  limit: "Over a limit",
  selector: "Required element missing",
};

export const ROLES: Record<Role, string> = { content: "Content", copy: "Copies", tool: "Tools" };

export const SKIP_REASONS: Record<SkipReason, string> = {
  robots: "Forbidden by robots.txt",
  "out-of-scope": "Out of scope",
  excluded: "Excluded",
  "too-deep": "Too deep",
  trap: "Cut off as a trap",
  action: "Would alter something",
  tool: "A site's tool",
  nofollow: "Only nofollow links",
  refused: "Refused by the program",
  "too-long": "Too long",
  "private-address": "Private address",
};
