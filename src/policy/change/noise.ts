import { isRandom } from "../../parse/tokens.js";
import { withoutAges } from "./ages.js";
import { MASK, withPlainDigits } from "./locales.js";
import { withoutToday } from "./today.js";

/** A part of a line that may differ from visit to visit without meaning anything. */
interface Volatile {
  pattern: RegExp;
  /** At how many visits in a row its line must have differed before it is taken for noise. */
  proof: number;
  /** What its line must hold too. */
  context?: RegExp;
}

export const MOST_PROOF = 2;

const any = (source: string): RegExp => new RegExp(source, "giu");
const word = (source: string): string => String.raw`(?<![\p{L}\p{N}])(?:${source})(?![\p{L}\p{N}])`;

/** Never part of a price or of a longer figure. */
const NUMBER = String.raw`(?<![\p{Sc}\d.,]|\p{Sc} )\d{1,12}(?:[.,'\u202f]\d{1,6}){0,4}`;
const COUNT = `${NUMBER}(?: ?[km](?![a-z]))?`;
const UNIT = String.raw`(?:s|m|h|d|w|(?:sec|second|min|minute|hr|hour|day|week|month)s?)`;
/** The forms that `Intl` does not write, or writes without spaces. */
const AGE = [
  word(
    `(?:(?:about|almost|over|less than) )?(?:(?:${NUMBER} ?|(?:an?|one|a few) )${UNIT},? ){1,3}ago|just now|moments ago`,
  ),
  String.raw`\d{1,3} ?(?:秒|分钟?|分鐘|小时|小時|時間|天|日|[周週]間?|[个個かヶ]月|초|분|시간|일|주|개월) ?(?:前|전)`,
].join("|");
const VIEWS =
  "(?:page ?)?views?|visit(?:or)?s?|hits|reads|aufrufe|besucher|vues|visites|visitas|visualizzazioni|просмотр\\p{L}{0,2}";
const VIEWERS = "(?:(?:people|users?|members?|guests?|others) )?(?:are |is )?(?:online|viewing|watching)";
const TALLIES = "likes?|shares?|downloads?|followers?|subscribers?|plays|stars|upvotes?|counter|count";
const counter = (nouns: string): string =>
  `${COUNT} (?:${nouns})(?![\\p{L}])(?! (?:per|a|for|included)\\b)|(?<=${word(nouns)}(?: number| no\\.| count| today| so far)?:? ?#?)${COUNT}`;

const NAME_OF_DAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\\.?,? )?";
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const DATE = String.raw`${NAME_OF_DAY}(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d?(?:st|nd|rd|th)? ${MONTH},? \d{4}|${MONTH} \d\d?(?:st|nd|rd|th)?,? \d{4})`;
const clock = (seconds: string): string =>
  String.raw`(?<![\d:])(?:${DATE}(?:T|,? (?:at )?))?\d\d?:\d\d${seconds}(?:\.\d{1,9})?(?: ?[ap]m)?(?![\d:])`;
const MADE =
  /generated|rendered|served|cached|page load|loaded in|(?:server|current|local|system)[ _]?time|time (?:is )?now|as of|queries|execution time|lastBuildDate/i;
/** A run of any alphabet that has spaces between words, or of base64. `isRandom` tells it from a long word. */
const TOKEN = /(?:(?![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af])[\p{L}\p{N}+/_-]){8,}={0,2}/gu;
const NAMES_TOKEN = /\b(?:request|trace|ray|session|correlation)[ _-]?id\b/i;
const COPYRIGHT = /©|\(c\)|copyright|all rights reserved/i;
const YEARS = String.raw`(?<![\p{Sc}\d.,])(?:19|20)\d\d(?: ?[-–—] ?(?:19|20)?\d\d)?(?![.,]?\d)`;
const MINUTES = "(?:ms|secs?|seconds?|mins?|minutes?|minuten|minutos|minuti|sekunden)";
/** A line of JSON or XML that has only a key with one of these names, and a figure. */
const keyed = (names: string, figure = String.raw`\d{1,15}(?:\.\d{1,20})?`): RegExp =>
  any(String.raw`(?<=^ {0,32}["<](?:${names})(?:": "?|>))${figure}(?=[",<]|$)`);
