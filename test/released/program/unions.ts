// The members of every union. One that is added later breaks nothing here.
import type * as api from "crawlite";

export const ChangeKind = ["added", "changed", "moved", "gone", "back"] satisfies api.ChangeKind[];
export const ExportFormat = [
  "jsonl",
  "json",
  "csv",
  "urls",
  "markdown",
  "warc",
  "sitemap",
] satisfies api.ExportFormat[];
export const PageState = ["ok", "redirect", "missing", "failed"] satisfies api.PageState[];
export const ReportName = [
  "broken",
  "redirects",
  "errors",
  "skipped",
  "traps",
  "duplicates",
] satisfies api.ReportName[];
export const RowFormat = ["table", "jsonl", "json", "csv"] satisfies api.RowFormat[];
export const StopReason = ["done", "max-pages", "max-time", "signal", "offline", "disk"] satisfies api.StopReason[];
export const FailureCode = [
  "dns",
  "connect",
  "tls",
  "proxy",
  "timeout",
  "reset",
  "protocol",
  "decode",
  "too-large",
  "private-address",
] satisfies api.FailureCode[];

export const Column = [
  "url",
  "state",
  "status",
  "contentType",
  "title",
  "description",
  "language",
  "canonical",
  "text",
  "fields",
  "depth",
  "foundOn",
  "redirectTo",
  "error",
  "firstCrawledAt",
  "lastCrawledAt",
  "lastChangedAt",
  "links",
  "mainText",
  "markdown",
  "html",
  "jsonLd",
  "openGraph",
  "version",
  "fields.heading",
] satisfies api.Column[];

/** Those that have no name of their own. A program that compares a field with a lost member no longer compiles. */
export const unnamed = [
  ["added", "changed", "unchanged", "gone", "moved", "missing", "failed"] satisfies api.VisitEvent["outcome"][],
  [
    "out-of-scope",
    "excluded",
    "too-deep",
    "robots",
    "trap",
    "too-long",
    "private-address",
  ] satisfies api.Why["reason"][],
  ["crawled", "queued", "skipped", "unknown"] satisfies api.Why["stage"][],
  ["killed"] satisfies api.LastRun["stoppedBy"][],
  ["delay", "crawl-delay", "backoff"] satisfies api.HostRow["gapBy"][],
  ["unread", "found", "none", "private", "ignored"] satisfies api.HostRow["robots"][],
  ["command", "file"] satisfies api.SeedRow["source"][],
  ["default", "remembered", "file", "flag"] satisfies api.SettingRow["source"][],
  ["pages", "sections"] satisfies api.Section["rest"][],
  ["2xx"] satisfies api.Survey["statuses"][number]["status"][],
  ["same", "removed", "added"] satisfies api.DiffPart["kind"][],
  ["exact", "near"] satisfies api.ReportRows["duplicates"]["kind"][],
  ["switch", "value"] satisfies (typeof api.FLAGS)[number]["type"][],
];
