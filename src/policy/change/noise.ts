import { namesThing } from "../../parse/content/addresses.js";
import { isRandom } from "../../parse/tokens.js";
import { isInSentence, withoutAges } from "./ages.js";
import { MASK, withPlainDigits } from "./locales.js";
import { withoutToday } from "./today.js";

/** A part of a line that may differ from visit to visit without meaning anything. */
interface Volatile {
  pattern: RegExp;
  /** At how many visits in a row its line must have differed before it is taken for noise. */
  proof: number;
  /** What its line must hold too. */
  context?: RegExp;
  /**
   * An author may have written it on purpose. So within a sentence it is noise only once its line has differed before.
   */
  mayBeMeant?: true;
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
  "(?:page ?)?views?|visit(?:or)?s?|hits|reads|aufrufe|besucher|vues|visites|visitas|visualizzazioni|visualizações|weergaven|mal (?:gelesen|aufgerufen)|просмотр\\p{L}{0,2}";
const VIEWERS = "(?:(?:people|users?|members?|guests?|others) )?(?:are |is )?(?:online|viewing|watching)";
const TALLIES = "likes?|shares?|downloads?|followers?|subscribers?|plays|stars|upvotes?|counter";
/**
 * A count of visits or the like. The allowance of a pricing plan is left out: it is a round number, or follows a word
 * such as "up to".
 */
const TALLY = String.raw`(?=\d)(?<!\b(?:up to|max\.?|maximum|than|first|includes?) )${COUNT}(?![.,]?\d)(?!(?<=[.,]000) (?:page ?views|visit))`;
const counter = (nouns: string): string =>
  `${TALLY} (?:${nouns})(?![\\p{L}])(?! ?/| (?:per|a|at a|each|for|included|monthly)\\b)|(?=\\d)(?<=${word(nouns)}(?: number| no\\.| count| today| so far)?:? ?#?)${TALLY}`;

const NAME_OF_DAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\\.?,? )?";
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?";
const DATE = String.raw`${NAME_OF_DAY}(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d?(?:st|nd|rd|th)? ${MONTH},? \d{4}|${MONTH} \d\d?(?:st|nd|rd|th)?,? \d{4})`;
const clock = (seconds: string): string =>
  String.raw`(?<![\d:])(?:${DATE}(?:T|,? (?:at )?))?\d\d?:\d\d${seconds}(?:\.\d{1,9})?(?: ?[ap]m)?(?![\d:])`;
const TELLS_TIME =
  /\bgenerated|(?:server|current|system)[ _]?time|local time(?::| is)|time (?:is )?now|\bas of \d\d?:|lastBuildDate|\bpage (?:was )?(?:rendered|served|cached|loaded)/i;
/** For a time with seconds, weaker words will do. Without seconds they would match "Breakfast is served at 8:00". */
const MADE = new RegExp(String.raw`${TELLS_TIME.source}|\b(?:rendered|served|cached|as of)\b`, "i");
const TIMED =
  /\b(?:generated|rendered|served)\b|page load|loaded in|execution time|queries\b.{0,20}\d[.,]\d+ ?m?s|\d[.,]\d+ ?m?s.{0,30}queries/i;
/** A run of any alphabet that has spaces between words, or of base64. `isRandom` tells it from a long word. */
const TOKEN = /(?:(?![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af])[\p{L}\p{N}+/_-]){8,}={0,2}/gu;
const NAMES_TOKEN = /\b(?:request|trace|ray|session|correlation)[ _-]?id\b/i;
/** A bare "(c)" opens a clause of a contract. */
const COPYRIGHT = String.raw`(?:©|all rights reserved|(?:\(c\)|copyright) (?=\d{4}))`;
const OPENS_COPYRIGHT = /^(?:Copyright|COPYRIGHT|\([cC]\) (?:\p{Lu}\S* ){1,4}\d{4})/u;
const YEARS = String.raw`(?<![\p{Sc}\d.,])(?:19|20)\d\d(?: ?[-–—] ?(?:19|20)?\d\d)?(?![.,]?\d)`;
const MINUTES = "(?:mins?|minutes?|minuten|minutos|minuti)";
const SECONDS = "(?:ms|s|secs?|seconds?|milliseconds?|sekunden)";
const SHORT = /^.{1,48}$/;
/** A line of JSON or XML that has only a key with one of these names, and a figure. */
const keyed = (names: string, figure = String.raw`\d{1,15}(?:\.\d{1,20})?`): RegExp =>
  any(String.raw`(?<=^ {0,32}["<](?:${names})(?:": "?|>))${figure}(?=[",<]|$)`);
