// Every field of every result, under the name of its type.
import assert from "node:assert/strict";
import type * as api from "crawlite";
import type * as dashboard from "crawlite/dashboard";
import { boolean, type Check, list, nullable, number, object, optional, present, rows } from "./check.js";
import { type Shape, some, text, time } from "./check.js";

const state: Check<api.PageState> = text;
const kind: Check<api.ChangeKind> = text;
const headers: Check<api.Headers> = (value) => assert.equal(typeof value, "object");
const texts: Check<Record<string, string | string[] | null>> = (value) =>
  list(nullable(text))(Object.values(value).flat());
const fields: Check<api.Fields> = texts;
const callable: Check<() => Promise<void>> = (value) => assert.equal(typeof value, "function");

export const PageRecord = {
  url: text,
  state,
  status: nullable(number),
  contentType: nullable(text),
  title: nullable(text),
  description: nullable(text),
  language: nullable(text),
  canonical: nullable(text),
  text: nullable(text),
  fields: nullable(fields),
  depth: number,
  foundOn: nullable(text),
  redirectTo: nullable(text),
  error: nullable(text),
  firstCrawledAt: time,
  lastCrawledAt: time,
  lastChangedAt: nullable(time),
} satisfies Shape<api.PageRecord>;

export const FullRecord = {
  ...PageRecord,
  links: optional(list(text)),
  mainText: optional(nullable(text)),
  markdown: optional(nullable(text)),
  html: optional(nullable(text)),
  jsonLd: optional(nullable(list(present))),
  openGraph: optional(nullable(texts)),
  version: optional(nullable(number)),
} satisfies Shape<api.FullRecord>;

export const CrawledPage = {
  ...PageRecord,
  document: (tree: { querySelector(selector: string): { text: string } | null }) =>
    text(tree.querySelector("body")?.text ?? ""),
} satisfies Shape<api.CrawledPage>;

export const ShownPage = {
  ...FullRecord,
  version: nullable(number),
  history: rows({ id: number, kind, at: time, version: number, kept: boolean }),
} satisfies Shape<api.ShownPage>;

export const Change = {
  id: number,
  url: text,
  kind,
  at: time,
  baseline: boolean,
  diff: optional(nullable(text)),
  fieldsBefore: optional(nullable(fields)),
  fieldsAfter: optional(nullable(fields)),
  state: optional(state),
  status: optional(PageRecord.status),
  contentType: optional(PageRecord.contentType),
  title: optional(PageRecord.title),
  description: optional(PageRecord.description),
  language: optional(PageRecord.language),
  canonical: optional(PageRecord.canonical),
  text: optional(PageRecord.text),
  fields: optional(PageRecord.fields),
  depth: optional(number),
  foundOn: optional(PageRecord.foundOn),
  redirectTo: optional(PageRecord.redirectTo),
  error: optional(PageRecord.error),
  firstCrawledAt: optional(time),
  lastCrawledAt: optional(time),
  lastChangedAt: optional(PageRecord.lastChangedAt),
  links: FullRecord.links,
  mainText: FullRecord.mainText,
  markdown: FullRecord.markdown,
  html: FullRecord.html,
  jsonLd: FullRecord.jsonLd,
  openGraph: FullRecord.openGraph,
  version: FullRecord.version,
} satisfies Shape<api.Change>;

export const VisitEvent = {
  url: text,
  state,
  status: nullable(number),
  outcome: nullable(text),
  redirectTo: nullable(text),
  error: nullable(text),
} satisfies Shape<api.VisitEvent>;

export const Tally = {
  visited: number,
  added: number,
  changed: number,
  unchanged: number,
  gone: number,
  moved: number,
  missing: number,
  failed: number,
  trapped: number,
  otherLinks: number,
} satisfies Shape<api.Tally>;

export const Summary = {
  ...Tally,
  stoppedBy: text as Check<api.StopReason>,
  queued: number,
  seconds: number,
  notes: list(text),
  onChangeError: optional(text),
} satisfies Shape<api.Summary>;

export const Progress = {
  ...Tally,
  queued: number,
  inFlight: number,
  pagesPerSecond: number,
  secondsLeft: nullable(number),
  waitingFor: nullable(text),
} satisfies Shape<api.Progress>;

export const LastRun = {
  ...Summary,
  stoppedBy: text as Check<api.StopReason | "killed">,
  startedAt: time,
  endedAt: time,
} satisfies Shape<api.LastRun>;

const urlCounts = { queued: number, crawled: number, failed: number, skipped: number };
const counts = { ...urlCounts, seeds: number };
const current = { ...counts, running: boolean, progress: nullable(object(Progress)) };

export const HostStatus = {
  ...urlCounts,
  origin: text,
  priority: number,
  due: number,
  error: nullable(text),
  pausedUntil: nullable(time),
} satisfies Shape<api.HostStatus>;

