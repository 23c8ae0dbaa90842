import { UsageError } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { fragmentOf } from "../../parse/html/anchors.js";
import { isHtml } from "../../parse/http/media-type.js";
import { scanPage } from "../../parse/references/placed.js";
import { Routes } from "../../parse/routes.js";
import { dropParameters } from "../../parse/url.js";
import { ScratchLinks } from "../../store/indexes/scratch-links.js";
import type { StoredPage } from "../../store/pages.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import { PageView } from "../page-view.js";
import type { Source } from "../source.js";
import { FragmentJudge } from "./fragments.js";
import { type Pace, pacer } from "../pause.js";

export interface AnchorRow {
  /** As it is linked to, with its fragment. */
  url: string;
  linkedFrom: string[];
}

type Index = ScratchLinks<string>;

const PAGES_PER_READ = 200;

/**
 * The links whose page is there and has no such anchor, by URL. It reads each stored page once. Tools are left out, both
 * their links and the links to them: a diff or an old revision repeats the fragments of its page.
 */
export async function* anchorRows(source: Source, signal?: AbortSignal): AsyncGenerator<AnchorRow> {
  const index: Index = new ScratchLinks();
  const pace = pacer(signal);
  try {
    await readPages(source, index, pace);
    for (const target of index.targets()) yield* rowsFor(target, source.store, index, pace);
  } finally {
    index.close();
  }
}

async function readPages({ store, settings }: Source, index: Index, pace: Pace): Promise<void> {
  const options = { routes: new Routes(settings.render), onlyFragments: true };
  let [read, unread] = [0, 0];
  for await (const pages of batchesOf((afterId) =>
    store.pages.pages({ afterId, limit: PAGES_PER_READ, bodies: true }),
  )) {
    await pace();
    for (const page of pages.filter(isJudged)) {
      await pace();
      const { response } = new PageView(page);
      if (!response) {
        unread++;
        continue;
      }
      const { addresses, anchors } = scanPage(response, options);
      const fragments = new Map<string, Set<string>>();
      for (const { url, address } of addresses) {
        // Where a route is a page, the fragment is its name.
        if (url === null || url.includes("#")) continue;
        // A copy repeats the links that its original has to itself, and they are mended there.
        const target = url === page.url ? (page.copyOf ?? url) : dropParameters(url, settings.dropParams);
        fragments.set(target, (fragments.get(target) ?? new Set<string>()).add(fragmentOf(address)));
      }
      index.addPage(page.url, anchors, new Map(Array.from(fragments, ([target, each]) => [target, [...each]])));
      read++;
    }
  }
  if (read === 0 && unread > 0)
    throw new UsageError("anchors are found in stored HTML, and this crawl has none. Run: crawlite crawl --store html");
}

function isJudged({ state, contentType, ownRole }: StoredPage): boolean {
  return state === "ok" && isHtml(contentType) && ownRole !== "tool";
}

async function* rowsFor(target: string, store: Store, index: Index, pace: Pace): AsyncGenerator<AnchorRow> {
  await pace();
  // A fragment carries through redirects.
  let [url, anchors]: [string, Set<string> | null] = [target, index.anchorsOf(target)];
  for (let hops = 0; !anchors && hops < LIMITS.redirectHops; hops++) {
    const next = (await store.urls.url(url))?.redirectTo;
    if (!next) return;
    [url, anchors] = [next, index.anchorsOf(next)];
  }
  if (!anchors) return;
  const judge = new FragmentJudge(anchors, async () => {
    const page = await store.pages.page(url);
    return page && new PageView(page).response;
  });
  const linkers = new Map<string, string[]>();
  for (const { page, links } of index.linksTo(target)) {
    await pace();
    for (const fragment of links) {
      if (linkers.get(fragment)?.push(page) || judge.has(fragment)) continue;
      if ((await judge.problemWith(fragment)) !== null) linkers.set(fragment, [page]);
    }
  }
  for (const [fragment, linkedFrom] of linkers) yield { url: `${target}#${fragment}`, linkedFrom };
}
