import { forSearch } from "../../parse/content/words.js";
import type { IndexedName, Match, SearchIndex } from "../../store/indexes/search-index.js";
import { WEIGHTS } from "./names.js";

/** Ranking costs time for each match, so of a word that is on most pages only so many are ranked. */
const MOST_RANKED = 1000;
/** What a page gains by having the words of a query side by side, and by having them as a heading. */
const GAIN = { together: 2, heading: 2 };

export interface Ranked {
  id: number;
  /** The section that bears the query as its name, if one does. */
  section: number | undefined;
}

/**
 * The pages that define the query, then the others that have all of its phrases, best first. There are at least `limit`
 * of them if so many match.
 */
export function rank(index: SearchIndex, query: string, phrases: readonly string[][], limit: number): Ranked[] {
  const most = Math.max(MOST_RANKED, limit);
  const inTitles = index.matches("titles", phrases, most);
  const hits = inTitles.length < most ? index.matches("words", phrases, most) : [];
  const areAll = inTitles.length < most && hits.length < most;
  if (areAll && phrases.length > 1) {
    const together = new Set(index.matches("words", [phrases.flat()], most).map(({ id }) => id));
    for (const hit of hits) if (together.has(hit.id)) hit.rank *= GAIN.together;
  }
  const typed = nameIn(query);
  const named = new Map<number, { section: number; claim: number }>();
  for (const name of index.names(phrases.flat(), most)) {
    const claim = claimOf(name, typed);
    if (claim > (named.get(name.id)?.claim ?? -1)) named.set(name.id, { section: name.section, claim });
  }
  for (const hit of hits) if (named.has(hit.id)) hit.rank *= GAIN.heading;
  const byWords = new Set([...(areAll ? [] : best(inTitles)), ...best(hits)]);
  const claimFor = (id: number): number => named.get(id)?.claim ?? 0;
  // The sort is stable, so of two with one claim the better match comes first.
  return [...new Set([...byWords, ...[...named.keys()].filter((id) => claimFor(id) > 0)])]
    .sort((a, b) => claimFor(b) - claimFor(a))
    .map((id) => ({ id, section: named.get(id)?.section }));
}

function best(matches: Match[]): number[] {
  return matches.sort((a, b) => a.rank - b.rank).map(({ id }) => id);
}

/** Without its quotes, or the brackets that mark a function. */
function nameIn(query: string): string {
  return forSearch(query).replace(/["“”]/g, "").replace(/\s+/g, " ").trim().replace(/\(\)$/, "");
}

/** Above 0 if a name puts its page before all that merely have the words. */
function claimOf({ name, weight }: IndexedName, typed: string): number {
  const likeness = name === typed ? 2 : name.toLowerCase() === typed.toLowerCase() ? 1 : 0;
  // Any page may have a subheading "Prices" or a method `close`, but `read_text` and `assertEqual` mean one thing.
  const isCode = /[\p{L}\d][_.:][\p{L}_:]|^_|\p{Ll}\p{Lu}/u.test(name);
  if (weight < WEIGHTS.term && !isCode) return 0;
  return 10 * likeness + weight;
}
