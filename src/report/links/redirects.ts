import { LIMITS } from "../../model/limits.js";
import { dropParameters } from "../../parse/url.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";

const ROWS_PER_READ = 1000;

/** A crawl's redirects, by the ids of their URLs. */
export interface Redirects {
  /** Null if the target is not known. */
  next: Map<number, number | null>;
  /** Where each chain ends. One that loops, or leads to a URL that is not known, is left out. */
  ends: Map<number, number>;
  /** Those that are seeds. */
  seeds: number[];
}

/** A target is known without `dropParams`, unless its site insists on them. */
export async function redirectsOf(store: Store, dropParams: readonly string[]): Promise<Redirects> {
  const { next, ends, seeds }: Redirects = { next: new Map(), ends: new Map(), seeds: [] };
  for await (const records of batchesOf((afterId) => store.urls.list("redirect", afterId, ROWS_PER_READ))) {
    const urls = records.map(({ redirectTo }) => redirectTo ?? "");
    const exact = await store.urls.graph.idsOf(urls);
    const plain =
      dropParams.length > 0 ? await store.urls.graph.idsOf(urls.map((url) => dropParameters(url, dropParams))) : [];
    records.forEach(({ id, isSeed, redirectTo }, index) => {
      if (redirectTo !== null) next.set(id, exact[index] ?? plain[index] ?? null);
      if (isSeed) seeds.push(id);
    });
  }
  for (const id of next.keys()) {
    let end: number | null = id;
    for (let hops = 0; end !== null && next.has(end) && hops < LIMITS.redirectHops; hops++) end = next.get(end) ?? null;
    if (end !== null && !next.has(end)) ends.set(id, end);
  }
  return { next, ends, seeds };
}
