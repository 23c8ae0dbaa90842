import { UsageError } from "../../model/errors.js";
import { routeIn } from "../../parse/url.js";
import { type ListedUrl, URL_STAGES } from "../../store/stats.js";
import type { Store } from "../../store/store.js";
import { checkCount, checkUrl, isoOf } from "../source.js";
import { pagesLinkingTo } from "./linkers.js";

export interface UrlOptions {
  /** `crawled` (the default), one of the states of a crawled page, `queued` or `skipped`. */
  stage?: string | undefined;
  /** Text that the URL must hold. */
  part?: string | undefined;
  /** Only URLs with a higher id, for paging. */
  after?: number | undefined;
  /** By default 100. */
  limit?: number | undefined;
}

export interface UrlRow extends Omit<ListedUrl, "lastCrawledAt"> {
  lastCrawledAt: string | null;
}

export async function urlRows(
  store: Store,
  { stage: typed = "crawled", part = "", after = 0, limit }: UrlOptions,
): Promise<UrlRow[]> {
  const stage = URL_STAGES.find((name) => name === typed);
  if (!stage) throw new UsageError(`the stages are ${URL_STAGES.join(", ")}, not "${typed}".`);
  const rows = await store.stats.urls({ stage, part, afterId: after, limit: checkCount("limit", limit) ?? 100 });
  return rows.map((row) => ({ ...row, lastCrawledAt: row.lastCrawledAt === null ? null : isoOf(row.lastCrawledAt) }));
}

export async function* linksTo(store: Store, url: string, signal: AbortSignal | undefined): AsyncGenerator<string> {
  const plain = checkUrl(url);
  const target = (await store.urls.url(plain + routeIn(url))) ?? (await store.urls.url(plain));
  if (!target) return;
  for await (const page of pagesLinkingTo(store, new Set([target.id]), signal))
    if (page.id !== target.id) yield page.url;
}
