import { slices } from "../../store/paging.js";
import type { Store } from "../../store/store.js";

export interface TitleRow {
  url: string;
  problem: "missing" | "shared";
  title: string | null;
  /** How many content pages of its site have that title, or have none. */
  pages: number;
}

const PAGES_PER_READ = 1000;

/** Site by site: the pages that have no title, and then those that share one, with the largest group first. */
export async function* titleRows(store: Store): AsyncGenerator<TitleRow> {
  for (const found of slices(await store.stats.poorTitles(), PAGES_PER_READ)) {
    const counts = new Map(found.map(({ id, pages }) => [id, pages]));
    for (const { id, url, title } of await store.stats.contentPages([...counts.keys()]))
      yield { url, problem: title ? "shared" : "missing", title: title || null, pages: counts.get(id) ?? 1 };
  }
}