/** Seconds or milliseconds since 1970. */
const EPOCH = String.raw`[12]\d{9}(?:\d{3}|\.\d{1,9})?`;
const DURATION_KEYS =
  "(?:took|elapsed|uptime|(?:elapsed|execution|generation|processing|query)_?time)(?:_?(?:ms|s|seconds))?";

/** The more telling come first, since what one has masked is lost to the others. */
const VOLATILE: readonly Volatile[] = [
  { pattern: any(AGE), proof: 0 },
  { pattern: any(`${counter(VIEWS)}|${COUNT} ${VIEWERS}|(?<=(?:viewed|visited|seen|read) )${COUNT} times?`), proof: 0 },
  { pattern: any(clock(String.raw`(?::\d\d)?`)), proof: 0, context: MADE },
  { pattern: any(word(`${NUMBER} ?(?:ms|s|secs?|seconds?|milliseconds?|queries)`)), proof: 0, context: MADE },
  { pattern: any(YEARS), proof: 0, context: COPYRIGHT },
  // A reading time, or a time that is measured so finely that nobody has typed it.
  { pattern: any(word(`${NUMBER}[ -]?${MINUTES} (?:read|to read|lesezeit|de lecture|de lectura)`)), proof: 0 },
  { pattern: any(word(String.raw`\d{1,3}[.,]\d{1,3} ${MINUTES}`)), proof: 0, context: /^.{1,48}$/ },
  { pattern: keyed(`(?:page_?)?views|view_?count|visits|${DURATION_KEYS}`), proof: 0 },
  { pattern: keyed("now|generated(?:_?at)?|(?:server|current)_?time(?:stamp)?", EPOCH), proof: 0 },
  { pattern: keyed(String.raw`\w{0,20}(?:time|timestamp|_at)|ts`, EPOCH), proof: 1 },
  { pattern: any(clock(String.raw`:\d\d`)), proof: 1 },
  { pattern: any(clock("")), proof: 2 },
  { pattern: any(DATE), proof: 2, context: /updated|today|generated|as of|date:/i },
  { pattern: any(counter(TALLIES)), proof: 2 },
  { pattern: keyed("(?:like|share|download|follower|subscriber|star|upvote)s?(?:_?count)?"), proof: 2 },
];
const ANY_DATE = any(DATE);
/** No clock or counter needs more, and the patterns are spared a line of megabytes. */
const LONGEST_LINE = 4000;

/** A line that was read at `at`, less the parts that so much proof shows to be noise. */
export function masked(line: string, proof: number, at: number): string {
  if (line.length > LONGEST_LINE) return line;
  const rest = byPatterns(withPlainDigits(line), proof);
  return withoutAges(proof > 0 || MADE.test(line) ? withoutToday(rest, at) : rest);
}

/** Whether two lines, read at those times, differ only in such parts. The words of other languages are loaded last. */
export function areAlikeBut(proof: number, [was, is]: [string, string], [wasAt, isAt]: [number, number]): boolean {
  if (Math.max(was.length, is.length) > LONGEST_LINE) return false;
  return byPatterns(was, proof) === byPatterns(is, proof) || masked(was, proof, wasAt) === masked(is, proof, isAt);
}

function byPatterns(line: string, proof: number): string {
  let rest = line;
  if (proof >= MOST_PROOF || NAMES_TOKEN.test(line)) rest = rest.replace(TOKEN, (run) => (isRandom(run) ? MASK : run));
  if (!/\d|ago|now/i.test(rest)) return rest;
  for (const { pattern, proof: needed, context } of VOLATILE) {
    if (needed <= proof && (context?.test(line) ?? true)) rest = rest.replace(pattern, MASK);
  }
  return rest;
}

export function withoutDates(line: string): string {
  return line.length > LONGEST_LINE ? line : line.replace(ANY_DATE, MASK);
}
