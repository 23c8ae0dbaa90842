import { type Term, termsIn } from "../../parse/content/search-terms.js";
import type { IndexedSection } from "../../store/indexes/search-index.js";

export interface Snippet {
  snippet: string;
  /** Where each match starts and ends in `snippet`. */
  highlights: [start: number, end: number][];
}

type Phrases = readonly string[][];

const SNIPPET_CHARS = 180;
const LEAD_CHARS = 50;
/** A snippet is chosen among the first so many matches. */
const MOST_MATCHES = 60;
/** Text without these is folded by `toLowerCase` alone. */
const NOT_PLAIN = /[^\t-~\u2010-\u2027]/;

/** The first section with all the phrases close together, or else the first with the most of them. */
export function bestSection(sections: readonly IndexedSection[], phrases: Phrases): IndexedSection | undefined {
  const words = longestWords(phrases);
  let [best, most] = [sections[0], 0];
  for (const section of sections) {
    const lower = NOT_PLAIN.test(section.text) ? null : section.text.toLowerCase();
    const mayHave = words.filter((word) => lower?.includes(word) ?? true).length;
    if (mayHave <= most && mayHave < phrases.length) continue;
    const matches = matchesIn(section.text, phrases);
    if (matches.some(({ start }) => varietyAt(matches, start) === phrases.length)) return section;
    const has = new Set(matches.map(({ phrase }) => phrase)).size;
    if (has > most) [best, most] = [section, has];
  }
  return best;
}

/** The first stretch of text that has the most of the phrases. */
export function snippetOf(text: string, phrases: Phrases): Snippet {
  const matches = matchesIn(text, phrases);
  const variety = ({ start }: Match): number => varietyAt(matches, start);
  const anchor = matches.toSorted((a, b) => variety(b) - variety(a))[0]?.start ?? 0;
  const lead = text.slice(Math.max(0, anchor - LEAD_CHARS), anchor);
  const from = anchor <= LEAD_CHARS ? 0 : anchor - lead.replace(/^\S*\s|^[\udc00-\udfff]/, "").length;
  const isCut = from + SNIPPET_CHARS < text.length;
  const whole = text.slice(from, from + SNIPPET_CHARS).replaceAll("\n", " ");
  const body = isCut ? whole.replace(/ \S{0,20}$|[\ud800-\udbff]$/, "") : whole;
  const before = from > 0 ? "…" : "";
  return {
    snippet: before + body + (isCut ? "…" : ""),
    highlights: within(matches, from, body.length).map(({ start, end }) => [
      start - from + before.length,
      end - from + before.length,
    ]),
  };
}

interface Match extends Omit<Term, "term"> {
  phrase: number;
}

function within(matches: readonly Match[], from: number, chars: number): Match[] {
  return matches.filter(({ start, end }) => start >= from && end <= from + chars);
}

/** How many of the phrases a snippet from there would show. */
function varietyAt(matches: readonly Match[], start: number): number {
  return new Set(within(matches, start, SNIPPET_CHARS - LEAD_CHARS).map(({ phrase }) => phrase)).size;
}

function longestWords(phrases: Phrases): string[] {
  return phrases.map((terms) => terms.reduce((a, b) => (b.length > a.length ? b : a)));
}

function matchesIn(text: string, phrases: Phrases): Match[] {
  const matches: Match[] = [];
  const longestWord = longestWords(phrases);
  let offset = 0;
  for (const line of text.split("\n")) {
    // Most lines can be ruled out without parting them into terms.
    const lower = NOT_PLAIN.test(line) ? null : line.toLowerCase();
    const terms = lower !== null && !longestWord.some((word) => lower.includes(word)) ? [] : [...termsIn(line)];
    terms.forEach(({ start }, at) => {
      const phrase = phrases.findIndex((wanted) => wanted.every((term, n) => terms[at + n]?.term === term));
      const end = terms[at + (phrases[phrase]?.length ?? 0) - 1]?.end ?? 0;
      if (phrase >= 0 && offset + start >= (matches.at(-1)?.end ?? 0))
        matches.push({ phrase, start: offset + start, end: offset + end });
    });
    offset += line.length + 1;
    const last = matches.filter(({ start }) => start > (matches.at(-1)?.end ?? 0) - SNIPPET_CHARS + LEAD_CHARS);
    if (matches.length >= MOST_MATCHES || new Set(last.map(({ phrase }) => phrase)).size === phrases.length) break;
  }
  return matches.slice(0, MOST_MATCHES);
}
