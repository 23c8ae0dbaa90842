import { roleOf } from "../../model/page.js";
import { phrasesOf, type Term, termsIn } from "../../parse/content/words.js";
import { type IndexState, SearchIndex } from "../../store/search-index.js";
import type { Store } from "../../store/store.js";
import { checkCount, type Source } from "../source.js";

export interface SearchOptions {
  /** By default 20. */
  limit?: number | string | undefined;
  /** Tools and copies too. By default as the crawl's setting has it. */
  allPages?: boolean | undefined;
  /** Called while the index catches up, with the share that is done. */
  onProgress?: ((share: number) => void) | undefined;
}

export interface SearchHit {
  url: string;
  title: string | null;
  snippet: string;
  /** Where each match starts and ends in `snippet`. */
  highlights: [start: number, end: number][];
}

const SNIPPET_CHARS = 180;
const LEAD_CHARS = 50;
/** A snippet is chosen among the first so many matches. */
const MOST_MATCHES = 60;

export async function search({ store, settings }: Source, query: string, options: SearchOptions): Promise<SearchHit[]> {
  const limit = checkCount("--limit", options.limit) ?? 20;
  const phrases = phrasesOf(query);
  if (phrases.length === 0) return [];
  const index = new SearchIndex(store.upkeep.indexPath);
  try {
    const [run] = await store.runs.list(1);
    const changeId = await store.history.lastChangeId();
    const to: IndexState = {
      changeId,
      versionId: await store.history.lastVersionId(),
      runId: run?.id ?? 0,
      runAt: run?.startedAt ?? 0,
    };
    let from = index.state();
    // The database may be another by now, or a backup of itself.
    const isOther = from && (from.versionId > to.versionId || (await store.urls.startOfRun(from.runId)) !== from.runAt);
    // The words of a page that is merely taken out stay in the file.
    if (isOther || (from && (await store.aside.hasRemovals(from.changeId)))) {
      index.clear();
      from = null;
    }
    from ??= { ...to, versionId: 0 };
    if (from.versionId < to.versionId || from.changeId < to.changeId) {
      await (await import("./indexing.js")).catchUp(store, index, { from, to }, options.onProgress);
    }
    const ranked = index.find(phrases, limit);
    const ids =
      (options.allPages ?? settings.allPages) ? ranked.slice(0, limit) : await contentAmong(store, ranked, limit);
    return index.pages(ids).map(({ url, title, text }) => ({ url, title, ...snippetOf(text, phrases) }));
  } finally {
    index.close();
  }
}

/** A page's role may change while its words do not, so the index does not hold it. */
async function contentAmong(store: Store, ids: readonly number[], limit: number): Promise<number[]> {
  const found: number[] = [];
  for (let at = 0; at < ids.length && found.length < limit; at += limit) {
    const records = await store.urls.urls(ids.slice(at, at + limit));
    found.push(...records.filter((record) => roleOf(record) === "content").map(({ id }) => id));
  }
  return found.slice(0, limit);
}

function matchesIn(text: string, phrases: readonly string[][]): (Omit<Term, "term"> & { phrase: number })[] {
  const matches: ReturnType<typeof matchesIn> = [];
  const longestWord = phrases.map((terms) => terms.reduce((a, b) => (b.length > a.length ? b : a)));
  let offset = 0;
  for (const line of text.split("\n")) {
    // Most lines can be ruled out without parting them into terms.
    const lower = /[^\t-~\u2010-\u2027]/.test(line) ? null : line.toLowerCase();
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

/** The first stretch of text that has the most of the phrases. */
function snippetOf(text: string, phrases: readonly string[][]): Pick<SearchHit, "snippet" | "highlights"> {
  const matches = matchesIn(text, phrases);
  const within = (from: number, chars: number): typeof matches =>
    matches.filter(({ start, end }) => start >= from && end <= from + chars);
  const variety = ({ start }: { start: number }): number =>
    new Set(within(start, SNIPPET_CHARS - LEAD_CHARS).map(({ phrase }) => phrase)).size;
  const anchor = matches.toSorted((a, b) => variety(b) - variety(a))[0]?.start ?? 0;
  const lead = text.slice(Math.max(0, anchor - LEAD_CHARS), anchor);
  const from = anchor <= LEAD_CHARS ? 0 : anchor - lead.replace(/^\S*\s|^[\udc00-\udfff]/, "").length;
  const isCut = from + SNIPPET_CHARS < text.length;
  const whole = text.slice(from, from + SNIPPET_CHARS).replaceAll("\n", " ");
  const body = isCut ? whole.replace(/ \S{0,20}$|[\ud800-\udbff]$/, "") : whole;
  const before = from > 0 ? "…" : "";
  return {
    snippet: before + body + (isCut ? "…" : ""),
    highlights: within(from, body.length).map(({ start, end }) => [
      start - from + before.length,
      end - from + before.length,
    ]),
  };
}
