// "3 days ago", "vor einer Woche" and "yesterday", in the languages that `Intl` has them in.
import { LOCALES, MASK } from "./locales.js";

const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
/** Between them these have every plural form. */
const COUNTS = [1, 2, 3, 5, 11, 21];
const MOST_WORDS = 7;
/** A longer line is prose, in which "last week" or "two years ago" is a word like any other. */
const STAMP_CHARS = 80;
const WORD = /\d+|[\p{L}\p{M}]+/gu;
const ONE = /^(?:an?|one|few|ein\p{L}{0,2}|un[aeo]?|uma?|een|en|ett)$/u;
const ROUGHLY =
  /^(?:about|almost|over|less|more|than|etwa|über|fast|mehr|als|environ|plus|presque|de|d|más|casi|cerca|mais|circa|oltre|più|di|meer|dan|ongeveer)$/;
/** "Closed today" is a status, and "Updated today" an age. */
export const STAMPED =
  /updat|post(?:ed|é|ado)|publi(?:sh|é|cad)|pubblicat|modifi|\bedit|aktualis|geändert|veröffentl|à jour|actuali|atuali|aggiorn|bijgewerkt|uppdat|opdat|oppdat|обновл|оновл|更新|업데이트/iu;

const OF_PAGE = /\bpage (?:was |has been )?(?:generated|rendered|served|cached|loaded|viewed|visited)/i;
const CLAUSE_EDGE = /(?<=[.!?])(?: |$)|: | [·|•—–-] /;
const CLAUSE = { chars: 120, words: 4 };

/** Whether a part of a line is among the words of a sentence, as in "Orders placed over 30 days ago are final." */
export function isInSentence(line: string, start: number, end: number): boolean {
  const before = line.slice(Math.max(0, start - CLAUSE.chars), start).split(CLAUSE_EDGE);
  const [after = ""] = line.slice(end, end + CLAUSE.chars).split(CLAUSE_EDGE, 1);
  const clause = `${before.at(-1)} ${after}`;
  if (!/[.!]$/.test(after) && after.length < CLAUSE.chars) return false;
  return (clause.match(/\p{L}+/gu)?.length ?? 0) >= CLAUSE.words && !STAMPED.test(clause) && !OF_PAGE.test(clause);
}

let phrases: Map<string, "count" | "past" | "present"> | undefined;
/** The words of those phrases. */
const vocabulary = new Set<string>();

interface Word {
  key: string;
  start: number;
  end: number;
}

function wordsIn(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => {
    const lower = word.toLowerCase();
    return { key: /^\d/.test(lower) || ONE.test(lower) ? "#" : lower, start: index, end: index + word.length };
  });
}

function keyOf(words: readonly Word[]): string {
  const keys = words.flatMap(({ key }) => (ROUGHLY.test(key) ? [] : key));
  return keys.join(" ").replace("# #", "#");
}

function knownPhrases(): NonNullable<typeof phrases> {
  if (phrases) return phrases;
  phrases = new Map();
  for (const locale of LOCALES) {
    for (const style of ["long", "short"] as const) {
      const format = new Intl.RelativeTimeFormat(`${locale}-u-nu-latn`, { style, numeric: "auto" });
      const counted = new Intl.RelativeTimeFormat(`${locale}-u-nu-latn`, { style });
      for (const unit of UNITS) {
        phrases.set(keyOf(wordsIn(format.format(0, unit))), "present");
        for (const count of [1, 2]) phrases.set(keyOf(wordsIn(format.format(-count, unit))), "past");
        // A short form may be no more than "-3 d".
        for (const text of COUNTS.map((count) => counted.format(-count, unit)))
          if (!/^[-−]/.test(text)) phrases.set(keyOf(wordsIn(text)), unit === "year" ? "past" : "count");
      }
    }
  }
  for (const phrase of phrases.keys()) for (const word of phrase.split(" ")) vocabulary.add(word);
  return phrases;
}

function mayBeOfAge(word: Word | undefined): boolean {
  return word !== undefined && (vocabulary.has(word.key) || ROUGHLY.test(word.key));
}

/** A line with its ages masked: those that stand by themselves, or else those `inSentences` too. */
export function withoutAges(line: string, inSentences: boolean): string {
  const isStamp = line.length <= STAMP_CHARS;
  if (!isStamp && !/\d/.test(line)) return line;
  const known = knownPhrases();
  const counts = (words: readonly Word[]): boolean => {
    const kind = known.get(keyOf(words));
    return kind === "count" || (isStamp && (kind === "past" || (kind === "present" && STAMPED.test(line))));
  };
  const words = wordsIn(line);
  let [masked, done] = ["", 0];
  for (let from = 0; from < words.length; from++) {
    let last = from;
    while (last < from + MOST_WORDS && mayBeOfAge(words[last])) last++;
    for (let to = last; to > from; to--) {
      const phrase = words.slice(from, to);
      if (ROUGHLY.test(phrase.at(-1)?.key ?? "") || !counts(phrase)) continue;
      const [start = done, end = done] = [phrase[0]?.start, phrase.at(-1)?.end];
      if (!inSentences && isInSentence(line, start, end)) break;
      masked += line.slice(done, start) + MASK;
      [done, from] = [end, to - 1];
      break;
    }
  }
  return masked + line.slice(done);
}
