import { UsageError } from "../model/errors.js";
import type { BrokenRow, ErrorRow, RedirectRow, SkippedRow } from "../report/links/problems.js";
import type { Why } from "../report/links/why.js";
import type { NoisyRow } from "../report/noisy/row.js";
import type { DuplicateRow } from "../report/search/duplicates.js";
import type { SearchHit, SearchOptions } from "../report/search/search.js";
import type { Source } from "../report/source.js";
import { standingFor, typedUrl } from "../report/typed-url.js";
import type { Parts } from "./parts.js";

export interface ReportRows {
  broken: BrokenRow;
  redirects: RedirectRow;
  errors: ErrorRow;
  skipped: SkippedRow;
  traps: SkippedRow;
  duplicates: DuplicateRow;
  noisy: NoisyRow;
}

export type ReportName = keyof ReportRows;

export interface ReportOptions {
  /** For `broken`: gives only the page that each link was first found on, and so need not read the links of all. */
  quick?: boolean | undefined;
  /** For `noisy`: the most pages to give, by default 20. */
  limit?: number | string | undefined;
}

export const REPORT_COLUMNS: { readonly [Name in ReportName]: readonly (keyof ReportRows[Name])[] } = {
  broken: ["url", "status", "error", "linkedFrom"],
  redirects: ["url", "status", "hops", "loop", "finalUrl", "finalStatus", "chain"],
  errors: ["url", "status", "error", "lastCrawledAt", "cause", "failingSince"],
  skipped: ["url", "reason", "foundOn"],
  traps: ["url", "reason", "foundOn"],
  duplicates: ["kind", "urls"],
  noisy: ["url", "kind", "changes", "visits", "lines", "rule", "quieted", "left", "caution"],
};

const problems = () => import("../report/links/problems.js");

const REPORTS: {
  [Name in ReportName]: (source: Source, options: ReportOptions) => Promise<AsyncIterable<ReportRows[Name]>>;
} = {
  broken: async ({ store }, { quick = false }) => (await problems()).brokenRows(store, quick),
  redirects: async ({ store }) => (await problems()).redirectRows(store),
  errors: async ({ store }) => (await problems()).errorRows(store),
  skipped: async ({ store }) => (await problems()).skippedRows(store, "skipped"),
  traps: async ({ store }) => (await problems()).skippedRows(store, "trap"),
  duplicates: async (source) => (await import("../report/search/duplicates.js")).duplicateRows(source),
  noisy: async (source, { limit }) => (await import("../report/noisy/noisy.js")).noisyRows(source, limit),
};

export function checkReport(name: string): ReportName {
  if (Object.hasOwn(REPORTS, name)) return name as ReportName;
  throw new UsageError(`the reports are ${Object.keys(REPORTS).join(", ")}${name && `, not "${name}"`}.`);
}

export interface ReportsApi {
  /** Best first. The index catches up first, if pages have changed since the last search. */
  search(query: string, options?: SearchOptions): Promise<SearchHit[]>;
  report<Name extends ReportName>(name: Name, options?: ReportOptions): AsyncIterable<ReportRows[Name]>;
  /** Explains any URL's fate. */
  why(url: string): Promise<Why>;
}

export function reportsApi(parts: Parts): ReportsApi {
  return {
    search: async (query, options = {}) =>
      (await import("../report/search/search.js")).search(await parts.source(), query, options),
    async *report(name, options = {}) {
      checkReport(name);
      yield* await REPORTS[name](await parts.source(), options);
    },
    async why(typed) {
      const source = await parts.source();
      const url = await standingFor(source, typed);
      const why = await (await import("../report/links/why.js")).why(source, url);
      if (url === (await typedUrl(source, typed))) return why;
      return { ...why, explanation: `It is known without some of its parameters (--drop-param). ${why.explanation}` };
    },
  };
}
