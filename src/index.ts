export type { CrawledPage, Crawler, CrawlerOptions, CrawlOptions, VisitEvent } from "./api.js";
export type { Clock } from "./clock.js";
export { suggestion } from "./config/names.js";
export type { Duration, Limit, SettingOptions, SettingRow, Size } from "./config/options.js";
export { FLAGS } from "./config/table.js";
export { VERSION } from "./config/version.js";
export { commandDefaults, createHttpFetcher, openCrawler } from "./crawler.js";
export { CrawliteError, DiskFullError, LockedError, StoreError, UsageError } from "./errors.js";
export type { PruneOptions } from "./facade/history.js";
export { checkReport, REPORT_COLUMNS, type ReportName, type ReportOptions, type ReportRows } from "./facade/inquiry.js";
export type { FailureCode, Fetcher, FetchFailure, FetchRequest, FetchResponse, FetchResult } from "./fetch/fetcher.js";
export type { HttpFetcherOptions } from "./fetch/http.js";
export { CHANGE_KINDS } from "./model.js";
export type {
  ChangeKind,
  Fields,
  Headers,
  PageRecord,
  PageState,
  Progress,
  StopReason,
  Summary,
  Tally,
} from "./model.js";
export { withoutPasswords } from "./parse/passwords.js";
export { counted, formatDuration, formatSize, parseDuration, withCommas } from "./parse/units.js";
export type { Change, ChangeOptions } from "./report/changes.js";
export { COLUMNS, type Column, checkColumns, type FullRecord } from "./report/columns.js";
export { type DiffPart, wordDiff } from "./report/diff.js";
export { checkExport, EXPORT_FORMATS, type ExportFormat, type ExportOptions } from "./report/export-options.js";
export type { PageFilter } from "./report/filter.js";
export type { HostOptions, HostRow, HostStatus } from "./report/hosts.js";
export { checkOutput, isStandardOutput, type Output, writeOutput } from "./report/output.js";
export type { HostPlan, Plan } from "./report/plan.js";
export { printable, printableJson, printableLine } from "./report/printable.js";
export { ROW_FORMATS, type RowFormat, type Rows } from "./report/rows.js";
export type { SearchHit, SearchOptions } from "./report/search.js";
export type { SeedRow } from "./report/seeds.js";
export type { ShownPage, ShowOptions } from "./report/show.js";
export type { Time } from "./report/source.js";
export type { Activity, LastRun, Status } from "./report/status.js";
export type { Section, Sections, Survey } from "./report/survey.js";
export type { UrlOptions, UrlRow } from "./report/urls.js";
export type { Why } from "./report/why.js";
export { xmlText } from "./report/xml.js";
export type { Copied, CopyOptions } from "./store/copy.js";
