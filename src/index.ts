// The types name those of Node, which a compiler does not load unless it is told to.
/// <reference types="node" preserve="true" />
export type { Forgotten } from "./admin/forget.js";
export type { Look } from "./admin/look.js";
export type { StopOptions } from "./admin/stop.js";
export type { Stopped } from "./api/overview.js";
export type { CrawledPage, Follow, VisitEvent } from "./model/hooks.js";
export type { CrawlOptions } from "./api/crawl-options.js";
export type { Crawler, CrawlerOptions } from "./api/types.js";
export type { Recovered, RecoverOptions, RescueOptions, Restored } from "./api/rescue.js";
export { recover, restore } from "./api/upkeep.js";
export { CHECK_DEFAULTS, CHECK_SETTINGS, type CheckOptions } from "./check/options.js";
export { type CheckResult, FINDING_COLUMNS, type Finding, type LinkCounts } from "./check/result.js";
export type { Clock } from "./model/clock.js";
export { suggestion } from "./config/suggestion.js";
export type { Duration, Limit, SettingOptions, SettingRow, Size } from "./config/options.js";
export { FLAGS } from "./config/table.js";
export { VERSION } from "./config/version.js";
export { check, commandDefaults, createHttpFetcher, hasCrawl, openCrawler } from "./crawler.js";
export { CrawliteError, DiskFullError, LockedError, StoreError, UsageError } from "./model/errors.js";
export type { PruneOptions } from "./api/history.js";
export {
  checkReport,
  type FlatReportRows,
  REPORT_COLUMNS,
  reportColumns,
  type ReportName,
  type ReportOptions,
  type ReportRows,
} from "./api/reports.js";
export type { Cause, FailureCode } from "./model/failure.js";
export type { Fetcher, FetchFailure, FetchRequest, FetchResponse, FetchResult } from "./model/fetcher.js";
export type { HttpFetcherOptions } from "./fetch/http/http-fetcher.js";
export { CHANGE_KINDS, SITE_CHANGE_KINDS } from "./model/page.js";
export type {
  AnyChangeKind,
  ChangeKind,
  Fields,
  Headers,
  PageRecord,
  PageState,
  Role,
  SiteChangeKind,
  SkipReason,
} from "./model/page.js";
export type { Progress, StopReason, Summary, Tally } from "./model/run.js";
export type { PageSection } from "./parse/markdown/markdown.js";
export { withoutPasswords } from "./parse/passwords.js";
export { counted, formatDuration, formatSize, parseDuration, withCommas } from "./parse/units.js";
export type { AnyChange, Change, ChangeOptions, SectionChanges } from "./report/changes/change.js";
export type { BlockedRow } from "./report/audit/blocked.js";
export { COLUMNS, type Column, checkColumns, type FullRecord } from "./report/columns.js";
export { type DiffPart, wordDiff } from "./report/changes/diff.js";
export type { DigestOptions } from "./report/digest/digest.js";
export type { Digest } from "./report/digest/layout.js";
export { checkExport, EXPORT_FORMATS, type ExportFormat, type ExportOptions } from "./report/export/export-options.js";
export type { OutageRow } from "./report/news/down.js";
export type { Excerpt, News, NewsOptions, SiteNews } from "./report/news/news.js";
export type { IgnoreRule, RuleOutcome } from "./report/noisy/rule-trial.js";
export type { PageFilter } from "./report/filter.js";
export type { HostOptions, HostRow, HostStatus, Pause } from "./report/status/hosts.js";
export { checkOutput, isStandardOutput, type Output, writeOutput } from "./report/output/output.js";
export type { HostPlan } from "./report/status/plan-tally.js";
export type { Plan } from "./report/status/plan.js";
export { printable, printableJson, printableLine } from "./report/output/printable.js";
export { ROW_FORMATS, type RowFormat, type Rows } from "./report/output/rows.js";
export type { SearchHit, SearchOptions, SearchResults, SearchResultsOptions } from "./report/search/search.js";
export type { SeedRow } from "./report/status/seeds.js";
export type { ShownPage, ShowOptions } from "./report/changes/show.js";
export type { Time } from "./report/time.js";
export type { Activity, LastRun, Status } from "./report/status/status.js";
export type { Section, SectionOptions, Sections, Survey } from "./report/status/stats.js";
export type { UrlOptions, UrlRow } from "./report/links/urls.js";
export type { Inlink } from "./report/links/inlinks.js";
export type { Why } from "./report/links/why.js";
export { xmlText } from "./report/output/xml.js";
export type { Copied, CopyOptions } from "./store/copy.js";
