import type { Settings } from "../model/settings.js";
import { productToken } from "../parse/robots.js";
import { spendsByWorth } from "../policy/budget.js";
import {
  choice,
  count,
  deadline,
  duration,
  durationOrNever,
  inputFile,
  type Kind,
  limit,
  outputPath,
  searchWord,
  shellCommand,
  size,
  toggle,
  versions,
  word,
} from "./kinds.js";
import { header, proxy, userAgent, userName, webAddress, webhook } from "./request-kinds.js";
import { hostPriority, parameterName, pattern, ruledInterval } from "./rule-kinds.js";
import { addedSelector, field, patternSelector, patternText, selector } from "./selector-kinds.js";
import { VERSION } from "./version.js";

const WHAT = "What to crawl";
const WHEN = "Order and revisits";
const KEEP = "What to keep";
const CHANGES = "Changes";
const NOTIFY = "Notifications";
const POLITENESS = "Politeness";
const ACCESS = "Access";
const LIMITS = "Limits";
const BUDGETS = "Budgets for this run";

/** The stored decisions that a setting can put out of date: origins' priorities, URLs' scope and rules, and due times. */
export const SWEEPS = ["ranks", "places", "times"] as const;
export type Sweep = (typeof SWEEPS)[number];

interface Row {
  kind: Kind;
  /** As it would be typed. Without one the value is null, or an empty list. */
  default?: string;
  /** Its name in `Settings`, if that is not the row's own. */
  field?: string;
  /** One that is not belongs to a single run, which keeps its value whatever is edited meanwhile. */
  remembered?: boolean;
  /** The sweeps that a new value needs. A function picks the part of the value that matters to its sweep. */
  sweeps?: Partial<Record<Sweep, true | ((settings: Settings) => unknown)>>;
  repeatable?: boolean;
  /** Whether a host's table in the config file may set it. */
  byHost?: boolean;
  /** What a run that has this switch on without being given it says about that. */
  caution?: string;
  /** The variable of the environment that a crawl takes it from, unless a flag gives it. */
  variable?: string;
  /** A crawl that has used this secret does not go on without it. */
  isNeededAgain?: boolean;
  alias?: string;
  group?: string;
  help?: string;
}

