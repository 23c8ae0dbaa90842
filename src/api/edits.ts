import type { Forgotten } from "../admin/forget.js";
import { requeue } from "../admin/requeue.js";
import { addSeeds, parseNewSeeds, parseSeedLines, removeSeeds } from "../admin/seeding.js";
import { SETTINGS_KEY } from "../admin/stored-settings.js";
import { describeSettings, setSetting, unsetSetting } from "../config/edit.js";
import { checkPattern, type SettingRow } from "../config/options.js";
import { type Pause, pausesOf } from "../report/status/hosts.js";
import { type SeedRow, seedRows } from "../report/status/seeds.js";
import type { CrawlerHandle } from "./crawler-handle.js";
import type { Parts } from "./parts.js";

interface RequeueOptions {
  pattern?: string | undefined;
  /** Only the pages whose last visit failed. */
  failed?: boolean | undefined;
  /** Hears of each host whose pause or back-off has been lifted. */
  onLift?: ((pause: Pause) => void) | undefined;
}

export interface EditsApi {
  readonly seeds: {
    /** Each is a line as in a seed file: a URL, optionally with `priority=N` and `every=DURATION`. Gives how many are new. */
    add(lines: readonly string[]): Promise<number>;
    /** Stops their crawl and keeps their pages. Gives the URLs that were seeds. */
    remove(urls: readonly string[]): Promise<string[]>;
    list(): AsyncIterable<SeedRow>;
  };
  /** Makes crawled pages due now, and gives URLs that were cut off as traps another chance. Gives their number. */
  requeue(which?: RequeueOptions): Promise<number>;
  /**
   * Deletes the pages that match a pattern or a host rule, with their history, and excludes them from now on.
   * Throws LockedError while a crawl is running.
   */
  forget(what: string, options?: { dryRun?: boolean | undefined }): Promise<Forgotten>;
  readonly config: {
    list(): Promise<SettingRow[]>;
    set(key: string, value: string): Promise<void>;
    /** With `value`, takes just that entry out of a repeatable setting. */
    unset(key: string, value?: string): Promise<void>;
  };
}

export function editsApi(handle: CrawlerHandle, parts: Parts): EditsApi {
  const { clock, cwd, given } = handle;
  return {
    seeds: {
      async add(lines) {
        const seeds = parseNewSeeds(lines);
        return handle.edit((store, settings) => addSeeds(store, seeds, settings, clock.now()));
      },
      async remove(lines) {
        const urls = parseSeedLines(lines).map(({ url }) => url);
        return handle.edit((store, settings) => removeSeeds(store, urls, settings));
      },
      async *list() {
        yield* seedRows(await handle.store());
      },
    },
    async requeue({ pattern, failed = false, onLift } = {}) {
      const checked = pattern === undefined ? undefined : checkPattern(pattern);
      const { requeued, lifted } = await handle.edit((store) => requeue(store, checked, failed));
      for (const pause of pausesOf(lifted, clock.now())) onLift?.(pause);
      return requeued;
    },
    async forget(what, { dryRun = false } = {}) {
      const { checkTarget, forget, preview } = await import("../admin/forget.js");
      const target = checkTarget(what);
      if (dryRun) return preview(await handle.store(), (await parts.source()).settings, target);
      const place = { cwd, now: clock.now(), isShared: handle.location.isShared };
      return handle.edit((store, settings) => forget(store, settings, target, place));
    },
    config: {
      list: async () => describeSettings((await (await handle.existing())?.meta.get(SETTINGS_KEY)) ?? null, given, cwd),
      set: (key, value) => handle.editSettings((remembered) => setSetting(remembered, key, value, cwd)),
      unset: (key, value) => handle.editSettings((remembered) => unsetSetting(remembered, key, value, cwd)),
    },
  };
}
