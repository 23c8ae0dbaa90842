// Every option, under the name of its type, with a value in each form that it takes.
import { Writable } from "node:stream";
import { rootCertificates } from "node:tls";
import type * as api from "crawlite";
import * as unions from "./unions.js";

type Forms<Options> = { [Key in keyof Options]?: readonly Options[Key][] };

/** Each form as an options object of its own. */
export function each<Table extends Record<string, readonly unknown[]>>(
  table: Table,
): { [Key in keyof Table]?: Table[Key][number] }[] {
  return Object.entries(table).flatMap(([key, forms]) => forms.map((form) => ({ [key]: form }) as never));
}

/** As `each`, and every option as `undefined` too, which a program may pass for one that it does not have. */
export function eachOrNone<Table extends Record<string, readonly unknown[]>>(
  table: Table,
): { [Key in keyof Table]?: Table[Key][number] | undefined }[] {
  return [...each(table), Object.fromEntries(Object.keys(table).map((key) => [key, undefined])) as never];
}

const ignore = (): void => {};

export const Duration = ["1h30m", 7_200_000] satisfies api.Duration[];
export const Limit = [5, Infinity, "none"] satisfies api.Limit[];
export const Size = ["64KB", 4096] satisfies api.Size[];
export const Time = ["1d", "2020-01-01T00:00:00Z", 86_400_000, new Date(0)] satisfies api.Time[];
export const Output = [
  "out/pages.jsonl",
  new Writable({ write: (_chunk, _encoding, done) => done() }),
] satisfies api.Output[];

const SWITCH = [true, false];
const PATTERNS = ["/docs/", ["/docs/", "/*.pdf$"]] as const;
const COLUMNS = [["url", "title"]] as const;

export const SettingOptions = {
  seeds: ["seed.txt", "http://127.0.0.1:1/", ["http://127.0.0.1:1/ priority=2 every=1h"] as const],
  config: ["other.toml"],
  scope: ["host", "prefix", "domain", "any"],
  include: PATTERNS,
  exclude: PATTERNS,
  maxDepth: Limit,
  sitemaps: SWITCH,
  feeds: SWITCH,
  trapGuard: SWITCH,
  checkExternal: SWITCH,
  checkAssets: SWITCH,
  pdf: SWITCH,
  render: PATTERNS,
  priority: ["example.com=5", { "example.com": 5 }, ["a.example=1", { "b.example": 2 }] as const],
  order: ["bfs", "dfs"],
  recrawlAfter: [
    ...Duration,
    "never",
    { "*": "7d", "/news/": 3_600_000 },
    ["7d", 60_000, { "example.com": "1h" }] as const,
  ],
  adaptive: SWITCH,
  minInterval: Duration,
  maxInterval: Duration,
  watch: SWITCH,
  store: ["html", "text", "none"],
  keepVersions: Limit,
  extract: ["heading=h1", { heading: "h1" }, ["links[]=a@href", { heading: "h1" }] as const],
  changeSelector: ["main"],
  ignoreSelector: [".ad"],
  requireSelector: ["body"],
  onChange: ["exit 0"],
  delay: Duration,
  perHost: [4],
  concurrency: [8],
  userAgent: ["tester/1.0"],
  ignoreRobots: SWITCH,
  timeout: Duration,
  retries: [0],
  patience: [...Duration, "never"],
  maxBody: Size,
  minFree: Size,
  allowPrivate: SWITCH,
  cookies: ["cookies.txt"],
  header: ["X-One: 1", { "X-One": "1" }, ["X-One: 1", { "X-Two": "2" }] as const],
  proxy: ["http://127.0.0.1:1"],
  maxPages: Limit,
  maxTime: [...Duration, "none"],
  maxPagesPerHost: Limit,
  maxTimePerHost: [...Duration, "none"],
} satisfies Forms<api.SettingOptions>;

export const Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(ms: number, wake: () => void) {
    const timer = setTimeout(wake, ms);
    return () => clearTimeout(timer);
  },
} satisfies api.Clock;

export const Fetcher = {
  fetch: async (_request: api.FetchRequest, _signal: AbortSignal): Promise<api.FetchResult> => ({
    kind: "response",
    status: 404,
    headers: {},
    body: null,
  }),
  close: async () => {},
} satisfies api.Fetcher;

export const CrawlerOptions = {
  db: ["other.db"],
  create: [true],
  cwd: ["."],
  clock: [Clock, { now: Clock.now }],
  fetcher: [Fetcher, { fetch: Fetcher.fetch }],
} satisfies Forms<api.CrawlerOptions>;

export const CrawlOptions = {
  signal: [new AbortController().signal],
  onPage: [ignore, async () => 1],
  onVisit: [ignore],
  onProgress: [ignore],
  onWarning: [ignore],
} satisfies Forms<api.CrawlOptions>;

export const PageFilter = {
  since: Time,
  include: PATTERNS,
  columns: COLUMNS,
  history: SWITCH,
  extract: ["first=p", ["first=p"] as const, { first: "p" }],
} satisfies Forms<api.PageFilter>;

export const ExportOptions = { ...PageFilter, format: ["jsonl"], output: Output } satisfies Forms<api.ExportOptions>;

export const ChangeOptions = {
  since: Time,
  kind: ["added" as string, unions.ChangeKind as readonly string[]],
  baseline: SWITCH,
  diff: SWITCH,
  columns: COLUMNS,
  cursor: ["forms"],
  peek: [false],
  limit: [1, "1"],
  before: [2],
  urlPart: ["news"],
} satisfies Forms<api.ChangeOptions>;

export const ShowOptions = {
  at: ["0", new Date("2200-01-01"), Date.parse("2200-01-01")],
  columns: COLUMNS,
} satisfies Forms<api.ShowOptions>;
export const SearchOptions = {
  limit: [1, "1"],
  onProgress: [(_share: number) => {}],
} satisfies Forms<api.SearchOptions>;
export const ReportOptions = { quick: SWITCH } satisfies Forms<api.ReportOptions>;
export const PruneOptions = { keepVersions: [5, "5"], olderThan: Time } satisfies Forms<api.PruneOptions>;
export const CopyOptions = { onProgress: [(_rows: number) => {}] } satisfies Forms<api.CopyOptions>;
export const HostOptions = {
  part: ["127"],
  troubled: SWITCH,
  offset: [0],
  limit: [1],
} satisfies Forms<api.HostOptions>;

export const UrlOptions = {
  stage: ["crawled", "queued", "skipped"] as string[],
  part: ["news"],
  after: [1],
  limit: [1],
} satisfies Forms<api.UrlOptions>;

export const HttpFetcherOptions = {
  proxy: [undefined as string | undefined],
  env: [{ NO_PROXY: "*" }],
  lookup: [async (_hostname: string, _signal: AbortSignal): Promise<readonly string[]> => ["127.0.0.1"]],
  connectTimeoutMs: [30_000],
  bufferBytes: [1 << 20],
  ca: rootCertificates.slice(0, 1),
} satisfies Forms<api.HttpFetcherOptions>;
