import { DAY, formatDuration, formatSize, parseDuration, parseSize } from "../parse/units.js";
import { type Problem, parsed, type Schema } from "./schema.js";
import * as z from "./zod.js";

/** Milliseconds, or text such as `"250ms"`, `"1h30m"` or `"7d"`. */
export type Duration = string | number;
/** Bytes, or text such as `"64KB"` or `"10MB"`. */
export type Size = string | number;
/** A whole number; `"none"` or `Infinity` lifts the limit. */
export type Limit = number | "none";

/** One sort of value. Whatever its source, a value is made the text that would be typed, and is kept as that. */
export interface Kind<Value = unknown, Input = unknown> {
  placeholder: string;
  schema: Schema<Value>;
  /** What is taken in place of text. */
  native?: "number" | "boolean";
  /** A further check of a new value, which costs too much to repeat once the value is remembered. */
  problemOf?(value: Value): string | null;
  /** The text for a number from the library, if that is not its digits. */
  spell?(number: number): string;
  /** Of two entries of a repeatable setting with the same id, the later replaces the earlier. */
  idOf?(value: Value): string;
  /** Joins entries with the same id that were given together. */
  gather?(texts: string[]): string[];
  /** The same, for the entries of one array in the config file. */
  gatherInFile?(texts: string[]): string[];
  /** The URL pattern that an entry starts with, by which `config unset` can name it. */
  patternOf?(value: Value): string | null;
  /** Entries may be given as an object, whose names and values this joins. */
  joiner?: string;
  path?: "existing" | "any";
  /** The text of a value that is never stored or shown, made fit to show. */
  mask?: (text: string) => string;
  /** Never set: it carries the type of the library's option. */
  input?: Input;
}

const NO_LIMIT = /^(?:none|never|unlimited)$/i;

const SWITCH_WORDS = { truthy: ["true", "yes", "on", "1"], falsy: ["false", "no", "off", "0"] };

export const toggle: Kind<boolean, boolean> = {
  placeholder: "",
  native: "boolean",
  schema: z.stringbool({ ...SWITCH_WORDS, error: "is neither true nor false" }) as Schema<boolean>,
};

export function choice<const Word extends string>(...words: Word[]): Kind<Word, Word> {
  const lowerCase = parsed((text) => text.toLowerCase());
  return {
    placeholder: words.join("|"),
    schema: z.pipe(lowerCase, z.enum(words, `is not one of ${words.join(", ")}`)),
  };
}

export function count(least: number, most: number): Kind<number, number> {
  const problem = `is not a whole number from ${least} to ${most}`;
  const whole = parsed((text) => (/^[+-]?\d+$/.test(text) ? Number(text) : { problem }));
  return { placeholder: "N", native: "number", schema: whole.check(z.gte(least, problem), z.lte(most, problem)) };
}

export const limit: Kind<number, Limit> = {
  placeholder: "N",
  native: "number",
  schema: parsed((text) => {
    if (NO_LIMIT.test(text)) return Number.POSITIVE_INFINITY;
    return /^\d{1,15}$/.test(text) ? Number(text) : { problem: "is not a whole number of 0 or more, or none" };
  }),
};

export const versions: Kind<number, Limit> = {
  ...limit,
  schema: limit.schema.check(z.gte(1, "would keep nothing; the least is 1, the current version")),
};

function readDuration(text: string, orElse = ""): number | Problem {
  const isBare = /^\d+(?:\.\d+)?$/.test(text) && Number(text) > 0;
  if (isBare) return { problem: `needs a unit, as in ${text}s, ${text}ms or ${text}h` };
  return parseDuration(text) ?? { problem: `is not a duration; write one like 250ms, 30s, 1h30m or 7d${orElse}` };
}

export function spellDuration(ms: number): string {
  const short = formatDuration(ms);
  return parseDuration(short) === ms ? short : `${ms}ms`;
}

export const duration: Kind<number, Duration> = {
  placeholder: "DURATION",
  native: "number",
  schema: parsed(readDuration),
  spell: spellDuration,
};

export const durationOrNever: Kind<number, Duration> = {
  ...duration,
  schema: parsed((text) => (NO_LIMIT.test(text) ? Number.POSITIVE_INFINITY : readDuration(text, ", or never"))),
};

/** A longer timer would fire at once. */
export const deadline: Kind<number, Duration> = {
  ...duration,
  schema: duration.schema.check(z.refine((ms) => ms > 0 && ms <= 24 * DAY, "is not between 1ms and 24d")),
};

export function size(least = 0, most = Number.POSITIVE_INFINITY): Kind<number, Size> {
  const bytes = parsed((text) => parseSize(text) ?? { problem: "is not a size; write one like 512KB, 10MB or 2GB" });
  const schema = bytes.check(
    z.gte(least, { error: () => `is less than ${formatSize(least)}` }),
    z.lte(most, { error: () => `is more than ${formatSize(most)}` }),
  );
  return { placeholder: "SIZE", native: "number", schema };
}

export const word: Kind<string, string> = { placeholder: "WORD", schema: z.string() };
export const searchWord: Kind<string, string> = { ...word, idOf: (text) => text };
export const inputFile: Kind<string, string> = { ...word, placeholder: "FILE", path: "existing" };
export const outputPath: Kind<string, string> = { ...word, placeholder: "PATH", path: "any" };
export const shellCommand: Kind<string, string> = { ...word, placeholder: "COMMAND" };
