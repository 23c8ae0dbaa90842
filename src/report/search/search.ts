import { VERSION } from "../../config/version.js";
import { CONTENT_VERSION } from "../../parse/content/content.js";
import { phrasesOf } from "../../parse/content/search-terms.js";
import { shortHash } from "../../parse/hash.js";
import { type IndexedSection, type IndexState, SearchIndex } from "../../store/indexes/search-index.js";
import { checkFilter } from "../filter.js";
import { checkCount, checkOffset } from "../input.js";
import type { Source } from "../source.js";
import { pageOf, type Paging } from "./paging.js";
import { type Ranked, rankedGroups } from "./ranking.js";
import { bestSection, type Snippet, snippetOf } from "./snippet.js";

export interface SearchOptions {
  /** By default 20. */
  limit?: number | string | undefined;
  /** Only URLs that match one of these patterns. */
  include?: string | readonly string[] | undefined;
  /** Tools and copies too. By default as the crawl's setting has it. */
  allPages?: boolean | undefined;
  /** Called while the index catches up, with the share that is done. */
  onProgress?: ((share: number) => void) | undefined;
}

export interface SearchHit extends Snippet {
  url: string;
  title: string | null;
  /** The fragment, without `#`, that leads to the snippet's section, or to the nearest above it that has one. */
  anchor: string | null;
  /** From the page's first heading down to that of the snippet's section. */
  headings: string[];
}

export interface SearchResultsOptions extends SearchOptions {
  /** How many hits to pass over first. */
  offset?: number | undefined;
}

export interface SearchResults {
  hits: SearchHit[];
  /** How many hits paging would reach. */
  total: number;
  /** False if there were too many to count, and `total` is then the least that there are. */
  isExact: boolean;
  /** Whether there are hits after these. */
  more: boolean;
}

export async function search(source: Source, query: string, options: SearchOptions): Promise<SearchHit[]> {
  return (await find(source, query, options, { offset: 0, counts: false })).hits;
}

export async function searchResults(
  source: Source,
  query: string,
  { offset, ...options }: SearchResultsOptions,
): Promise<SearchResults> {
  return find(source, query, options, { offset: checkOffset(offset), counts: true });
}

async function find(
  source: Source,
  query: string,
  options: SearchOptions,
  { offset, counts }: Pick<Paging, "offset" | "counts">,
): Promise<SearchResults> {
  const { store, settings, now } = source;
  const limit = checkCount("--limit", options.limit) ?? 20;
  const include = [options.include ?? []].flat();
  const { matches } = checkFilter({ include }, now);
  const phrases = phrasesOf(query);
  if (phrases.length === 0) return { hits: [], total: 0, isExact: true, more: false };
  const index = new SearchIndex(store.upkeep.indexPath);
  try {
    await bringUpToDate(source, index, options.onProgress);
    if (include.length > 0) index.keepTo(matches);
    // A page's role may change while its words do not, so the index does not hold it.
    const leftOut: Paging["leftOut"] = async (ids) =>
      (options.allPages ?? settings.allPages) ? [] : store.urls.toolsAndCopies(ids);
    const groups = rankedGroups(index, query, phrases);
    const { ranked, total, isExact } = await pageOf(groups, { offset, limit, leftOut, counts });
    const hits = ranked.flatMap((page) => hitOf(index, page, phrases) ?? []);
    return { hits, total, isExact, more: total > offset + limit };
  } finally {
    index.close();
  }
}

async function bringUpToDate(
  source: Source,
  index: SearchIndex,
  onProgress: SearchOptions["onProgress"],
): Promise<void> {
  const { store, settings } = source;
  const [run] = await store.runs.list(1);
  const changeId = await store.history.lastChangeId();
  const to: IndexState = {
    changeId,
    versionId: await store.history.lastVersionId(),
    runId: run?.id ?? 0,
    runAt: run?.startedAt ?? 0,
    rules: shortHash(JSON.stringify([VERSION, CONTENT_VERSION, settings.contentSelectors])),
  };
  let from = index.state();
  // The database may be another by now, or a backup of itself.
  const isOther = from && (from.versionId > to.versionId || (await store.urls.startOfRun(from.runId)) !== from.runAt);
  // After `forget` the index is made anew too, since taking a page out of it leaves the words in the file.
  if (isOther || (from && (from.rules !== to.rules || (await store.aside.hasRemovals(from.changeId))))) {
    index.clear();
    from = null;
  }
  from ??= { ...to, versionId: 0 };
  if (from.versionId < to.versionId || from.changeId < to.changeId || index.hasStaleSites())
    await (await import("./indexing.js")).catchUp(source, index, { from, to }, onProgress);
}

function hitOf(index: SearchIndex, ranked: Ranked, phrases: readonly string[][]): SearchHit | undefined {
  const page = index.page(ranked.id);
  if (!page) return undefined;
  const { url, title, sections } = page;
  const section = sections[ranked.section ?? -1] ?? bestSection(sections, phrases);
  const at = section ? sections.indexOf(section) : 0;
  const headings = section?.headings ?? [];
  const isAbove = (other: IndexedSection): boolean => other.headings.every((name, n) => name === headings[n]);
  const anchor = sections.slice(0, at + 1).findLast((other) => other.anchor !== null && isAbove(other))?.anchor ?? null;
  // A heading that has a subheading right under it, or a term that shares its definition, has no words of its own.
  const last = sections.findIndex((other, n) => n >= at && (other.headings.length === 0 || other.text.includes("\n")));
  const texts = sections.slice(at, last < 0 ? undefined : last + 1).map(({ text }) => text);
  return { url, title, ...snippetOf(texts.join("\n"), phrases), anchor, headings };
}
