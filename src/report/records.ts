import { UsageError } from "../errors.js";
import type { Headers, PageRecord } from "../model.js";
import { unpackBody } from "../parse/body.js";
import { decodeHtml } from "../parse/charset.js";
import { decodeGist } from "../parse/gist.js";
import { parsePage } from "../parse/page.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { parseTime } from "../parse/units.js";
import type { StoredPage } from "../store/reads.js";
import type { Store } from "../store/store.js";
import { type Column, checkColumns, RECORD_COLUMNS } from "./columns.js";

export interface PageFilter {
  /** Only pages that changed at or after this time. Text is ISO 8601, or a duration that means so long ago. */
  since?: string | number | Date | undefined;
  /** Only URLs that match one of these patterns. */
  include?: string | readonly string[] | undefined;
  /** `pages()` adds these to each record; an export writes these and no others. */
  columns?: readonly string[] | undefined;
}

/** A record with the columns that are given on request. */
export interface FullRecord extends PageRecord {
  links?: string[];
  html?: string | null;
}

interface Derived {
  needsBody: boolean;
  read(page: StoredPage, store: Store): unknown;
}

/** The columns that cost work, which is done only if they are asked for. */
const DERIVED: Partial<Record<Column, Derived>> = {
  text: { needsBody: true, read: storedText },
  html: { needsBody: true, read: storedHtml },
  links: { needsBody: false, read: (page, store) => store.read.links(page.id) },
};

const PAGES_PER_READ = 500;

export async function* pageRecords(store: Store, filter: PageFilter, now: number): AsyncGenerator<FullRecord> {
  yield* recordsWith(store, filter, [...RECORD_COLUMNS, ...checkColumns(filter.columns ?? [])], now);
}

/** Records in the order in which their URLs were found. A derived column is filled only if `columns` names it. */
export async function* recordsWith(
  store: Store,
  filter: PageFilter,
  columns: readonly Column[],
  now: number,
): AsyncGenerator<FullRecord> {
  const { changedSince, matches } = checkFilter(filter, now);
  const derived = Object.entries(DERIVED).filter(([name]) => columns.includes(name as Column));
  const query = { limit: PAGES_PER_READ, changedSince, bodies: derived.some(([, column]) => column.needsBody) };
  for (let afterId = 0, more = true; more; ) {
    const pages = await store.read.pages({ ...query, afterId });
    more = pages.length > 0;
    for (const page of pages) {
      afterId = page.id;
      if (!matches(page.url)) continue;
      const record = recordOf(page, null);
      for (const [name, column] of derived) Object.assign(record, { [name]: await column.read(page, store) });
      yield record;
    }
  }
}

export function checkFilter(
  { since, include = [] }: PageFilter,
  now: number,
): { changedSince: number | undefined; matches: (url: string) => boolean } {
  const changedSince = typeof since === "string" ? (parseTime(since, now) ?? Number.NaN) : since?.valueOf();
  if (changedSince !== undefined && !Number.isFinite(changedSince)) {
    throw new UsageError(
      `--since takes a time such as 2025-01-31T09:00Z or a duration such as 7d, not "${String(since)}".`,
    );
  }
  const patterns = [include].flat().map(compileUrlPattern);
  return { changedSince, matches: (url) => patterns.length === 0 || patterns.some((pattern) => pattern(url)) };
}

export function recordOf(page: StoredPage, text: string | null): PageRecord {
  const { content } = page;
  return {
    url: page.url,
    state: page.state,
    status: page.status,
    contentType: page.contentType,
    title: content?.title ?? null,
    description: content?.description ?? null,
    language: content?.language ?? null,
    canonical: content?.canonical ?? null,
    text,
    fields: null,
    depth: page.depth,
    foundOn: page.foundOn,
    redirectTo: page.redirectTo,
    error: page.error,
    firstCrawledAt: new Date(page.firstCrawledAt).toISOString(),
    lastCrawledAt: new Date(page.lastCrawledAt).toISOString(),
    lastChangedAt: page.lastChangedAt === null ? null : new Date(page.lastChangedAt).toISOString(),
  };
}

/** The last good response, decoded; null if its HTML was not kept. */
export function storedHtml({ content }: StoredPage): string | null {
  if (content?.body?.kind !== "html") return null;
  return decodeHtml(unpackBody(content.body), JSON.parse(content.headers) as Headers).text;
}

/** What a reader sees of the last good response, a line per block. */
export function storedText({ url, content }: StoredPage): string | null {
  if (!content?.body) return null;
  const bytes = unpackBody(content.body);
  if (content.body.kind === "text") return decodeGist(bytes).text.join("\n");
  return parsePage({ url, bytes, headers: JSON.parse(content.headers) as Headers, agent: "crawlite" }).blocks.join(
    "\n",
  );
}