export const HostRow = { ...HostStatus, gapMs: number, gapBy: text, robots: text } satisfies Shape<api.HostRow>;

export const Activity = { ...current, runs: rows(LastRun) } satisfies Shape<api.Activity>;

export const Status = {
  ...current,
  due: number,
  lastRun: nullable(object(LastRun)),
  hosts: rows(HostStatus),
} satisfies Shape<api.Status>;

export const Copied = { ...counts, name: text } satisfies Shape<api.Copied>;

export const Pruned = { versions: number, bytes: number };

const work = { queued: number, due: number, entering: number, leaving: number, seconds: number };

export const HostPlan = { ...work, origin: text } satisfies Shape<api.HostPlan>;

export const Plan = {
  ...work,
  visits: number,
  examples: object({ entering: list(text), leaving: list(text) }),
  freshness: nullable(object({ now: number, afterRun: number })),
  keepsUp: boolean,
  everySeconds: number,
  hosts: rows(HostPlan),
  notes: list(text),
} satisfies Shape<api.Plan>;

export const SearchHit = {
  url: text,
  title: nullable(text),
  snippet: text,
  highlights: some((range: [number, number]) => list(number)([range[0], range[1]])),
} satisfies Shape<api.SearchHit>;

export const SeedRow = {
  url: text,
  priority: nullable(number),
  every: nullable(text),
  source: text,
  addedAt: time,
} satisfies Shape<api.SeedRow>;

export const SettingRow = { key: text, value: text, source: text, help: text } satisfies Shape<api.SettingRow>;

export const Survey = {
  sampled: boolean,
  due: number,
  growth: rows({ at: number, pages: number }),
  ages: rows({ underMs: nullable(number), pages: number }),
  statuses: rows({ status: present as Check<number | "2xx" | null>, pages: number }),
} satisfies Shape<api.Survey>;

export const Section = {
  prefix: text,
  rest: nullable(text),
  pages: number,
  errors: number,
  ageMs: number,
} satisfies Shape<api.Section>;

export const Sections = { prefix: text, sampled: boolean, sections: rows(Section) } satisfies Shape<api.Sections>;

export const UrlRow = {
  id: number,
  url: text,
  depth: number,
  skip: nullable(text),
  state: nullable(state),
  status: nullable(number),
  title: nullable(text),
  lastCrawledAt: nullable(time),
} satisfies Shape<api.UrlRow>;

export const Why = {
  url: text,
  stage: text,
  reason: nullable(text),
  rule: nullable(text),
  explanation: text,
  foundOn: nullable(text),
  path: list(text),
  nextDueAt: nullable(time),
} satisfies Shape<api.Why>;

export const DiffPart = { kind: text, text } satisfies Shape<api.DiffPart>;

const skipped = { url: text, reason: nullable(text), foundOn: nullable(text) };

/** The fields stand in the order of the CSV columns. */
export const ReportRows = {
  broken: { url: text, status: nullable(number), error: nullable(text), linkedFrom: some(text) },
  redirects: {
    url: text,
    status: nullable(number),
    hops: number,
    loop: boolean,
    finalUrl: text,
    finalStatus: nullable(number),
    chain: some(text),
  },
  errors: { url: text, status: nullable(number), error: text, lastCrawledAt: nullable(time) },
  skipped,
  traps: skipped,
  duplicates: { kind: text, urls: some(text) },
} satisfies { [Name in api.ReportName]?: Shape<api.ReportRows[Name]> };

export const Flag = {
  name: text,
  type: text,
  repeatable: boolean,
  remembered: boolean,
  placeholder: text,
  defaultText: text,
  help: text,
  group: text,
  alias: optional(text),
} satisfies Shape<(typeof api.FLAGS)[number]>;

export const FetchRequest = {
  url: text,
  method: optional(text),
  body: optional(present as Check<Uint8Array>),
  headers: (value: Readonly<Record<string, string>>) => some(text)(Object.values(value)),
  allowPrivate: boolean,
  bodyLimit: (limit: (status: number, headers: api.Headers) => number) => assert.equal(typeof limit, "function"),
  truncate: optional(boolean),
  onSent: optional((sent: () => void) => assert.equal(typeof sent, "function")),
} satisfies Shape<api.FetchRequest>;

export const FetchResponse = {
  kind: (value: "response") => assert.equal(value, "response"),
  status: number,
  headers,
  body: nullable((value: Uint8Array) => assert(value instanceof Uint8Array)),
} satisfies Shape<api.FetchResponse>;

export const FetchFailure = {
  kind: (value: "failure") => assert.equal(value, "failure"),
  code: text as Check<api.FailureCode>,
  message: text,
  status: optional(number),
  headers: optional(headers),
} satisfies Shape<api.FetchFailure>;

export const Dashboard = { url: text, close: callable } satisfies Shape<dashboard.Dashboard>;
