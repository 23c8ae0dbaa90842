import { shortHash } from "../../parse/hash.js";
import { splitUrl } from "../../parse/url.js";
import { batchesOf, slices } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import type { Source } from "../source.js";
import { withInlinkIndex } from "./indexing.js";
import { linkersOf } from "./linkers.js";
import { pause } from "../pause.js";
import { Redirects } from "./redirects.js";

export interface OrphanRow {
  url: string;
  title: string | null;
  /** The sitemap or feed that led to it, or else the page, which is an orphan too or no longer has the link. */
  foundOn: string | null;
  /** The pages that link to it, to none of which a seed leads either. */
  linkedFrom: string[];
  /** False while pages are queued, since one of them may link to it. */
  certain: boolean;
}

/** Where each redirect leads, by the ids of the URLs. */
type Next = ReadonlyMap<number, number | null>;

const PAGES_PER_READ = 2000;
const ORPHANS_PER_PASS = 20_000;

/** The content pages to which no chain of links and redirects leads from a seed. */
export async function* orphanRows(source: Source, signal?: AbortSignal): AsyncGenerator<OrphanRow> {
  const { store } = source;
  const certain = (await store.pages.queued()) === 0;
  const redirects = await Redirects.of(source, signal);
  const ids = await unreachedPages(store, await redirects.next(), signal);
  const isEntered = enteredOrigins(store, new Set(ids), signal);
  for (const some of slices(ids, ORPHANS_PER_PASS)) {
    await pause(signal);
    const pages = await store.stats.contentPages(some);
    if (pages.length === 0) continue;
    const linkers = await linkersOf(store, await redirects.waysTo(pages), signal);
    for (const { id, originId, url, title, foundOn } of pages) {
      const linkedFrom = (linkers.get(id) ?? []).filter((linker) => linker !== url);
      // Where links lead to no page of a site, as when a sitemap is the only seed, all its pages would be one group.
      if (linkedFrom.length === 0 || (await isEntered(originId))) yield { url, title, foundOn, linkedFrom, certain };
    }
  }
}

/** Tells whether an origin has a live page that is not among `unreached`. */
function enteredOrigins(
  store: Store,
  unreached: ReadonlySet<number>,
  signal: AbortSignal | undefined,
): (originId: number) => Promise<boolean> {
  const known = new Map<number, boolean>();
  return async (originId) => {
    if (!known.has(originId)) {
      known.set(originId, false);
      for await (const pages of batchesOf((afterId) => store.stats.livePages({ originId, afterId, limit: 500 }))) {
        signal?.throwIfAborted();
        if (pages.every(({ id }) => unreached.has(id))) continue;
        known.set(originId, true);
        break;
      }
    }
    return known.get(originId) === true;
  };
}

/** A visitor comes in by a seed, or by the home page of a site whose seed is a sitemap or feed. */
async function rootsOf(store: Store): Promise<number[]> {
  const roots = await store.urls.graph.roots();
  const homes = roots.filter(({ role }) => role === "listing").map(({ url }) => `${splitUrl(url).origin}/`);
  return [...roots.map(({ id }) => id), ...(await store.urls.graph.idsOf(homes)).filter((id) => id !== null)];
}

/** It takes a walk over all links, so the index keeps the answer until something that it rests on changes. */
async function unreachedPages(store: Store, next: Next, signal: AbortSignal | undefined): Promise<number[]> {
  const roots = await rootsOf(store);
  // A page starts and ceases to be live only with a change.
  const facts = [await store.urls.graph.position(), await store.history.lastChangeId(), roots, [...next]];
  const condition = shortHash(JSON.stringify(facts));
  let walked: number[] | undefined;
  return withInlinkIndex(store, async (index) => {
    const noted = index.unreached(condition);
    if (noted) return noted;
    walked ??= await walk(store, roots, next, signal);
    index.noteUnreached(condition, walked);
    return walked;
  });
}

async function walk(
  store: Store,
  roots: readonly number[],
  next: Next,
  signal: AbortSignal | undefined,
): Promise<number[]> {
  // First, so that no page that a running crawl stores meanwhile is taken for an orphan.
  const live: number[] = [];
  for await (const pages of batchesOf((afterId) => store.stats.livePages({ afterId, limit: 20_000 }))) {
    signal?.throwIfAborted();
    for (const { id } of pages) live.push(id);
  }
  const reached = new IdSet();
  const waiting: number[] = [];
  const reach = (first: number): void => {
    for (let id: number | null | undefined = first; id && reached.add(id); id = next.get(id)) waiting.push(id);
  };
  for (const id of roots) reach(id);
  for (; waiting.length > 0; await pause(signal)) {
    const ids = waiting.splice(-PAGES_PER_READ).sort((a, b) => a - b);
    for (const { targets } of await store.urls.graph.liveOf(ids)) for (const id of targets) reach(id);
  }
  return live.filter((id) => !reached.has(id));
}

/** A byte for each URL of the crawl, where a `Set` would take dozens and holds no more than 16 million. */
class IdSet {
  #bytes = new Uint8Array();

  has(id: number): boolean {
    return this.#bytes[id] === 1;
  }

  /** Gives false if it was there. */
  add(id: number): boolean {
    if (this.has(id)) return false;
    if (id >= this.#bytes.length) {
      const bytes = new Uint8Array(id * 2);
      bytes.set(this.#bytes);
      this.#bytes = bytes;
    }
    this.#bytes[id] = 1;
    return true;
  }
}
