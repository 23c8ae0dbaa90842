import { DAY, formatDuration, formatSize, parseDuration, parseSize } from "../parse/units.js";

/** Milliseconds, or text such as `"250ms"`, `"1h30m"` or `"7d"`. */
export type Duration = string | number;
/** Bytes, or text such as `"64KB"` or `"10MB"`. */
export type Size = string | number;
/** A whole number; `"none"` or `Infinity` lifts the limit. */
export type Limit = number | "none";

/** How one sort of value is read. Whatever its source, a value is kept as the text that would be typed. */
export interface Kind<Value = unknown, Input = unknown> {
  placeholder: string;
  /** What is taken in place of text. */
  native?: "number" | "boolean";
  /** Throws BadValue. */
  read(text: string): Value;
  /** A check that costs too much to repeat once a value is remembered. Throws BadValue. */
  check?(value: Value): void;
  /** The text for a number from the library, if that is not its digits. */
  spell?(number: number): string;
  /** Of two entries of a repeatable setting with the same id, the later replaces the earlier. */
  idOf?(value: Value): string;
  /** Joins entries with the same id that were given together. */
  gather?(texts: string[]): string[];
  /** Entries may be given as an object, whose names and values this joins. */
  joiner?: string;
  path?: "existing" | "any";
  /** The text of a value that is never stored or shown, made fit to show. */
  mask?: (text: string) => string;
  /** Never set: it carries the type of the library's option. */
  input?: Input;
}

/** Its message finishes a sentence that starts with the setting and its value. */
export class BadValue extends Error {}

export function refuse(why: string): never {
  throw new BadValue(why);
}

const NO_LIMIT = /^(?:none|never|unlimited)$/i;

export const toggle: Kind<boolean, boolean> = {
  placeholder: "",
  native: "boolean",
  read(text) {
    if (/^(?:true|yes|on|1)$/i.test(text)) return true;
    return /^(?:false|no|off|0)$/i.test(text) ? false : refuse("is neither true nor false");
  },
};

export function choice<const Word extends string>(...words: Word[]): Kind<Word, Word> {
  return {
    placeholder: words.join("|"),
    read: (text) => words.find((word) => word === text.toLowerCase()) ?? refuse(`is not one of ${words.join(", ")}`),
  };
}

export function count(least: number, most: number): Kind<number, number> {
  return {
    placeholder: "N",
    native: "number",
    read(text) {
      const number = /^[+-]?\d+$/.test(text) ? Number(text) : Number.NaN;
      return number >= least && number <= most ? number : refuse(`is not a whole number from ${least} to ${most}`);
    },
  };
}

export const limit: Kind<number, Limit> = {
  placeholder: "N",
  native: "number",
  read(text) {
    if (NO_LIMIT.test(text)) return Number.POSITIVE_INFINITY;
    return /^\d{1,15}$/.test(text) ? Number(text) : refuse("is not a whole number of 0 or more, or none");
  },
};

export const versions: Kind<number, Limit> = {
  ...limit,
  read: (text) => limit.read(text) || refuse("would keep nothing; the least is 1, the current version"),
};

function readDuration(text: string, orElse = ""): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) > 0) refuse(`needs a unit, as in ${text}s, ${text}ms or ${text}h`);
  return parseDuration(text) ?? refuse(`is not a duration; write one like 250ms, 30s, 1h30m or 7d${orElse}`);
}

export function spellDuration(ms: number): string {
  const short = formatDuration(ms);
  return parseDuration(short) === ms ? short : `${ms}ms`;
}

export const duration: Kind<number, Duration> = {
  placeholder: "DURATION",
  native: "number",
  read: (text) => readDuration(text),
  spell: spellDuration,
};

export const durationOrNever: Kind<number, Duration> = {
  ...duration,
  read: (text) => (NO_LIMIT.test(text) ? Number.POSITIVE_INFINITY : readDuration(text, ", or never")),
};

export const deadline: Kind<number, Duration> = {
  ...duration,
  read(text) {
    const ms = readDuration(text);
    // A longer timer would fire at once.
    return ms > 0 && ms <= 24 * DAY ? ms : refuse("is not between 1ms and 24d");
  },
};

export function size(least = 0, most = Number.POSITIVE_INFINITY): Kind<number, Size> {
  return {
    placeholder: "SIZE",
    native: "number",
    read(text) {
      const bytes = parseSize(text) ?? refuse("is not a size; write one like 512KB, 10MB or 2GB");
      if (bytes < least) refuse(`is less than ${formatSize(least)}`);
      return bytes <= most ? bytes : refuse(`is more than ${formatSize(most)}`);
    },
  };
}

export const word: Kind<string, string> = { placeholder: "WORD", read: (text) => text };

export const inputFile: Kind<string, string> = { placeholder: "FILE", path: "existing", read: (text) => text };

export const outputPath: Kind<string, string> = { placeholder: "PATH", path: "any", read: (text) => text };

export const shellCommand: Kind<string, string> = { placeholder: "COMMAND", read: (text) => text };
