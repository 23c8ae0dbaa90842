import { countEdit } from "../../admin/edit-count.js";
import { applyRules } from "../../admin/rescope.js";
import {
  addSeeds,
  followSeedList,
  isListElsewhere,
  parseSeedLines,
  readSeedList,
  type SeedList,
} from "../../admin/seeding.js";
import { localSeedFile, readCookies } from "../../admin/user-files.js";
import type { Given } from "../../config/options.js";
import { rememberSeedFile, resolveSettings } from "../../config/resolve.js";
import { findBrowser } from "../../fetch/browser/find-browser.js";
import { UsageError } from "../../model/errors.js";
import type { SeedSpec } from "../../model/seed.js";
import type { Settings } from "../../model/settings.js";
import type { FileCookie } from "../../parse/http/cookie-file.js";
import { Rules } from "../../rules.js";
import type { Store } from "../../store/store.js";

/** The key under which a store keeps the remembered settings. */
export const SETTINGS = "settings";
const NO_FLAGS: Given = { texts: {}, seedLines: [] };

/** All that a user has asked of one run, read and checked. */
export interface Job {
  settings: Settings;
  remembered: string;
  seeds: SeedSpec[];
  /** Null if the seed file is on another machine, and the stored seeds are to stay as they are. */
  list: SeedList | null;
  cookiesByDomain: Map<string, FileCookie[]>;
  warnings: string[];
}

interface Place {
  cwd: string;
  now: number;
  /** The files that the crawl remembers may be on another machine. */
  isShared: boolean;
}

/** Writes nothing, so that bad input harms nothing. `store` is null for a database that has yet to be made. */
export async function prepareJob(store: Store | null, given: Given, { cwd, now, isShared }: Place): Promise<Job> {
  const seeds = parseSeedLines(given.seedLines);
  const hasSeeds = seeds.length > 0 || (store !== null && (await store.seeds.list(0, 1)).length > 0);
  const resolve = (remembered: string | null) =>
    resolveSettings({ given, remembered, purpose: "crawl", cwd, isShared });
  let resolved = resolve((await store?.meta.get(SETTINGS)) ?? null);
  const { seedFile, configSeeds } = resolved.settings;
  const local = seedFile === null ? localSeedFile(cwd) : null;
  const takesLocal = local !== null && !hasSeeds && configSeeds.length === 0;
  if (takesLocal) resolved = resolve(rememberSeedFile(resolved.remembered, local.path));

  const { settings, remembered, warnings } = resolved;
  if (local?.startsWithSeed && !takesLocal) {
    warnings.push(`${local.path} holds URLs and is not in use; give --seeds ${local.path} to crawl them too`);
  }
  if (settings.render.length > 0) findBrowser();
  const isElsewhere = hasSeeds && isListElsewhere(settings, isShared);
  if (isElsewhere)
    warnings.push(`the seeds file ${settings.seedFile} is not on this machine, so the seeds stay as they are`);
  const list = isElsewhere ? null : readSeedList(settings);
  if (!hasSeeds && list?.isEmpty) throw noSeeds(list);
  return {
    settings,
    remembered,
    seeds,
    list,
    cookiesByDomain: readCookies(settings.cookieFile, now, warnings),
    warnings,
  };
}

/** Stores a job's settings and seeds. The lock must be held. */
export async function storeJob(store: Store, job: Job, now: number, warn: (message: string) => void): Promise<void> {
  const { remembered, list, settings } = job;
  const before = { settings: await store.meta.get(SETTINGS), scopeVersion: await store.sweep.scopeVersion() };
  await store.meta.update(SETTINGS, () => remembered);
  for (const warning of job.warnings) warn(warning);
  await addSeeds(store, job.seeds, settings, now);
  if (list) {
    for (const warning of await followSeedList(store, list, settings, now)) warn(warning);
    // The text may be a million lines, and the run has no more use for it.
    list.text = "";
  }
  // For workers that are at it already.
  if (remembered !== before.settings || (await store.sweep.scopeVersion()) !== before.scopeVersion)
    await countEdit(store);
  if ((await store.seeds.list(0, 1)).length > 0) return;
  await applyRules(store, new Rules(store, job.settings));
  throw noSeeds(job.list);
}

/** What a new database remembers: the folder's config file, if there is one. */
export function firstSettings(cwd: string): string {
  return resolveSettings({ given: NO_FLAGS, remembered: null, purpose: "read", cwd }).remembered;
}

/** The settings as they are remembered, under any that are `given`. */
export async function storedSettings(store: Store, cwd: string, given = NO_FLAGS): Promise<Settings> {
  return resolveSettings({ given, remembered: await store.meta.get(SETTINGS), purpose: "read", cwd }).settings;
}

/** The settings of a run in progress, after the remembered ones were edited. */
export async function reloadSettings(store: Store, cwd: string, running: Settings): Promise<Settings> {
  const { maxPages, maxTimeMs, maxPagesPerHost, maxTimePerHostMs, headers, proxy, watch, onChange } = running;
  const ofThisRun = { maxPages, maxTimeMs, maxPagesPerHost, maxTimePerHostMs, headers, proxy, watch, onChange };
  return { ...(await storedSettings(store, cwd)), ...ofThisRun };
}

function noSeeds(list: SeedList | null): UsageError {
  return new UsageError(
    `no seeds: give a URL, as in \`crawlite crawl https://example.com\`, or list some in ${list?.path ?? "seed.txt"}`,
  );
}
