import { forSearch } from "../../parse/content/search-terms.js";
import type { IndexedName, Match, SearchIndex } from "../../store/indexes/search-index.js";
import { WEIGHTS } from "./names.js";

/** Ranking costs time for each match, so for a common word only this many matches compete for the first places. */
const MOST_RANKED = 1000;
/** The other matches follow so many at a time. */
const GROUP_SIZE = 5000;
/** What a page gains by having the words of a query side by side, and by having them as a heading. */
const GAIN = { together: 2, heading: 2 };

export interface Ranked {
  id: number;
  /** The section that bears the query as its name, if one does. */
  section: number | undefined;
}

/** Pages that are ranked among themselves. */
export interface Group {
  ids: number[];
  inOrder: () => Ranked[];
  isLast: boolean;
}

/** Every page that matches, once. The order does not depend on how many are taken, so it can be paged through. */
export function* rankedGroups(index: SearchIndex, query: string, phrases: readonly string[][]): Generator<Group> {
  const { ranked, areAll } = rankFirst(index, query, phrases);
  const first = new Set(ranked.map(({ id }) => id));
  const isNew = (id: number): boolean => !first.has(id);
  yield { ids: [...first], inOrder: () => ranked, isLast: areAll };
  for (let [lastId, isLast] = [0, areAll]; !isLast; ) {
    const afterId = lastId;
    const ids = index.matchingIds(phrases, GROUP_SIZE, afterId);
    [lastId, isLast] = [ids.at(-1) ?? afterId, ids.length < GROUP_SIZE];
    const inOrder = (): Ranked[] =>
      best(index.matches("words", phrases, ids.length, afterId))
        .filter(isNew)
        .map((id) => ({ id, section: undefined }));
    yield { ids: ids.filter(isNew), inOrder, isLast };
  }
}

/** The pages that define the query, then others that have all of its phrases, best first. */
function rankFirst(
  index: SearchIndex,
  query: string,
  phrases: readonly string[][],
): { ranked: Ranked[]; areAll: boolean } {
  const inTitles = index.matches("titles", phrases, MOST_RANKED);
  const hits = inTitles.length < MOST_RANKED ? index.matches("words", phrases, MOST_RANKED) : [];
  const areAll = inTitles.length < MOST_RANKED && hits.length < MOST_RANKED;
  if (areAll && phrases.length > 1) {
    const together = new Set(index.matches("words", [phrases.flat()], MOST_RANKED).map(({ id }) => id));
    for (const hit of hits) if (together.has(hit.id)) hit.rank *= GAIN.together;
  }
  const typed = nameIn(query);
  const named = new Map<number, { section: number; claim: number }>();
  for (const name of index.names(phrases.flat(), MOST_RANKED)) {
    const claim = claimOf(name, typed);
    if (claim > (named.get(name.id)?.claim ?? -1)) named.set(name.id, { section: name.section, claim });
  }
  for (const hit of hits) if (named.has(hit.id)) hit.rank *= GAIN.heading;
  const byWords = new Set([...(areAll ? [] : best(inTitles)), ...best(hits)]);
  const claimFor = (id: number): number => named.get(id)?.claim ?? 0;
  // The sort is stable, so of two with one claim the better match comes first.
  const ranked = [...new Set([...byWords, ...[...named.keys()].filter((id) => claimFor(id) > 0)])]
    .sort((a, b) => claimFor(b) - claimFor(a))
    .map((id) => ({ id, section: named.get(id)?.section }));
  return { ranked, areAll };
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
