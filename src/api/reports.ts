import { UsageError } from "../model/errors.js";
import type { BlockedRow } from "../report/audit/blocked.js";
import type { SlowRow } from "../report/audit/slow.js";
import type { TitleRow } from "../report/audit/titles.js";
import type { AnchorRow } from "../report/links/anchors.js";
import type { Inlink } from "../report/links/inlinks.js";
import type { OrphanRow } from "../report/links/orphans.js";
import type { BrokenRow, ErrorRow, RedirectRow, SkippedRow, UncheckedRow } from "../report/links/problems.js";
import type { Why } from "../report/links/why.js";
import type { NoisyRow } from "../report/noisy/row.js";
import { flatRows, type ListColumn } from "../report/output/flat.js";
import type { DuplicateRow } from "../report/search/duplicates.js";
import type { SearchHit, SearchOptions, SearchResults, SearchResultsOptions } from "../report/search/search.js";
import type { Source } from "../report/source.js";
import type { Parts } from "./parts.js";

export interface ReportRows {
  broken: BrokenRow;
  redirects: RedirectRow;
  errors: ErrorRow;
  skipped: SkippedRow;
  traps: SkippedRow;
  duplicates: DuplicateRow;
  noisy: NoisyRow;
  unchecked: UncheckedRow;
  anchors: AnchorRow;
  titles: TitleRow;
  orphans: OrphanRow;
  slow: SlowRow;
  blocked: BlockedRow;
}

export type ReportName = keyof ReportRows;

/** For each report that has a list in a cell, that column. */
const LISTS = {
  broken: { name: "linkedFrom" },
  redirects: { name: "chain", entryNumber: "step" },
  duplicates: { name: "urls", listNumber: "group" },
  noisy: { name: "lines" },
  unchecked: { name: "linkedFrom" },
  anchors: { name: "linkedFrom" },
  orphans: { name: "linkedFrom" },
} as const satisfies { [Name in ReportName]?: ListColumn & { name: keyof ReportRows[Name] } };

type Flat<Row, List extends ListColumn> = Omit<Row, List["name"]> &
  Record<List["name"], string | null> &
  Record<Extract<List[Exclude<keyof List, "name">], string>, number>;

/** The rows of each report with `flat`. */
export type FlatReportRows = {
  [Name in ReportName]: Name extends keyof typeof LISTS
    ? Flat<ReportRows[Name], (typeof LISTS)[Name]>
    : ReportRows[Name];
};

export interface ReportOptions {
  /** For `broken`: gives only the page that each link was first found on, and so needs no index of links. */
  quick?: boolean | undefined;
  /** For `noisy` and `slow`: the most pages to give, by default 20. */
  limit?: number | string | undefined;
  /** For `slow`: all pages that took longer than this, in milliseconds or as a duration such as `2s`. */
  slowerThan?: number | string | undefined;
  /** For `skipped`: only the URLs that are skipped for this reason. */
  reason?: string | undefined;
  /** Ends the report soon, also while it has no rows to give. The report then throws the signal's reason. */
  signal?: AbortSignal | undefined;
}

export const REPORT_COLUMNS: { readonly [Name in ReportName]: readonly (keyof ReportRows[Name])[] } = {
  broken: ["url", "status", "error", "linkedFrom"],
  redirects: ["url", "status", "hops", "loop", "finalUrl", "finalStatus", "chain"],
  errors: ["url", "status", "error", "lastCrawledAt", "cause", "failingSince"],
  skipped: ["url", "reason", "foundOn"],
  traps: ["url", "reason", "foundOn"],
  duplicates: ["kind", "urls"],
  noisy: ["url", "kind", "changes", "visits", "lines", "rule", "quieted", "left", "caution"],
  unchecked: ["url", "status", "reason", "error", "linkedFrom"],
  anchors: ["url", "linkedFrom"],
  titles: ["url", "problem", "title", "pages"],
  orphans: ["url", "title", "foundOn", "linkedFrom", "certain"],
  slow: ["url", "responseMs", "status", "contentType", "lastCrawledAt"],
  blocked: ["origin", "reason", "pages", "crawled", "since", "error", "example", "advice"],
};

function listOf(name: ReportName): ListColumn | undefined {
  return (LISTS as Partial<Record<ReportName, ListColumn>>)[name];
}

