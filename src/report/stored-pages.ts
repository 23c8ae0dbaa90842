// Reads stored pages a few at a time, so that only a few bodies are held at once.
import type { StoredPage, VersionKey } from "../store/pages.js";
import { batchesOf } from "../store/paging.js";
import type { Store } from "../store/store.js";
import { checkFilter, type PageFilter } from "./filter.js";
import { asThen } from "./page-view.js";
import type { Source } from "./source.js";

const PAGES_PER_READ = 500;

/** In the order in which their URLs were found. */
export async function* storedPages(
  { store, now }: Source,
  filter: PageFilter,
  bodies: boolean,
): AsyncGenerator<StoredPage> {
  const { changedSince, matches } = checkFilter(filter, now);
  const query = { limit: PAGES_PER_READ, changedSince, bodies: bodies && !filter.history };
  for await (const all of batchesOf((afterId) => store.pages.pages({ ...query, afterId }))) {
    const pages = all.filter(({ url }) => matches(url));
    yield* filter.history ? keptVersions(store, pages, changedSince ?? 0, bodies) : pages;
  }
}

/** Each of these pages as it was at each version from `since` on. */
async function* keptVersions(store: Store, pages: readonly StoredPage[], since: number, bodies: boolean) {
  const keys: VersionKey[] = [];
  for (const { id: pageId, content } of pages) {
    const versions = content && content.number > 1 ? await store.history.versionsOf(pageId) : content ? [content] : [];
    for (const { number, at } of versions) if (at >= since) keys.push({ pageId, number });
  }
  for await (const page of pagesAt(store, keys, bodies)) if (page.content) yield asThen(page);
}

/** One page for each key, a few at a time. */
export async function* pagesAt(
  store: Store,
  keys: readonly VersionKey[],
  bodies: boolean,
): AsyncGenerator<StoredPage, void> {
  for (let done = 0; done < keys.length; ) {
    const pages = await store.history.pagesAt(keys.slice(done, done + PAGES_PER_READ), bodies);
    if (pages.length === 0) return;
    done += pages.length;
    yield* pages;
  }
}

/** Those of these pages that have been crawled, with their bodies, a few at a time. */
export async function* pagesById(store: Store, ids: readonly number[]): AsyncGenerator<StoredPage[]> {
  for (let done = 0; done < ids.length; ) {
    const asked = ids.slice(done, done + PAGES_PER_READ);
    const pages = await store.pages.pagesById(asked, true);
    const last = pages.at(-1);
    done += last ? asked.indexOf(last.id) + 1 : asked.length;
    if (last) yield pages;
  }
}
