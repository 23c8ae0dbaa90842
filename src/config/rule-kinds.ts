import type { Ruled } from "../model/settings.js";
import { parseSeedUrl } from "../parse/seeds/seed-url.js";
import { count, type Duration, durationOrNever, type Kind, refuse, spellDuration } from "./kinds.js";

const HOST_ADVICE = "write example.com or *.example.com";
const FILE_ENDING = /\.(?:s?html?|php|aspx?|jsp|pdf|xml|json|txt|csv|css|js|png|jpe?g|gif|svg|docx?|xlsx?|gz)$/i;
const RANK = count(-1_000_000, 1_000_000);

/** A host as normalised URLs spell it, or null if it is none. */
function hostOf(text: string): string | null {
  if (/[\s@/\\?#]/.test(text) || FILE_ENDING.test(text)) return null;
  const parsed = parseSeedUrl(`http://${text}/`);
  return "url" in parsed ? new URL(parsed.url).hostname.replace(/\.$/, "") : null;
}

/** Takes a site's pasted address too. */
export function readHostRule(text: string): string {
  const [, star = "", host = "", rest = ""] = /^(?:https?:\/\/)?(\*\.)?([^/?#]*)\/?(.*)$/is.exec(text) ?? [];
  if (rest) refuse(`names a page, but this is set per host; ${HOST_ADVICE}`);
  const name = hostOf(host) ?? refuse(`does not name a host; ${HOST_ADVICE}`);
  if (/:\d+$/.test(host)) refuse(`has a port, but a host rule holds on every port; write ${star}${name}`);
  return star + name;
}

function readPattern(text: string): string {
  if (/^\^|(?:^|\/)\.[*+]|\\|\(.*\|.*\)/.test(text)) {
    refuse("looks like a regular expression; a pattern has only * for anything and a final $ for the end");
  }
  if (/[“”]|’,\s*‘/.test(text)) refuse("holds a curly quote; use straight ones");
  if (/[,| ](?:\/|\*\.|https?:\/\/)/.test(text)) refuse("looks like several patterns; give each on its own");
  if (text.includes("#")) refuse("can never match, since URLs are compared without their #fragment");
  if (/^[/*]|^https?(?:\*|:\/{0,2}$)/i.test(text)) return text;
  const [, scheme, authority = ""] = /^(https?:\/\/)?([^/?$]*)/i.exec(text) ?? [];
  const isHost = authority.includes("*") ? /^[^\s@]+$/.test(authority) : hostOf(authority) !== null;
  if (isHost && (scheme || /\.|:\d/.test(authority))) return text;
  if (text.includes("://")) refuse("can never match an http or https URL");
  return refuse("can never match, since a pattern is matched from the start; begin it with /, * or https://");
}

export const pattern: Kind<string, string> = { placeholder: "PATTERN", read: readPattern, idOf: (text) => text };

/** At the last `=`, since a pattern may hold one. */
function splitRule(text: string): [rule: string, value: string] {
  const at = text.lastIndexOf("=");
  return [text.slice(0, Math.max(at, 0)).trim(), text.slice(at + 1).trim()];
}

export const hostPriority: Kind<Ruled<number>, string | Readonly<Record<string, number>>> = {
  placeholder: "HOSTRULE=N",
  joiner: "=",
  idOf: ({ rule }) => rule,
  read(text) {
    const [rule, value] = splitRule(text);
    if (!rule) refuse("needs a host and a number, as in example.com=5");
    return { rule: readHostRule(rule), value: RANK.read(value) };
  },
};

/** The rule of the interval for all other pages is "". */
export const ruledInterval: Kind<Ruled<number>, Duration | Readonly<Record<string, Duration>>> = {
  native: "number",
  spell: spellDuration,
  placeholder: "[RULE=]DURATION",
  joiner: "=",
  idOf: ({ rule }) => rule,
  read(text) {
    const [rule, interval] = splitRule(text);
    const value = durationOrNever.read(interval);
    if (/^(?:\*|default|)$/i.test(rule)) return { rule: "", value };
    if (rule.includes("/")) return { rule: readPattern(rule), value };
    if (FILE_ENDING.test(rule.replace(/\$$/, ""))) refuse("names files, so needs a / as in /*.pdf$=7d");
    return { rule: readHostRule(rule), value };
  },
};
