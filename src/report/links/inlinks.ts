import type { Source } from "../source.js";
import { standingFor } from "../typed-url.js";
import { listingOf, pagesLinkingTo } from "./linkers.js";
import { Redirects } from "./redirects.js";
import { troubleOf, verdictOf } from "./verdict.js";

export interface Inlink {
  /** The page that has the link. */
  url: string;
  /** What it links to, as absolute URLs: the URL itself, or redirects that lead there. */
  addresses: string[];
}

/** For a URL that `broken` or `unchecked` lists, these are the pages of its `linkedFrom`. */
export async function* inlinks(source: Source, typed: string, signal?: AbortSignal): AsyncGenerator<Inlink> {
  const { store } = source;
  signal?.throwIfAborted();
  const target = await store.urls.url(await standingFor(source, typed));
  if (!target) return;
  const verdict = verdictOf(target);
  // A URL that is merely queued or skipped is `unchecked` too.
  const hasFailed = verdict === "broken" || (verdict === "unchecked" && troubleOf(target).error !== null);
  const ways = await (await Redirects.of(source, signal)).waysTo([target], hasFailed ? verdict : undefined);
  let isLinked = false;
  for await (const { id, url, targets } of pagesLinkingTo(store, new Set(ways.keys()), signal)) {
    if (id === target.id && !hasFailed) continue;
    isLinked = true;
    yield { url, addresses: [...new Set(targets)].flatMap((each) => ways.get(each)?.url ?? []) };
  }
  const listing = hasFailed && !isLinked ? await listingOf(store, target) : null;
  if (listing !== null) yield { url: listing, addresses: [target.url] };
}