/** Every setting. Flags, keys of the config file, the library's options and `Settings` all come from here. */
// biome-ignore format: a row is easier to find and to add when its facts come first and its help is on a line of its own
export const TABLE = {
  seeds: { kind: inputFile, field: "seedFile", remembered: true, group: WHAT,
    help: "File of URLs to start from, read again at every run" },
  config: { kind: inputFile, remembered: true, group: WHAT,
    help: "TOML file of settings; a new database uses ./crawlite.toml" },
  scope: { kind: choice("host", "prefix", "domain", "any"), default: "host", remembered: true, group: WHAT,
    sweeps: { ranks: true, places: true },
    help: "How far from a seed to follow links" },
  include: { kind: pattern, remembered: true, repeatable: true, group: WHAT, sweeps: { places: true },
    help: "Follow only links that match, such as /docs/; --exclude overrides it" },
  exclude: { kind: pattern, remembered: true, repeatable: true, group: WHAT, sweeps: { places: true },
    help: "Skip links that match, such as /*.pdf$" },
  maxDepth: { kind: limit, default: "none", remembered: true, group: WHAT,
    sweeps: { places: true, times: (s) => s.maxDepth > 0 },
    help: "Go at most this many links from a seed" },
  sitemaps: { kind: toggle, default: "true", remembered: true, group: WHAT, sweeps: { times: true },
    help: "Find pages through sitemaps" },
  feeds: { kind: toggle, default: "true", remembered: true, group: WHAT, sweeps: { places: true, times: true },
    help: "Find pages through RSS, Atom and JSON feeds" },
  llmsTxt: { kind: toggle, default: "false", remembered: true, group: WHAT,
    help: "Request /llms.txt from every site, even if nothing links to it" },
  trapGuard: { kind: toggle, default: "true", remembered: true, group: WHAT, sweeps: { places: true },
    help: "Stop following endless calendars, filters and the like" },
  ignoreNofollow: { kind: toggle, default: "false", remembered: true, caution: "nofollow is ignored", group: WHAT,
    sweeps: { places: true },
    help: "Follow links on pages that are marked nofollow" },
  treatAsContent: { kind: pattern, remembered: true, repeatable: true, group: WHAT, sweeps: { places: true },
    help: "Treat URLs that match as ordinary pages, never as actions, tools, copies or walls" },
  dropParam: { kind: parameterName, field: "dropParams", remembered: true, repeatable: true, group: WHAT,
    help: "Remove this query parameter from URLs, including known ones" },
  checkExternal: { kind: toggle, default: "false", remembered: true, group: WHAT, sweeps: { places: true, times: true },
    help: "Check the status of links that are out of scope" },
  checkAssets: { kind: toggle, default: "false", remembered: true, group: WHAT, sweeps: { places: true, times: true },
    help: "Check the status of images, scripts and styles" },
  assets: { kind: toggle, default: "false", remembered: true, group: WHAT, sweeps: { places: true, times: true },
    help: "Store the images, styles, scripts and fonts that pages use" },
  download: { kind: pattern, field: "downloads", remembered: true, repeatable: true, group: WHAT,
    sweeps: { places: true, times: true },
    help: "Store linked files that match, of any type" },
  pdf: { kind: toggle, default: "false", remembered: true, group: WHAT, sweeps: { places: true },
    help: "Read the title and text of PDFs" },
  render: { kind: pattern, remembered: true, repeatable: true, group: WHAT, sweeps: { places: true },
    help: "Load pages that match in a headless browser" },
  waitFor: { kind: selector, remembered: true, group: WHAT, sweeps: { places: true },
    help: "With --render, wait until this element appears" },

  priority: { kind: hostPriority, field: "priorities", remembered: true, repeatable: true, byHost: true, group: WHEN,
    sweeps: { ranks: true },
    help: "Crawl hosts with a higher N first; other hosts have 0" },
  order: { kind: choice("bfs", "dfs"), default: "bfs", remembered: true, group: WHEN,
    help: "Crawl each host breadth first or depth first" },
  recrawlAfter: { kind: ruledInterval, default: "24h", remembered: true, repeatable: true, byHost: true, group: WHEN,
    sweeps: { places: (s) => s.recrawlRules.map(({ rule }) => rule), times: (s) => [s.recrawlMs, s.recrawlRules] },
    help: "Time until a page is revisited" },
  adaptive: { kind: toggle, default: "false", remembered: true, group: WHEN,
    sweeps: { places: true, times: (s) => s.adaptive && [spendsByWorth(s)] },
    help: "Learn how often each page changes, and revisit the busiest pages most" },
  minInterval: { kind: duration, default: "1h", field: "minIntervalMs", remembered: true, group: WHEN,
    sweeps: { times: (s) => s.adaptive && s.minIntervalMs },
    help: "Shortest interval that --adaptive may choose" },
  maxInterval: { kind: duration, default: "30d", field: "maxIntervalMs", remembered: true, group: WHEN,
    sweeps: { times: (s) => s.adaptive && s.maxIntervalMs },
    help: "Longest interval that --adaptive may choose" },
  watch: { kind: toggle, default: "false", group: WHEN, sweeps: { times: true },
    help: "Keep running, revisit pages as they fall due, and wait out any outage" },

  store: { kind: choice("html", "text", "none"), default: "html", remembered: true, group: KEEP,
    sweeps: { places: true },
    help: "Keep each page's response, only its text, or only its record" },
  keepVersions: { kind: versions, default: "20", remembered: true, group: KEEP,
    help: "How many versions of each page to keep" },
  extract: { kind: field, remembered: true, repeatable: true, group: KEEP,
    sweeps: { places: (s) => s.store !== "html" && s.extract },
    help: "Take a named field from each page; NAME[] collects all matches" },
  contentSelector: { kind: patternSelector, field: "contentSelectors", remembered: true, repeatable: true, byHost: true,
    group: KEEP, sweeps: { places: (s) => s.store !== "html" && s.contentSelectors },
    help: "Use this part of a page as its main content" },

  changeSelector: { kind: patternSelector, field: "changeSelectors", remembered: true, repeatable: true, byHost: true,
    group: CHANGES,
    help: "Count only changes in this part of a page" },
  ignoreSelector: { kind: addedSelector, field: "ignoreSelectors", remembered: true, repeatable: true, byHost: true,
    group: CHANGES,
    help: "Ignore changes in this part of a page; join selectors that have no PATTERN with commas" },
  ignoreText: { kind: patternText, field: "ignoreTexts", remembered: true, repeatable: true, byHost: true, group: CHANGES,
    help: "Ignore changes in lines that match; * matches anything" },
  requireSelector: { kind: patternSelector, field: "requireSelectors", remembered: true, repeatable: true, byHost: true,
    group: CHANGES,
    help: "Count a page without this element as failed, and keep its stored version" },
  downAfter: { kind: durationOrNever, default: "2d", field: "downAfterMs", remembered: true, group: CHANGES,
    help: "Report a site or a seed as down once it has failed for this long" },
  allPages: { kind: toggle, default: "false", remembered: true, group: CHANGES,
    help: "Include tool pages, such as edit forms, and duplicates in the mirror, search, changes and hooks" },

  onChange: { kind: shellCommand, group: NOTIFY,
    help: "Pipe new changes to this command, as JSON Lines" },
  notifyFormat: { kind: choice("jsonl", "digest"), default: "jsonl", group: NOTIFY,
    help: "What --on-change receives: JSON Lines, or a readable digest" },
  webhook: { kind: webhook, variable: "CRAWLITE_WEBHOOK", group: NOTIFY,
    help: "Post a digest of new changes here; never stored; by default $CRAWLITE_WEBHOOK" },
  webhookFormat: { kind: choice("json", "slack", "discord", "ntfy"), group: NOTIFY,
    help: "The message format for --webhook; by default chosen by its host" },
  notifyInclude: { kind: pattern, repeatable: true, group: NOTIFY,
    help: "Send --on-change and --webhook only the changes of URLs that match" },
  notifyMatch: { kind: searchWord, repeatable: true, group: NOTIFY,
    help: "Send only the changes that add or remove a line with this word" },

  delay: { kind: duration, default: "500ms", field: "delayMs", remembered: true, byHost: true, group: POLITENESS,
    help: "Minimum gap between requests to one host" },
  perHost: { kind: count(1, 10_000), default: "2", remembered: true, byHost: true, group: POLITENESS,
    help: "Maximum requests at a time to one host" },
  concurrency: { kind: count(1, 10_000), default: "32", remembered: true, group: POLITENESS,
    help: "Maximum requests at a time to all hosts together" },
  userAgent: { kind: userAgent, default: `crawlite/${VERSION}`, remembered: true, group: POLITENESS,
    sweeps: { places: (s) => s.ignoreRobots || productToken(s.userAgent) },
    help: "The User-Agent header; its first word selects the rules in robots.txt" },
  ignoreRobots: { kind: toggle, default: "false", remembered: true, caution: "robots.txt is ignored", group: POLITENESS,
    sweeps: { places: true },
    help: "Fetch what robots.txt forbids" },

  timeout: { kind: deadline, default: "60s", field: "timeoutMs", remembered: true, byHost: true, group: LIMITS,
    help: "Deadline for one whole request" },
  retries: { kind: count(0, 100), default: "2", remembered: true, group: LIMITS,
    help: "How many times to retry a failed request in the same run" },
  patience: { kind: durationOrNever, default: "5m", field: "patienceMs", remembered: true, group: LIMITS,
    help: "How long to wait for a host that stopped answering or sent Retry-After" },
  waitOnline: { kind: duration, default: "0", field: "waitOnlineMs", group: LIMITS,
    help: "If no host answers at the start, wait this long for the network" },
  maxBody: { kind: size(1, 2 ** 30), default: "10MB", field: "maxBodyBytes", remembered: true, group: LIMITS,
    help: "Largest page to read, after decompression" },
  maxFile: { kind: size(1), default: "100MB", field: "maxFileBytes", remembered: true, group: LIMITS,
    help: "Largest file that --assets or --download stores" },
  minFree: { kind: size(), default: "500MB", field: "minFreeBytes", remembered: true, group: LIMITS,
    help: "Stop cleanly when free disk space falls below this" },

  allowPrivate: { kind: toggle, default: "false", remembered: true, caution: "private addresses are allowed", group: ACCESS,
    sweeps: { places: true },
    help: "Allow private and loopback addresses other than those of the seeds" },
  caFile: { kind: inputFile, remembered: true, group: ACCESS,
    help: "Also trust the certificate authorities in this PEM, DER or PKCS #7 file" },
  cookies: { kind: inputFile, field: "cookieFile", remembered: true, group: ACCESS,
    sweeps: { places: (s) => [s.hasCredentials, s.cookieFile, s.loginUrl, s.loginUser] },
    help: "Cookie file in Netscape format" },
  loginUrl: { kind: webAddress, remembered: true, group: ACCESS,
    help: "The page that has the sign-in form" },
  loginUser: { kind: userName, remembered: true, group: ACCESS,
    help: "User name to sign in with; the password comes from $CRAWLITE_PASSWORD or --password-file" },
  passwordFile: { kind: inputFile, remembered: true, group: ACCESS,
    help: "File whose first line is the password for --login-url" },
  loginCommand: { kind: shellCommand, group: ACCESS,
    help: "Run this when a sign-in is needed; it must refresh the --cookies file" },
  header: { kind: header, field: "headers", repeatable: true, isNeededAgain: true, alias: "H", group: ACCESS,
    help: "Send this header, to the hosts of seeds only; never stored" },
  proxy: { kind: proxy, isNeededAgain: true, group: ACCESS,
    help: "HTTP or HTTPS proxy for every request; never stored" },

  maxPages: { kind: limit, default: "none", group: BUDGETS,
    help: "Stop after this many pages" },
  maxTime: { kind: durationOrNever, default: "none", field: "maxTimeMs", group: BUDGETS,
    help: "Stop after this long" },
  maxPagesPerHost: { kind: limit, default: "none", byHost: true, group: BUDGETS,
    help: "Stop crawling a host after this many pages" },
  maxTimePerHost: { kind: durationOrNever, default: "none", field: "maxTimePerHostMs", byHost: true, group: BUDGETS,
    help: "Stop crawling a host after this long" },
} as const satisfies Record<string, Row & { group: string; help: string }>;

