import { type Cause, causeOf, type FailureKind } from "../../model/failure.js";
import { LIMITS } from "../../model/limits.js";
import type { SkipReason } from "../../model/page.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import type { UrlKind, UrlRecord } from "../../store/urls.js";
import { isoOf } from "../source.js";
import { troubleOf, verdictOf } from "./verdict.js";

export interface BrokenRow {
  url: string;
  status: number | null;
  error: string | null;
  errorKind: FailureKind | null;
  /** Every page that links to it, also by way of a redirect. */
  linkedFrom: string[];
}

export interface ErrorRow {
  url: string;
  status: number | null;
  error: string;
  lastCrawledAt: string | null;
  cause: Cause | null;
  failingSince: string | null;
}

export interface SkippedRow {
  url: string;
  reason: SkipReason | null;
  foundOn: string | null;
}

export interface RedirectRow {
  url: string;
  status: number | null;
  /** The URLs from this one to the last, or to the first that comes again. */
  chain: string[];
  hops: number;
  loop: boolean;
  finalUrl: string;
  /** Null if the last URL has not been asked. */
  finalStatus: number | null;
}

const ROWS_PER_READ = 1000;
/** The links of all pages are read once for so many broken URLs. */
const BROKEN_PER_PASS = 50_000;

async function* urlsOf(store: Store, kind: UrlKind): AsyncGenerator<UrlRecord> {
  for await (const records of batchesOf((afterId) => store.urls.list(kind, afterId, ROWS_PER_READ))) yield* records;
}

/** With `quick`, each has only the page that it was first found on, which may no longer link to it. */
export async function* brokenRows(store: Store, quick: boolean): AsyncGenerator<BrokenRow, void> {
  const broken: UrlRecord[] = [];
  for await (const record of urlsOf(store, "troubled")) {
    if (verdictOf(record) !== "broken") continue;
    if (quick)
      yield { url: record.url, ...troubleOf(record), linkedFrom: record.foundOnUrl ? [record.foundOnUrl] : [] };
    else if (broken.push(record) === BROKEN_PER_PASS) yield* withLinkers(store, broken.splice(0));
  }
  if (broken.length > 0) yield* withLinkers(store, broken);
}

async function* withLinkers(store: Store, broken: readonly UrlRecord[]): AsyncGenerator<BrokenRow> {
  const linkers = new Map(broken.map(({ id }) => [id, new Set<number>()]));
  // A link to a redirect that ends at a broken URL counts as a link to that.
  const leadsTo = new Map(linkers);
  const seeded = new Set(broken.filter(({ isSeed }) => isSeed).map(({ id }) => id));
  for await (const record of urlsOf(store, "redirect")) {
    const end = (await chainFrom(store, record)).last?.id ?? 0;
    const those = linkers.get(end);
    if (those && !linkers.has(record.id)) leadsTo.set(record.id, those);
    if (those && record.isSeed) seeded.add(end);
  }
  for await (const pages of batchesOf((afterId) => store.urls.links(afterId, 5000))) {
    for (const { id, targets } of pages) for (const target of targets) leadsTo.get(target)?.add(id);
  }
  for (const record of broken) {
    const ids = [...(linkers.get(record.id) ?? [])];
    const from = await store.urls.urls(ids.length > 0 || record.hadContent ? ids : [record.foundOn ?? 0]);
    // What no page links to any more is not a broken link. It may still be a seed, or in a sitemap.
    const linkedFrom = from.filter(({ role }) => ids.length > 0 || role === "listing").map(({ url }) => url);
    if (linkedFrom.length > 0 || seeded.has(record.id)) yield { url: record.url, ...troubleOf(record), linkedFrom };
  }
}

export async function* errorRows(store: Store): AsyncGenerator<ErrorRow> {
  for await (const record of urlsOf(store, "troubled")) {
    const { status, error, errorKind } = troubleOf(record);
    if (error === null || record.isChecked) continue;
    const [lastCrawledAt = null, failingSince = null] = [record.askedAt, record.failingSince].map((at) =>
      at === null ? null : isoOf(at),
    );
    yield { url: record.url, status, error, lastCrawledAt, cause: causeOf(errorKind), failingSince };
  }
}

export async function* skippedRows(store: Store, kind: "skipped" | "trap"): AsyncGenerator<SkippedRow> {
  for await (const { url, skip, foundOnUrl } of urlsOf(store, kind)) yield { url, reason: skip, foundOn: foundOnUrl };
}

/** `last` is null if the chain loops, or ends at a URL that is not known. */
async function chainFrom(store: Store, first: UrlRecord) {
  const chain = [first.url];
  let last: UrlRecord | null = first;
  while (last?.redirectTo && chain.length <= LIMITS.redirectHops) {
    const next: string = last.redirectTo;
    if (chain.includes(next)) return { chain: [...chain, next], loop: true, last: null };
    chain.push(next);
    last = await store.urls.url(next);
  }
  return { chain, loop: false, last };
}

export async function* redirectRows(store: Store): AsyncGenerator<RedirectRow> {
  for await (const record of urlsOf(store, "redirect")) {
    const { chain, loop, last } = await chainFrom(store, record);
    const { url, status } = record;
    const finalUrl = chain.at(-1) ?? url;
    yield { url, status, chain, hops: chain.length - 1, loop, finalUrl, finalStatus: last?.status ?? null };
  }
}
