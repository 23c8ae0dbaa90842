import type { InlinkIndex } from "../../store/indexes/inlink-index.js";
import { slices } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import type { LivePage, UrlRecord } from "../../store/urls.js";
import { catchUp, withInlinkIndex } from "./indexing.js";
import { pause } from "../pause.js";
import type { Way } from "./redirects.js";

const PAGES_PER_READ = 1000;
const SEGMENTS_PER_READ = 10;

/** The live pages and style sheets that link to or embed any of `targets`, each with just those, in the order found. */
export async function* pagesLinkingTo(
  store: Store,
  targets: ReadonlySet<number>,
  signal?: AbortSignal,
): AsyncGenerator<LivePage> {
  const { graph } = store.urls;
  const ids = await withInlinkIndex(store, async (index) => {
    for (;;) {
      const candidates = await candidatesIn(index, await catchUp(graph, index, signal), targets, signal);
      if (candidates) return candidates;
    }
  });
  for (const some of slices(ids, PAGES_PER_READ)) {
    for (const page of await graph.liveOf(some)) {
      const linked = page.targets.filter((target) => targets.has(target));
      if (linked.length > 0) yield { ...page, targets: linked };
    }
    await pause(signal);
  }
}

/** The pages that have or had a link to any of `targets`, in order. Null if another reader has begun the index again. */
async function candidatesIn(
  index: InlinkIndex,
  build: string,
  targets: ReadonlySet<number>,
  signal: AbortSignal | undefined,
): Promise<number[] | null> {
  const sorted = Float64Array.from(targets).sort();
  const pages: number[] = [];
  for (let first = 0, isLast = false; !isLast; first += SEGMENTS_PER_READ) {
    const read = index.candidates(build, sorted, first, SEGMENTS_PER_READ);
    if (!read) return null;
    for (const page of read.pages) pages.push(page);
    isLast = read.isLast;
    await pause(signal);
  }
  return pages.sort((a, b) => a - b).filter((page, at) => page !== pages[at - 1]);
}

/** The pages that link to each target by any of these ways, by its id. */
export async function linkersOf(
  store: Store,
  ways: ReadonlyMap<number, Way>,
  signal: AbortSignal | undefined,
): Promise<Map<number, string[]>> {
  const linkers = new Map<number, string[]>();
  for await (const { url, targets } of pagesLinkingTo(store, new Set(ways.keys()), signal)) {
    for (const targetId of new Set(targets.flatMap((id) => ways.get(id)?.targetId ?? [])))
      if (!linkers.get(targetId)?.push(url)) linkers.set(targetId, [url]);
  }
  return linkers;
}

/** The sitemap or feed that led to a URL that has never had content. It stands for a link where no page has one. */
export async function listingOf(store: Store, { hadContent, foundOn }: UrlRecord): Promise<string | null> {
  const [finder] = hadContent || foundOn === null ? [] : await store.urls.urls([foundOn]);
  return finder?.role === "listing" ? finder.url : null;
}
