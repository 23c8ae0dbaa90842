import { parseInterval } from "../units.js";
import { routeIn } from "../url.js";
import { parseSeedUrl, quote, unwrap } from "./seed-url.js";

interface Seed {
  url: string;
  priority: number | null;
  /** Infinity for `never`. */
  everyMs: number | null;
  name?: string;
  /** Why the value of an option was passed over. */
  warning?: string;
}
export type SeedOrProblem = Seed | { problem: string };

const QUOTED_START = /^(?:"[^"]*"|'.*'|[“„‘«<][^“”‘’«»<>]*[“”’»>])(?=\s|$)/;

export function isOption(text: string): boolean {
  return /^(?:priority|every)\s*=/i.test(text);
}

export function withoutComment(text: string): string {
  const at = text.search(/(?:^|\s)#/);
  return at < 0 ? text : text.slice(0, at);
}

/**
 * Reads a seed that was typed. An option that cannot be read is a problem here, where in a seed file it is only a
 * warning.
 */
export function parseSeedText(text: string, isCell = false): SeedOrProblem {
  const seed = readSeed(text, isCell);
  return "url" in seed && seed.warning ? { problem: seed.warning } : seed;
}

/** Reads `URL priority=N every=DURATION # comment`. In a cell or in quotes, a URL may hold spaces. */
export function readSeed(text: string, isCell = false): SeedOrProblem {
  const content = withoutComment(text).trim();
  const quoted = QUOTED_START.exec(content);
  if (quoted?.[0].length === content.length && !isCell) return readSeed(unwrap(content), true);
  const at = quoted?.[0].length ?? content.search(isCell ? /\s(?:priority|every)\s*=/i : /\s/);
  const written = at < 0 ? content : content.slice(0, at);
  const parsed = parseSeedUrl(written);
  if ("problem" in parsed) {
    // If the whole text is no URL either, the message quotes all of it and not just its first word.
    const ofAll = at < 0 || content.includes("=") ? parsed : parseSeedUrl(content);
    return "problem" in ofAll ? ofAll : parsed;
  }
  const seed = { url: parsed.url + routeIn(unwrap(written.trim())), priority: null, everyMs: null };
  return at < 0 ? seed : withOptions(seed, content.slice(at));
}

/** Applies the `priority=N` and `every=DURATION` that `text` consists of. */
export function withOptions(seed: SeedOrProblem, text: string): SeedOrProblem {
  return text
    .trim()
    .split(/\s(?=\w+\s*=)/)
    .reduce(withOption, seed);
}

export function withOption(seed: SeedOrProblem, option: string): SeedOrProblem {
  if ("problem" in seed) return seed;
  if (!isOption(option)) {
    const advice = "only priority=N, every=DURATION or a # comment may follow it, and a space in it is %20";
    return { problem: `${quote(option)} follows the URL; ${advice}` };
  }
  const value = unwrap(option.slice(option.indexOf("=") + 1).trim());
  // A keyboard for Japanese or Chinese gives full-width digits and letters.
  const plain = value.replace(/[！-～]/g, (character) => character.normalize("NFKC"));
  const unread = (rule: string): Seed => {
    const warnings = [seed.warning, `${rule}, not ${quote(value)}`];
    return { ...seed, warning: warnings.filter(Boolean).join("; ") };
  };
  if (/^p/i.test(option)) {
    const digits = /^([+-]?\d{1,9})(?:[.,]00?)?$/.exec(plain.replace(/^[−–]/, "-"))?.[1];
    return digits === undefined
      ? unread("priority must be a whole number")
      : { ...seed, priority: Number(digits) || 0 };
  }
  const everyMs = plain.length <= 100 ? parseInterval(plain) : null;
  return everyMs === null ? unread("every must be a duration such as 12h or 7d, or never") : { ...seed, everyMs };
}
