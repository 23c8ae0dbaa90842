import { type Cause, causeOf, type FailureKind } from "../../model/failure.js";
import { LIMITS } from "../../model/limits.js";
import { SKIP_REASONS, type SkipReason } from "../../model/page.js";
import { batchesOf, slices } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import type { UrlKind, UrlRecord } from "../../store/urls.js";
import { checkOneOf } from "../input.js";
import type { Source } from "../source.js";
import { isoOrNull } from "../time.js";
import { linkersOf, listingOf } from "./linkers.js";
import { pause } from "../pause.js";
import { Redirects, type Way } from "./redirects.js";
import { troubleOf, type Verdict, verdictOf } from "./verdict.js";

export interface BrokenRow {
  url: string;
  status: number | null;
  error: string | null;
  errorKind: FailureKind | null;
  /** Every page that links to it, also by way of a redirect. */
  linkedFrom: string[];
}

export interface UncheckedRow extends Omit<BrokenRow, "errorKind"> {
  /** Such as `blocked` for a bot wall, `busy` for a 429, `robots` or `sign-in`. */
  reason: FailureKind;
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
/** The pages that link to so many URLs are found together, so that one with many such links is read once. */
const URLS_PER_PASS = 50_000;

async function* urlsOf(store: Store, kind: UrlKind, signal?: AbortSignal): AsyncGenerator<UrlRecord> {
  for await (const records of batchesOf((afterId) => store.urls.list(kind, afterId, ROWS_PER_READ))) {
    signal?.throwIfAborted();
    yield* records;
  }
}

async function* troubled(store: Store, verdict: Verdict, signal?: AbortSignal): AsyncGenerator<UrlRecord> {
  for await (const record of urlsOf(store, "troubled", signal)) if (verdictOf(record) === verdict) yield record;
}

/** With `quick`, each has only the page that it was first found on, which may no longer link to it. */
export async function* brokenRows(
  source: Source,
  quick: boolean,
  signal?: AbortSignal,
): AsyncGenerator<BrokenRow, void> {
  if (!quick) return yield* linkRows(source, "broken", signal);
  for await (const record of troubled(source.store, "broken", signal))
    yield { url: record.url, ...troubleOf(record), linkedFrom: record.foundOnUrl ? [record.foundOnUrl] : [] };
}

/** Links that were to be asked for, and of which nothing was learned. Those that the crawl skips are not among them. */
export async function* uncheckedRows(source: Source, signal?: AbortSignal): AsyncGenerator<UncheckedRow> {
  for await (const { url, status, error, errorKind, linkedFrom } of linkRows(source, "unchecked", signal)) {
    const reason = errorKind === null || errorKind === "http" ? "busy" : errorKind;
    yield { url, status, reason, error, linkedFrom };
  }
}

async function* linkRows(source: Source, verdict: Verdict, signal?: AbortSignal): AsyncGenerator<BrokenRow, void> {
  const { store } = source;
  const records: UrlRecord[] = [];
  let redirects: Redirects | undefined;
  async function* pass(): AsyncGenerator<BrokenRow> {
    redirects ??= await Redirects.of(source, signal);
    const ways = await redirects.waysTo(records, verdict);
    yield* withLinkers(store, records.splice(0), ways, signal);
  }
  for await (const record of troubled(store, verdict, signal))
    if (records.push(record) === URLS_PER_PASS) yield* pass();
  if (records.length > 0) yield* pass();
}

async function* withLinkers(
  store: Store,
  records: readonly UrlRecord[],
  ways: ReadonlyMap<number, Way>,
  signal: AbortSignal | undefined,
): AsyncGenerator<BrokenRow> {
  const linkers = await linkersOf(store, ways, signal);
  const seeded = new Set([...ways.values()].filter(({ isSeed }) => isSeed).map(({ targetId }) => targetId));
  for (const some of slices(records, ROWS_PER_READ)) {
    for (const record of some) {
      // What no page links to any more is not a link. It may still be a seed, or in a sitemap.
      const linkedFrom = linkers.get(record.id) ?? [await listingOf(store, record)].filter((url) => url !== null);
      if (linkedFrom.length > 0 || record.isSeed || seeded.has(record.id))
        yield { url: record.url, ...troubleOf(record), linkedFrom };
    }
    await pause(signal);
  }
}

export async function* errorRows(store: Store, signal?: AbortSignal): AsyncGenerator<ErrorRow> {
  for await (const record of urlsOf(store, "troubled", signal)) {
    const { status, error, errorKind } = troubleOf(record);
    if (error === null || record.isChecked) continue;
    const [lastCrawledAt, failingSince] = [isoOrNull(record.askedAt), isoOrNull(record.failingSince)];
    yield { url: record.url, status, error, lastCrawledAt, cause: causeOf(errorKind), failingSince };
  }
}

export async function* skippedRows(store: Store, reason: string | undefined): AsyncGenerator<SkippedRow> {
  const kind = checkOneOf("reasons", SKIP_REASONS, reason) ?? "skipped";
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
