import { UsageError } from "../errors.js";
import type { DuplicateRow } from "../report/duplicates.js";
import type { BrokenRow, ErrorRow, RedirectRow, SkippedRow } from "../report/problems.js";
import type { SearchHit, SearchOptions } from "../report/search.js";
import type { Source } from "../report/source.js";
import type { Why } from "../report/why.js";
import type { Parts } from "./parts.js";

export interface ReportRows {
  broken: BrokenRow;
  redirects: RedirectRow;
  errors: ErrorRow;
  skipped: SkippedRow;
  traps: SkippedRow;
  duplicates: DuplicateRow;
}

export type ReportName = keyof ReportRows;

export interface ReportOptions {
  /** For `broken`: gives only the page that each link was first found on, and so need not read the links of all. */
  quick?: boolean | undefined;
}

export const REPORT_COLUMNS: { readonly [Name in ReportName]: readonly (keyof ReportRows[Name])[] } = {
  broken: ["url", "status", "error", "linkedFrom"],
  redirects: ["url", "status", "hops", "loop", "finalUrl", "finalStatus", "chain"],
  errors: ["url", "status", "error", "lastCrawledAt"],
  skipped: ["url", "reason", "foundOn"],
  traps: ["url", "reason", "foundOn"],
  duplicates: ["kind", "urls"],
};

const problems = () => import("../report/problems.js");

const REPORTS: {
  [Name in ReportName]: (source: Source, options: ReportOptions) => Promise<AsyncIterable<ReportRows[Name]>>;
} = {
  broken: async ({ store }, { quick = false }) => (await problems()).brokenRows(store, quick),
  redirects: async ({ store }) => (await problems()).redirectRows(store),
  errors: async ({ store }) => (await problems()).errorRows(store),
  skipped: async ({ store }) => (await problems()).skippedRows(store, "skipped"),
  traps: async ({ store }) => (await problems()).skippedRows(store, "trap"),
  duplicates: async (source) => (await import("../report/duplicates.js")).duplicateRows(source),
};

export function checkReport(name: string): ReportName {
  if (Object.hasOwn(REPORTS, name)) return name as ReportName;
  throw new UsageError(`the reports are ${Object.keys(REPORTS).join(", ")}${name && `, not "${name}"`}.`);
}

export interface InquiryApi {
  /** Best first. The index catches up first, if pages have changed since the last search. */
  search(query: string, options?: SearchOptions): Promise<SearchHit[]>;
  report<Name extends ReportName>(name: Name, options?: ReportOptions): AsyncIterable<ReportRows[Name]>;
  /** Explains any URL's fate. */
  why(url: string): Promise<Why>;
}

export function inquiryApi(parts: Parts): InquiryApi {
  return {
    search: async (query, options = {}) =>
      (await import("../report/search.js")).search(await parts.store(), query, options),
    async *report(name, options = {}) {
      checkReport(name);
      yield* await REPORTS[name](await parts.source(), options);
    },
    why: async (url) => (await import("../report/why.js")).why(await parts.source(), url),
  };
}
