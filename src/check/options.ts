import { loadLayers } from "../config/layers.js";
import { shown } from "../config/names.js";
import { suggestion } from "../config/suggestion.js";
import { checkOptions, mergeGiven, type SettingOptions } from "../config/options.js";
import { resolveSettings } from "../config/resolve.js";
import { SETTINGS } from "../config/table.js";
import type { Clock } from "../model/clock.js";
import { UsageError } from "../model/errors.js";
import type { Fetcher } from "../model/fetcher.js";
import type { VisitEvent } from "../model/hooks.js";
import type { Progress } from "../model/run.js";
import type { Settings } from "../model/settings.js";
import { normalizeUrl } from "../parse/url.js";
import { OWN_ORIGIN } from "./site.js";

/** The settings of a crawl that bear on a check. */
// biome-ignore format: a line for each group
const KEYS = [
  "config", "scope", "include", "exclude", "maxDepth", "sitemaps", "trapGuard", "ignoreNofollow", "treatAsContent",
  "dropParam", "checkExternal", "render", "waitFor",
  "delay", "perHost", "concurrency", "userAgent", "ignoreRobots",
  "timeout", "retries", "patience", "maxBody", "minFree",
  "allowPrivate", "caFile", "cookies", "loginUrl", "loginUser", "passwordFile", "loginCommand", "header", "proxy",
  "maxPages", "maxTime",
] as const satisfies readonly (keyof SettingOptions)[];

/** Their names as flags. */
export const CHECK_SETTINGS: readonly string[] = SETTINGS.filter(({ key }) => KEYS.some((each) => each === key)).map(
  ({ name }) => name,
);

/** Where a check differs from a crawl: a job in CI should not wait long, and it stores little. */
export const CHECK_DEFAULTS = { patience: "30s", "min-free": "50MB" } as const;

export interface CheckOptions extends Pick<SettingOptions, (typeof KEYS)[number]> {
  /** Statuses that count as good: `403`, `"403,429"`, `"500-599"` or `"5xx"`. */
  accept?: number | string | readonly (number | string)[] | undefined;
  /** Anchors that may be missing, as those that scripts make are. `*` is anything. */
  ignoreAnchor?: string | readonly string[] | undefined;
  /** For a folder: the URL, or just the path, at which it will be served. */
  baseUrl?: string | undefined;
  /** For a single file: the folder of its site. */
  root?: string | undefined;
  /** A file or a `postgres://` URL, in which the check is kept for the next. By default nothing is kept. */
  db?: string | undefined;
  /** Where relative paths start. */
  cwd?: string | undefined;
  clock?: Partial<Clock> | undefined;
  /** It is not closed. */
  fetcher?: Fetcher | undefined;
  /** Stops the check, with `stoppedBy: "signal"`. */
  signal?: AbortSignal | undefined;
  onVisit?: ((visit: VisitEvent) => void) | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

/** Whatever a config file says of these is meant for a crawl. */
const FIXED = {
  seedFile: null,
  configSeeds: [],
  feeds: false,
  llmsTxt: false,
  checkAssets: true,
  assets: false,
  downloads: [],
  pdf: false,
  store: "html",
  extract: [],
  requireSelectors: [],
  recrawlMs: 0,
  recrawlRules: [],
  adaptive: false,
  watch: false,
  onChange: null,
  webhook: null,
} satisfies Partial<Settings>;

/** Unlike a new database, one that remembers nothing does not take up ./crawlite.toml. */
const NO_MEMORY = "{}";

/** Only a config file that is named is read. `remembered` lets other commands make sense of a database that is kept. */
export function settingsOf(options: object, cwd: string): { settings: Settings; remembered: string } {
  for (const [name, value] of Object.entries(options)) {
    const known: readonly string[] = name.includes("-") ? CHECK_SETTINGS : KEYS;
    if (value !== undefined && !known.includes(name))
      throw new UsageError(`a check has no option ${shown(name)}${suggestion(name, [...known])}`);
  }
  const given = mergeGiven(checkOptions({ checkAssets: true }), checkOptions(options));
  // The check's defaults are passed as flags, which override a config file. So those that the file sets are left out.
  const inFile = loadLayers(given.texts, NO_MEMORY, cwd).memory.file?.texts ?? {};
  const defaults = Object.entries(checkOptions(CHECK_DEFAULTS).texts).filter(([key]) => !(key in inFile));
  const all = mergeGiven({ texts: Object.fromEntries(defaults), seedLines: [] }, given);
  const { settings, remembered } = resolveSettings({ given: all, remembered: NO_MEMORY, purpose: "read", cwd });
  return { settings: { ...settings, ...FIXED }, remembered };
}

export function acceptedBy(accept: CheckOptions["accept"] = []): (status: number | null) => boolean {
  const ranges = [accept]
    .flat()
    .flatMap((list) => String(list).split(","))
    .map((text) => {
      const spelled = text.trim().replace(/^(\d)xx$/i, "$100-$199");
      const [, low = "", high = low] = /^([1-9]\d\d)(?:(?:-|\.\.=?)([1-9]\d\d))?$/.exec(spelled) ?? [];
      if (low !== "" && low <= high) return [Number(low), Number(high)] as const;
      throw new UsageError(`--accept takes statuses such as 403, 403,429, 500-599 or 5xx, not ${shown(text)}`);
    });
  return (status) => status !== null && ranges.some(([low, high]) => status >= low && status <= high);
}

export function ignoredAnchors(ignoreAnchor: CheckOptions["ignoreAnchor"] = []): string[] {
  return [ignoreAnchor].flat().map((name: unknown) => {
    if (typeof name === "string" && !/^#?$/.test(name)) return name.replace(/^#/, "");
    throw new UsageError("--ignore-anchor takes the name of an anchor, in which * is anything");
  });
}

/** The URL of a folder's root, with its trailing slash. */
export function baseOf(typed = "/"): string {
  const url = /^(?:https?:\/\/|\/(?!\/))[^?#]*$/i.test(typed) ? normalizeUrl(typed, OWN_ORIGIN) : null;
  if (url !== null) return url.replace(/(?<=\/)index\.html?$/, "").replace(/(?<!\/)$/, "/");
  throw new UsageError(`--base-url takes a URL such as https://example.com/docs/ or a path, not ${shown(typed)}`);
}
