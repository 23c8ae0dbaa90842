import { setImmediate } from "node:timers/promises";
import { slices } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import type { LivePage } from "../../store/urls.js";
import { catchUp, withInlinkIndex } from "./indexing.js";
import type { Redirects } from "./redirects.js";

const PAGES_PER_READ = 1000;

/** The live pages and style sheets that link to or embed any of `targets`, each with just those, in the order found. */
export async function* pagesLinkingTo(
  store: Store,
  targets: ReadonlySet<number>,
  signal?: AbortSignal,
): AsyncGenerator<LivePage> {
  const { graph } = store.urls;
  const ids = await withInlinkIndex(store, async (index) => {
    for (;;) {
      const candidates = index.candidates(await catchUp(graph, index, signal), targets);
      if (candidates) return candidates;
    }
  });
  for (const some of slices(ids, PAGES_PER_READ)) {
    signal?.throwIfAborted();
    for (const page of await graph.liveOf(some)) {
      const linked = page.targets.filter((target) => targets.has(target));
      if (linked.length > 0) yield { ...page, targets: linked };
    }
    await setImmediate();
  }
}

/** For each of these URLs, the pages that link to it, or to a redirect that ends at it. */
export async function linkersOf(
  store: Store,
  ids: readonly number[],
  redirects: Redirects,
): Promise<Map<number, string[]>> {
  const linkers = new Map(ids.map((id): [number, string[]] => [id, []]));
  const leadsTo = new Map(linkers);
  for (const [id, end] of redirects.ends) {
    const those = linkers.get(end);
    if (those && !linkers.has(id)) leadsTo.set(id, those);
  }
  for await (const { url, targets } of pagesLinkingTo(store, new Set(leadsTo.keys()))) {
    for (const target of targets) {
      const those = leadsTo.get(target);
      if (those?.at(-1) !== url) those?.push(url);
    }
  }
  return linkers;
}