/** Seconds or milliseconds since 1970. */
const EPOCH = String.raw`[12]\d{9}(?:\d{3}|\.\d{1,9})?`;
const DURATION_KEYS =
  "(?:took|elapsed|uptime|(?:elapsed|execution|generation|processing|query)_?time)(?:_?(?:ms|s|seconds))?";

/** The more telling come first, since what one has masked is lost to the others. */
const VOLATILE: readonly Volatile[] = [
  { pattern: any(AGE), proof: 0, mayBeMeant: true },
  { pattern: any(`${TALLY} ${VIEWERS}`), proof: 0 },
  { pattern: any(`${counter(VIEWS)}|(?<=(?:viewed|visited|seen|read) )${COUNT} times?`), proof: 0, mayBeMeant: true },
  { pattern: any(clock(String.raw`:\d\d`)), proof: 0, context: MADE, mayBeMeant: true },
  { pattern: any(clock("")), proof: 0, context: TELLS_TIME, mayBeMeant: true },
  { pattern: any(word(`${NUMBER} ?(?:${SECONDS}|queries)`)), proof: 0, context: TIMED, mayBeMeant: true },
  { pattern: any(`${YEARS}(?:(?<=${COPYRIGHT}.{0,70})|(?=.{0,60}${COPYRIGHT}))`), proof: 0 },
  { pattern: any(YEARS), proof: 0, context: OPENS_COPYRIGHT, mayBeMeant: true },
  // A reading time, or a time that is measured so finely that nobody has typed it. Seconds may be a product's.
  { pattern: any(word(`${NUMBER}[ -]?${MINUTES} (?:read|to read|lesezeit|de lecture|de lectura)`)), proof: 0 },
  { pattern: any(word(String.raw`\d{1,3}[.,]\d{1,3} ${MINUTES}`)), proof: 0, context: SHORT, mayBeMeant: true },
  { pattern: any(word(String.raw`\d{1,3}[.,]\d{1,3} ${SECONDS}`)), proof: 1, context: SHORT },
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
/** As `linkIdentity` gives it. */
const LINK = /^\/\/\S+$/;
const PARAMETER = /(?<=[?&])([^&=]{1,40})=[^&]*/g;
/** No clock or counter needs more, and the patterns are spared a line of megabytes. */
const LONGEST_LINE = 4000;

/**
 * A line that was read at `at`, with its noise masked. `proof` is at how many visits in a row it has differed: the
 * higher it is, the more kinds of part count as noise.
 */
export function masked(line: string, proof: number, at: number): string {
  if (line.length > LONGEST_LINE) return line;
  const rest = byPatterns(withPlainDigits(line), proof);
  return withoutAges(proof > 0 || MADE.test(line) ? withoutToday(rest, at) : rest, proof > 0);
}

/** Whether two lines, read at those times, differ only in such parts. The words of other languages are loaded last. */
export function areAlikeBut(proof: number, [was, is]: [string, string], [wasAt, isAt]: [number, number]): boolean {
  if (Math.max(was.length, is.length) > LONGEST_LINE) return false;
  return byPatterns(was, proof) === byPatterns(is, proof) || masked(was, proof, wasAt) === masked(is, proof, isAt);
}

function byPatterns(line: string, proof: number): string {
  let rest = line;
  if (proof >= MOST_PROOF && LINK.test(line))
    rest = rest.replace(PARAMETER, (whole, name: string) => (namesThing(name) ? whole : `${name}=${MASK}`));
  if (proof >= MOST_PROOF || NAMES_TOKEN.test(line)) rest = rest.replace(TOKEN, withoutToken);
  if (!/\d|ago|now/i.test(rest)) return rest;
  for (const { pattern, proof: needed, context, mayBeMeant } of VOLATILE) {
    if (needed > proof || context?.test(line) === false) continue;
    const isMeant = (start: number, end: number): boolean =>
      proof === 0 && mayBeMeant === true && isInSentence(rest, start, end);
    rest = rest.replace(pattern, (part, start: number) => (isMeant(start, start + part.length) ? part : MASK));
  }
  return rest;
}

/** A run with words in it, such as "download/v12/app-x86_64", is judged piece by piece. */
function withoutToken(run: string): string {
  const pieces = run.split(/([/_-])/);
  const hasWords = pieces.filter((piece) => /^\p{L}\p{Ll}{2,}$/u.test(piece) && /[^a-f]/i.test(piece)).length >= 2;
  return (hasWords ? pieces : [run]).map((piece) => (piece.length >= 8 && isRandom(piece) ? MASK : piece)).join("");
}

export function withoutDates(line: string): string {
  return line.length > LONGEST_LINE ? line : line.replace(ANY_DATE, MASK);
}
