import { type Crawler, type Inlink, type SearchResults, UsageError } from "../../index.js";
import type { Jobs } from "../jobs.js";
import { count, first, NO_ROWS, PAGE_ROWS, type Query, type Rows } from "./query.js";

const MOST_LINKS = 200;
const MOST_TEXT = 200_000;
const NO_HITS: SearchResults = { hits: [], total: 0, isExact: true, more: false };

export function pageReads(crawler: Crawler, jobs: Jobs) {
  return {
    async urls({ stage, part, status, reason, cause, role, under, folder, after }: Query) {
      const filter = { stage, part, status, reason, cause, role, under, folder };
      return first(PAGE_ROWS, await crawler.urls({ ...filter, after: count(after), limit: PAGE_ROWS + 1 }));
    },

    sections: (query: Query) =>
      jobs.get(["sections", query], () => crawler.sections(query.prefix, { offset: count(query.offset) }), null),

    search: (query: Query) =>
      jobs.get<SearchResults & { indexed: number }>(
        ["search", query],
        async (show, signal) => {
          const onProgress = (indexed: number): void => {
            signal.throwIfAborted();
            show({ ...NO_HITS, indexed });
          };
          const options = { limit: PAGE_ROWS, offset: count(query.offset), onProgress };
          return { ...(await crawler.searchResults(query.words ?? "", options)), indexed: 1 };
        },
        { ...NO_HITS, indexed: 0 },
      ),

    /** Null for text that is no URL. */
    why: async ({ url = "" }: Query) => ({ why: await crawler.why(url).catch(nullIfRefused) }),

    async page({ url = "", at }: Query) {
      const why = await crawler.why(url);
      const shown = crawler.show(url, { at, columns: ["links"] });
      const page = await (at ? shown : shown.catch(nullIfRefused));
      const isCut = (page?.text?.length ?? 0) > MOST_TEXT;
      return {
        why,
        page: page && {
          ...page,
          text: page.text?.slice(0, MOST_TEXT) ?? null,
          isCut,
          links: await first(MOST_LINKS, page.links ?? []),
        },
      };
    },

    inlinks: (query: Query) =>
      jobs.get<Rows<Inlink>>(
        ["inlinks", query],
        (show, signal) => first(MOST_LINKS, crawler.inlinks(query.url ?? "", { signal }), show),
        NO_ROWS,
      ),

    /** Only the pages that link to it directly. */
    linksTo: (query: Query) =>
      jobs.get<Rows<string>>(
        ["linksTo", query],
        (show, signal) => first(MOST_LINKS, crawler.linksTo(query.url ?? "", { signal }), show),
        NO_ROWS,
      ),
  };
}

function nullIfRefused(error: unknown): null {
  if (error instanceof UsageError) return null;
  throw error;
}
