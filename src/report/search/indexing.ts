import { setImmediate } from "node:timers/promises";
import { forSearch, indexable } from "../../parse/content/words.js";
import type { IndexState, SearchIndex } from "../../store/search-index.js";
import type { Store } from "../../store/store.js";
import { PageView } from "../page-view.js";

const PAGES_PER_STEP = 2000;

/** Brings the index from `from` up to `to`, in steps that outlive a kill. */
export async function catchUp(
  store: Store,
  index: SearchIndex,
  { from, to }: { from: IndexState; to: IndexState },
  onProgress: ((share: number) => void) | undefined,
): Promise<void> {
  let state = { ...to, versionId: from.versionId, changeId: from.changeId };
  while (state.versionId < to.versionId) {
    onProgress?.((state.versionId - from.versionId) / (to.versionId - from.versionId));
    const versions = await store.history.versionsAfter(state.versionId, PAGES_PER_STEP);
    state = await reindex(store, index, versions, state, { versionId: versions.at(-1)?.id ?? to.versionId });
  }
  while (state.changeId < to.changeId) {
    const query = { afterId: state.changeId, beforeId: to.changeId + 1, limit: PAGES_PER_STEP };
    const changes = await store.history.changes({ ...query, kinds: ["gone", "moved", "back"] });
    state = await reindex(store, index, changes, state, { changeId: changes.at(-1)?.id ?? to.changeId });
  }
}

/** The state moves on with the last of the pages, so a step that is cut short is done again. */
async function reindex(
  store: Store,
  index: SearchIndex,
  rows: readonly { pageId: number }[],
  state: IndexState,
  gain: Partial<IndexState>,
): Promise<IndexState> {
  const next = { ...state, ...gain };
  let ids = [...new Set(rows.map(({ pageId }) => pageId))];
  do {
    const pages = await store.pages.pagesById(ids, true);
    const done = pages.map(({ id }) => id);
    const indexed = pages.flatMap((page) => {
      const title = page.content?.title ?? null;
      const text = page.presence === "live" ? forSearch(new PageView(page).pageContent()?.main.join("\n") ?? "") : null;
      if (text === null || (text === "" && title === null)) return [];
      const terms: [string, string] = [indexable(forSearch(title ?? "")), indexable(text)];
      return { id: page.id, url: page.url, title, text, terms };
    });
    ids = pages.length === 0 ? [] : ids.slice(ids.indexOf(done.at(-1) ?? 0) + 1);
    index.update(done, indexed, ids.length === 0 ? next : state);
    await setImmediate();
  } while (ids.length > 0);
  return next;
}
