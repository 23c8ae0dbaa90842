import { announceEdit } from "../admin/edits.js";
import { openAtHome } from "../admin/home/at-home.js";
import { borrowedConfig, takeNotices } from "../admin/home/notices.js";
import { firstSettings, SETTINGS_KEY, storedSettings } from "../admin/stored-settings.js";
import { checkOptions, type Given, mergeGiven } from "../config/options.js";
import { type RunConfig, readRunConfig, reloadSettings, storeRunConfig } from "../crawl/run/run-config.js";
import type { Clock } from "../model/clock.js";
import { CrawliteError, LockedError, messageOf, UsageError } from "../model/errors.js";
import type { Fetcher } from "../model/fetcher.js";
import type { Hooks } from "../model/hooks.js";
import type { Summary } from "../model/run.js";
import type { Settings } from "../model/settings.js";
import { unlistedNotes } from "../report/changes/unlisted.js";
import type { Location, Store } from "../store/store.js";
import type { CrawlOptions } from "./crawl-options.js";
import { startOnChange } from "./on-change.js";

/** Owns the store and the run in progress. */
export class CrawlerHandle {
  #store: Promise<Store> | null = null;
  #running: { stop(): void; ended: Promise<unknown> } | null = null;
  #closed = false;

  constructor(
    readonly location: Location,
    readonly given: Given,
    readonly cwd: string,
    readonly clock: Clock,
    /** The user's fetcher, which lives as long as the handle; or else a way to make one for each run. */
    private readonly fetcher: Fetcher | ((settings: Settings) => Promise<Fetcher>),
  ) {}

  async store(create = true): Promise<Store> {
    if (this.#closed) throw new CrawliteError("this crawler is closed");
    this.#store ??= openAtHome(this.location, create).catch((error: unknown) => {
      this.#store = null;
      throw error;
    });
    return this.#store;
  }

  /** Null if there is no database yet. */
  async existing(): Promise<Store | null> {
    return this.#closed || this.#store || (await this.location.exists()) ? this.store() : null;
  }

  /** Makes a change from outside a run, and lets it take effect. */
  async edit<T>(change: (store: Store, settings: Settings) => Promise<T>): Promise<T> {
    const store = await this.store();
    await store.meta.update(SETTINGS_KEY, (remembered) => remembered ?? firstSettings(this.cwd));
    const result = await change(store, await storedSettings(store, this.cwd));
    await announceEdit(store, this.cwd);
    return result;
  }

  async editSettings(change: (remembered: string | null) => string): Promise<void> {
    if (!(await this.existing())) change(null);
    await this.edit((store) => store.meta.update(SETTINGS_KEY, change));
  }

  async crawl({ signal, ...options }: CrawlOptions): Promise<Summary> {
    if (this.#running) throw new LockedError(`this crawler is already running on ${this.location.name}`);
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    const run = this.#run({ ...options, signal: controller.signal });
    this.#running = { stop, ended: run.catch(() => undefined) };
    try {
      return await run;
    } finally {
      signal?.removeEventListener("abort", stop);
      this.#running = null;
    }
  }

  async #run({ signal, follow, onPage, onVisit, onProgress, onWarning, ...options }: CrawlOptions): Promise<Summary> {
    const { clock, cwd, location } = this;
    const given = mergeGiven(this.given, checkOptions(options));
    if (follow !== undefined && typeof follow !== "function")
      throw new UsageError("follow takes a function. To choose links by a pattern, give include or exclude.");
    const hooks = { signal, follow, onPage, onVisit, onProgress, onWarning };
    const warn = (message: string): void => onWarning?.(message);
    // Input is checked before a database is made or locked. If settings are edited meanwhile, it is read again.
    for (;;) {
      const place = { cwd, now: clock.now(), isShared: location.isShared };
      const config = await readRunConfig(await this.existing(), given, place);
      const fetcher = typeof this.fetcher === "function" ? await this.fetcher(config.settings) : this.fetcher;
      const store = await this.store();
      await store.runs.lock({ patienceMs: config.settings.patienceMs, signal, warn });
      try {
        const isStored = await storeRunConfig(store, config, clock.now(), { signal, warn });
        if (!isStored) continue;
        // Each notice is given only once, so it is kept for a run that has an `onWarning`.
        if (onWarning) for (const notice of await takeNotices(store, location)) warn(notice);
        const isFirst = (await store.runs.list(1)).length === 0;
        if (isFirst) for (const notice of borrowedConfig(location, config.remembered, given, cwd)) warn(notice);
        return await this.#runLocked(store, config, fetcher, hooks);
      } finally {
        if (fetcher !== this.fetcher) await fetcher.close?.();
        await store.runs.unlock();
      }
    }
  }

  async #runLocked(store: Store, config: RunConfig, fetcher: Fetcher, hooks: Hooks): Promise<Summary> {
    const { clock, cwd } = this;
    const { settings, credentials } = config;
    const { runCrawl } = await import("../crawl/run/run.js");
    const onChange = await startOnChange({ store, settings, clock, cwd, signal: hooks.signal });
    const warnOf = (problem: unknown): void => hooks.onWarning?.(messageOf(problem));
    const onLull = (): void => void onChange.run().then((untold) => Object.values(untold).forEach(warnOf), warnOf);
    const reload = () => reloadSettings(store, cwd, settings);
    const lastChangeId = await store.history.lastChangeId();
    const summary = await runCrawl({ store, clock, fetcher, settings, credentials, hooks, reload, onLull });
    const mustEnd = summary.stoppedBy === "signal" || summary.stoppedBy === "disk";
    if (mustEnd) return { ...summary, ...(await onChange.idle()) };
    const untold = await onChange.run();
    return { ...summary, notes: [...summary.notes, ...(await unlistedNotes(store, lastChangeId))], ...untold };
  }

  async close(): Promise<void> {
    this.#running?.stop();
    await this.#running?.ended;
    if (this.#closed) return;
    this.#closed = true;
    if (typeof this.fetcher !== "function") await this.fetcher.close?.();
    await (await this.#store)?.close();
  }
}