/** The columns of a report in either form. */
export function reportColumns(name: ReportName, flat: boolean): string[] {
  const list = flat ? listOf(name) : undefined;
  return [...REPORT_COLUMNS[name], list?.listNumber, list?.entryNumber].filter((column) => column !== undefined);
}

const problems = () => import("../report/links/problems.js");

const REPORTS: {
  [Name in ReportName]: (source: Source, options: ReportOptions) => Promise<AsyncIterable<ReportRows[Name]>>;
} = {
  broken: async (source, { quick = false, signal }) => (await problems()).brokenRows(source, quick, signal),
  redirects: async ({ store }) => (await problems()).redirectRows(store),
  errors: async ({ store }, { signal }) => (await problems()).errorRows(store, signal),
  skipped: async ({ store }, { reason }) => (await problems()).skippedRows(store, reason),
  traps: async ({ store }) => (await problems()).skippedRows(store, "trap"),
  duplicates: async (source, { signal }) =>
    (await import("../report/search/duplicates.js")).duplicateRows(source, signal),
  noisy: async (source, { limit }) => (await import("../report/noisy/noisy.js")).noisyRows(source, limit),
  unchecked: async (source, { signal }) => (await problems()).uncheckedRows(source, signal),
  anchors: async (source, { signal }) => (await import("../report/links/anchors.js")).anchorRows(source, signal),
  titles: async ({ store }, { signal }) => (await import("../report/audit/titles.js")).titleRows(store, signal),
  orphans: async (source, { signal }) => (await import("../report/links/orphans.js")).orphanRows(source, signal),
  slow: async ({ store }, options) => (await import("../report/audit/slow.js")).slowRows(store, options),
  blocked: async (source, { signal }) => (await import("../report/audit/blocked.js")).blockedRows(source, signal),
};

export function checkReport(name: string): ReportName {
  if (Object.hasOwn(REPORTS, name)) return name as ReportName;
  throw new UsageError(`the reports are ${Object.keys(REPORTS).join(", ")}${name && `, not "${name}"`}.`);
}

export interface ReportsApi {
  /** Best first. The index catches up first, if pages have changed since the last search. */
  search(query: string, options?: SearchOptions): Promise<SearchHit[]>;
  /** As `search`, a page at a time and with a count. The order is the same for any `offset` and `limit`. */
  searchResults(query: string, options?: SearchResultsOptions): Promise<SearchResults>;
  /** With `flat`, for a spreadsheet: a row for each entry of a row's list, such as each page that has a broken link. */
  report<Name extends ReportName>(
    name: Name,
    options: ReportOptions & { flat: true },
  ): AsyncIterable<FlatReportRows[Name]>;
  report<Name extends ReportName>(
    name: Name,
    options?: ReportOptions & { flat?: false | undefined },
  ): AsyncIterable<ReportRows[Name]>;
  report<Name extends ReportName>(
    name: Name,
    options: ReportOptions & { flat: boolean },
  ): AsyncIterable<ReportRows[Name] | FlatReportRows[Name]>;
  /** The pages that link to a URL or embed it, also by way of redirects, in the order found. */
  inlinks(url: string, options?: { signal?: AbortSignal | undefined }): AsyncIterable<Inlink>;
  /** Explains any URL's fate. */
  why(url: string): Promise<Why>;
}

export function reportsApi(parts: Parts): ReportsApi {
  async function* report(name: ReportName, options: ReportOptions & { flat?: boolean | undefined } = {}) {
    options.signal?.throwIfAborted();
    const rows = await REPORTS[checkReport(name)](await parts.source(), options);
    const list = options.flat ? listOf(name) : undefined;
    for await (const row of list ? flatRows(rows, list) : rows) {
      options.signal?.throwIfAborted();
      yield row;
    }
  }
  return {
    search: async (query, options = {}) =>
      (await import("../report/search/search.js")).search(await parts.source(), query, options),
    searchResults: async (query, options = {}) =>
      (await import("../report/search/search.js")).searchResults(await parts.source(), query, options),
    report: report as ReportsApi["report"],
    async *inlinks(url, { signal } = {}) {
      yield* (await import("../report/links/inlinks.js")).inlinks(await parts.source(), url, signal);
    },
    why: async (url) => (await import("../report/links/why.js")).why(await parts.source(), url),
  };
}