/** Flags that the command line defines itself, for which the config file may hold a default. */
export const COMMAND_TABLE = {
  db: { kind: outputPath },
  format: { kind: word },
  output: { kind: outputPath },
  bom: { kind: toggle },
  json: { kind: toggle },
  verbose: { kind: toggle },
  quiet: { kind: toggle },
} as const satisfies Record<string, Row>;

export interface Setting extends Row {
  /** In camel case, as the library and the database have it. */
  key: string;
  /** In kebab case, as flags and messages have it. */
  name: string;
}

function settingsOf(table: Record<string, Row>): readonly Setting[] {
  return Object.entries(table).map(([key, row]) => ({ ...row, key, name: key.replace(/[A-Z]/g, "-$&").toLowerCase() }));
}

export const SETTINGS = settingsOf(TABLE);
export const COMMAND_SETTINGS = settingsOf(COMMAND_TABLE);
export const ALL_SETTINGS = [...SETTINGS, ...COMMAND_SETTINGS];

export interface Flag {
  name: string;
  type: "switch" | "value";
  repeatable: boolean;
  remembered: boolean;
  /** Empty for a switch. */
  placeholder: string;
  /** "on" or "off" for a switch; empty if there is no default. */
  defaultText: string;
  help: string;
  group: string;
  alias?: string;
}

export const FLAGS: readonly Flag[] = SETTINGS.map(({ name, kind, alias, ...row }) => ({
  name,
  type: kind === toggle ? "switch" : "value",
  repeatable: row.repeatable ?? false,
  remembered: row.remembered ?? false,
  placeholder: kind.placeholder,
  defaultText: kind === toggle ? (row.default === "true" ? "on" : "off") : (row.default ?? ""),
  help: row.help ?? "",
  group: row.group ?? "",
  ...(alias && { alias }),
}));
