import { setImmediate } from "node:timers/promises";
import { setSetting } from "../config/edit.js";
import { shown } from "../config/names.js";
import { checkPattern } from "../config/options.js";
import { hostRule } from "../config/rule-kinds.js";
import { LockedError, UsageError } from "../model/errors.js";
import type { Settings } from "../model/settings.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { dropParameters, splitUrl } from "../parse/url.js";
import { rulesForHost } from "../policy/host-rules.js";
import type { KnownRow } from "../store/aside.js";
import { deleteIndex } from "../store/indexes/index-file.js";
import type { Store } from "../store/store.js";
import { countEdit } from "./edit-count.js";
import { forgetFiles, usesOf } from "./files.js";
import { doubtAside } from "./set-aside.js";
import { SETTINGS_KEY } from "./stored-settings.js";

const URLS_PER_STEP = 2000;
const EXAMPLES = 5;
/** A pattern that matches both of these unrelated addresses is taken to match every URL. */
const UNRELATED = ["a.invalid/", "192.0.2.1:8/z?q"];

/** What `forget` has deleted, or would. */
export interface Forgotten {
  /** Crawled pages. */
  pages: number;
  versions: number;
  /** All known URLs that match, also those that are queued, skipped or forgotten already. */
  urls: number;
  /** Seeds among them. They still give the crawl its scope, and are not requested. */
  seeds: number;
  /** The patterns that keep them out, as entries of the setting `exclude`. None if no URL matches. */
  exclude: string[];
  /** The first few of the URLs. */
  examples: string[];
}

/** The URLs that a pattern or host rule stands for. */
interface Target {
  matches: (url: string) => boolean;
  exclude: string[];
}

export function checkTarget(typed: unknown): Target {
  const text = typeof typed === "string" ? typed.trim() : "";
  if (text === "")
    throw new UsageError("name what to forget: a pattern such as /private/, or a host such as example.com");
  const { data: rule } = hostRule.safeParse(text);
  if (rule !== undefined && !text.includes("/")) {
    const site = rule.replace(/^\*\./, "");
    const hasNoWww = /^www\.|^\[|^[\d.]+$/.test(site) && rule === site;
    const hosts = hasNoWww ? [site] : [site, rule === site ? `www.${site}` : rule];
    return {
      matches: (url) => rulesForHost([{ rule, value: true }], splitUrl(url).host).length > 0,
      exclude: hosts.flatMap((host) => [`${host}/`, `${host}:*`]),
    };
  }
  // An origin gets a slash, or https://example.com would also match example.community, and :80 would match :8080.
  const isOrigin = /^(?:https?:\/\/[^/?*$]+|[^/?*$]+:\d+)$/i.test(text);
  const pattern = checkPattern(text) + (isOrigin ? "/" : "");
  const matches = compileUrlPattern(pattern);
  if (["http://", "https://"].some((scheme) => UNRELATED.every((rest) => matches(scheme + rest)))) {
    throw new UsageError(
      `the pattern ${shown(text)} matches every URL. Name a folder or a host, or delete the database to start afresh.`,
    );
  }
  return { matches, exclude: [pattern] };
}

/** Counts what `forget` would delete, and writes nothing. */
export async function preview(store: Store, settings: Settings, target: Target): Promise<Forgotten> {
  const found: Forgotten = { pages: 0, versions: 0, urls: 0, seeds: 0, exclude: [], examples: [] };
  for await (const urls of matching(store, settings, target)) {
    const holdings = await store.aside.holdings(urls);
    for (const name of ["pages", "versions", "seeds"] as const) found[name] += holdings[name];
    found.urls += urls.length;
    found.exclude = target.exclude;
    found.examples.push(...urls.slice(0, EXAMPLES - found.examples.length).map(({ url }) => url));
  }
  return found;
}

interface Place {
  cwd: string;
  now: number;
  /** The database is on a server, where no lock keeps a worker out. */
  isShared: boolean;
}

/** Every step can be made again, and a URL that is forgotten still matches, so a second call finishes one that was killed. */
export async function forget(store: Store, settings: Settings, target: Target, place: Place): Promise<Forgotten> {
  // A run holds pages in memory, and would store them again.
  if (await store.runs.isRunning()) {
    throw new LockedError(`a crawl is running on ${store.name}. Stop it or let it end, and then forget again.`);
  }
  if (!place.isShared) await store.runs.lock();
  try {
    const found = await preview(store, settings, target);
    // A mistyped pattern that matches nothing must not be added to the setting `exclude`.
    if (found.urls === 0) return found;
    // First, so that a crawl after a kill does not fetch what has been deleted.
    await store.meta.update(SETTINGS_KEY, (stored) =>
      target.exclude.reduce(
        (remembered, pattern) => setSetting(remembered, "exclude", pattern, place.cwd),
        stored ?? "{}",
      ),
    );
    await countEdit(store);
    await doubtAside(store);
    const uses = await usesOf(store, settings);
    for await (const urls of matching(store, settings, target)) await store.aside.forget(urls, place.now);
    await forgetFiles(store, { ...settings, exclude: [...settings.exclude, ...target.exclude] }, uses, place.now);
    await store.aside.finishForgetting();
    const { indexPath, linkIndexPath, mirrorIndexPath } = store.upkeep;
    for (const path of [indexPath, linkIndexPath, mirrorIndexPath]) deleteIndex(path);
    await store.upkeep.erase();
    return found;
  } finally {
    if (!place.isShared) await store.runs.unlock();
  }
}

/** A variant is the same page as its plain URL, and may hold versions of it. */
async function* matching(store: Store, { dropParams }: Settings, { matches }: Target): AsyncGenerator<KnownRow[]> {
  const endId = await store.aside.lastUrlId();
  for (let afterId = 0; afterId < endId; afterId += URLS_PER_STEP) {
    const known = await store.aside.urls(afterId, afterId + URLS_PER_STEP, "all");
    const urls = known.filter(
      ({ url, role }) => matches(url) || (role === "variant" && matches(dropParameters(url, dropParams))),
    );
    if (urls.length > 0) yield urls;
    await setImmediate();
  }
}
