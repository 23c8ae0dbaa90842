import type { Ruled } from "../model/settings.js";
import { parseSeedUrl } from "../parse/seeds/seed-url.js";
import { count, type Duration, durationOrNever, type Kind, spellDuration } from "./kinds.js";
import { not, type Problem, parsed, problemIn } from "./schema.js";
import * as z from "./zod.js";

const HOST_ADVICE = "write example.com or *.example.com";
const FILE_ENDING = /\.(?:s?html?|php|aspx?|jsp|pdf|xml|json|txt|csv|css|js|png|jpe?g|gif|svg|docx?|xlsx?|gz)$/i;

/** A host as normalised URLs spell it, or null if it is none. */
function hostOf(text: string): string | null {
  if (/[\s@/\\?#]/.test(text) || FILE_ENDING.test(text)) return null;
  const seed = parseSeedUrl(`http://${text}/`);
  return "url" in seed ? new URL(seed.url).hostname.replace(/\.$/, "") : null;
}

/** Takes a site's pasted address too. */
function readHostRule(text: string): string | Problem {
  const [, star = "", host = "", rest = ""] = /^(?:https?:\/\/)?(\*\.)?([^/?#]*)\/?(.*)$/is.exec(text) ?? [];
  if (rest) return { problem: `names a page, but this is set per host; ${HOST_ADVICE}` };
  const name = hostOf(host);
  if (name === null) return { problem: `does not name a host; ${HOST_ADVICE}` };
  if (/:\d+$/.test(host)) return { problem: `has a port, but a host rule holds on every port; write ${star}${name}` };
  return star + name;
}

export const hostRule = parsed(readHostRule);

function startsLikeUrl(text: string): boolean {
  if (/^[/*]|^https?(?:\*|:\/{0,2}$)/i.test(text)) return true;
  const [, scheme, authority = ""] = /^(https?:\/\/)?([^/?$]*)/i.exec(text) ?? [];
  const isHost = authority.includes("*") ? /^[^\s@]+$/.test(authority) : hostOf(authority) !== null;
  return isHost && (scheme !== undefined || /\.|:\d/.test(authority));
}

const REGEXP_SYNTAX = /^\^|(?:^|\/)\.[*+]|\\|\(.*\|.*\)/;
const PATTERN_CHECKS = [
  not(REGEXP_SYNTAX, "looks like a regular expression; a pattern has only * for anything and a final $ for the end"),
  not(/[“”]|’,\s*‘/, "holds a curly quote; use straight ones"),
  not(/[,| ](?:\/|\*\.|https?:\/\/)/, "looks like several patterns; give each on its own"),
  not(/#(?!!?[/*])/, "can never match, since URLs are compared without their #fragment, unless that is a #/route"),
  z.refine<string>((text) => !text.includes("://") || startsLikeUrl(text), "can never match an http or https URL"),
  z.refine<string>(
    startsLikeUrl,
    "can never match, since a pattern is matched from the start; begin it with /, * or https://",
  ),
];

export const pattern: Kind<string, string> = {
  placeholder: "PATTERN",
  schema: z.string().check(...PATTERN_CHECKS),
  idOf: (text) => text,
};

export const parameterName: Kind<string, string> = {
  placeholder: "NAME",
  schema: z
    .string()
    .check(z.regex(/^[^\s?&=#]+$/, "is not the name of one query parameter; for ?sort=asc, write sort")),
  idOf: (text) => text,
};

/** At the last `=`, since a pattern may hold one. */
const ruleAndValue = parsed((text) => {
  const at = text.lastIndexOf("=");
  return { rule: text.slice(0, Math.max(at, 0)).trim(), value: text.slice(at + 1).trim() };
});

export const hostPriority: Kind<Ruled<number>, string | Readonly<Record<string, number>>> = {
  placeholder: "HOSTRULE=N",
  joiner: "=",
  idOf: ({ rule }) => rule,
  schema: z.pipe(
    ruleAndValue.check(z.refine(({ rule }) => rule !== "", "needs a host and a number, as in example.com=5")),
    z.object({ rule: hostRule, value: count(-1_000_000, 1_000_000).schema }),
  ),
};

/** The rule of the interval for all other pages is "". */
const intervalRule = parsed((rule) => {
  if (/^(?:\*|default|)$/i.test(rule)) return "";
  if (rule.includes("/")) return problemIn(pattern.schema, rule) ?? rule;
  if (FILE_ENDING.test(rule.replace(/\$$/, ""))) return { problem: "names files, so needs a / as in /*.pdf$=7d" };
  return readHostRule(rule);
});

export const ruledInterval: Kind<Ruled<number>, Duration | Readonly<Record<string, Duration>>> = {
  native: "number",
  spell: spellDuration,
  placeholder: "[RULE=]DURATION",
  joiner: "=",
  idOf: ({ rule }) => rule,
  schema: z.pipe(ruleAndValue, z.object({ value: durationOrNever.schema, rule: intervalRule })),
};
