import { hashText } from "../../parse/hash.js";
import { slices } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import { pause } from "../pause.js";

export interface TitleRow {
  url: string;
  problem: "missing" | "shared";
  title: string | null;
  /** How many content pages of its site have that title, or have none. */
  pages: number;
}

interface Group {
  originId: number;
  title: string;
  ids: number[];
}

const PAGES_PER_READ = 1000;
/** Stands for the hash of a missing title. */
const NONE = Number.POSITIVE_INFINITY;

/** Site by site: the pages that have no title, and then those that share one, with the largest group first. */
export async function* titleRows(store: Store, signal?: AbortSignal): AsyncGenerator<TitleRow> {
  const groups = new Map<string, Group>();
  for (const ids of slices(await suspects(store, signal), PAGES_PER_READ)) {
    for (const { id, originId, title } of await store.stats.contentPages(ids)) {
      const key = `${originId} ${title ?? ""}`;
      if (!groups.get(key)?.ids.push(id)) groups.set(key, { originId, title: title ?? "", ids: [id] });
    }
    await pause(signal);
  }
  const poor = [...groups.values()].filter(({ title, ids }) => title === "" || ids.length > 1).sort(inOrder);
  const sizes = new Map(poor.flatMap(({ ids }) => ids.map((id) => [id, ids.length])));
  for (const ids of slices([...sizes.keys()], PAGES_PER_READ)) {
    for (const { id, url, title } of await store.stats.contentPages(ids))
      yield { url, problem: title ? "shared" : "missing", title: title || null, pages: sizes.get(id) ?? 1 };
  }
}

/**
 * The pages that have no title, or whose title has the same hash as another. Comparing hashes keeps titles out of
 * memory.
 */
async function suspects(store: Store, signal: AbortSignal | undefined): Promise<number[]> {
  const [ids, hashes]: [number[], number[]] = [[], []];
  for await (const pages of store.stats.titles()) {
    signal?.throwIfAborted();
    for (const { id, originId, title } of pages) {
      ids.push(id);
      hashes.push(title ? hashText(title, originId) : NONE);
    }
  }
  const sorted = Float64Array.from(hashes).sort();
  const shared = new Set([NONE]);
  for (let n = 1; n < sorted.length; n++) if (sorted[n] === sorted[n - 1]) shared.add(sorted[n] ?? NONE);
  return ids.filter((_, n) => shared.has(hashes[n] ?? NONE));
}

function inOrder(a: Group, b: Group): number {
  const byPresence = Number(a.title !== "") - Number(b.title !== "");
  return a.originId - b.originId || byPresence || b.ids.length - a.ids.length || (a.title < b.title ? -1 : 1);
}
