import { announceEdit } from "../admin/edits.js";
import { checkOptions, type Given, mergeGiven } from "../config/options.js";
import {
  firstSettings,
  prepareJob,
  reloadSettings,
  SETTINGS,
  storedSettings,
  storeJob,
} from "../crawl/run/run-config.js";
import type { Clock } from "../model/clock.js";
import { CrawliteError, LockedError, messageOf } from "../model/errors.js";
import type { Fetcher } from "../model/fetcher.js";
import type { Summary } from "../model/run.js";
import type { Settings } from "../model/settings.js";
import type { Location, Store } from "../store/store.js";
import type { CrawlOptions } from "./types.js";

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
    /** The user's fetcher, which lives as long as the session; or else a way to make one for each run. */
    private readonly fetcher: Fetcher | ((settings: Settings) => Promise<Fetcher>),
  ) {}

  async store(create = true): Promise<Store> {
    if (this.#closed) throw new CrawliteError("this crawler is closed");
    this.#store ??= this.location.open(create).catch((error: unknown) => {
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
    await store.meta.update(SETTINGS, (remembered) => remembered ?? firstSettings(this.cwd));
    const result = await change(store, await storedSettings(store, this.cwd));
    await announceEdit(store, await storedSettings(store, this.cwd));
    return result;
  }

  async editSettings(change: (remembered: string | null) => string): Promise<void> {
    if (!(await this.existing())) change(null);
    await this.edit((store) => store.meta.update(SETTINGS, change));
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

  async #run({ signal, onPage, onVisit, onProgress, onWarning, ...options }: CrawlOptions): Promise<Summary> {
    const { clock, cwd } = this;
    const given = mergeGiven(this.given, checkOptions(options));
    const job = await prepareJob(await this.existing(), given, {
      cwd,
      now: clock.now(),
      isShared: this.location.isShared,
    });
    const { settings, cookiesByDomain } = job;
    const own = typeof this.fetcher === "function" ? await this.fetcher(settings) : this.fetcher;
    const { runCrawl } = await import("../crawl/run/run.js");
    const store = await this.store();
    const warn = (message: string): void => onWarning?.(message);
    await store.runs.lock({ patienceMs: settings.patienceMs, signal, warn });
    try {
      await storeJob(store, job, clock.now(), warn);
      const hooks = { signal, onPage, onVisit, onProgress, onWarning };
      const reload = () => reloadSettings(store, cwd, settings);
      const tell = await this.#teller(store, settings, signal);
      const warnOf = (problem: unknown): void => {
        if (problem !== null) onWarning?.(messageOf(problem));
      };
      const onLull = (): void => void tell().then(warnOf, warnOf);
      const summary = await runCrawl({ store, clock, fetcher: own, settings, cookiesByDomain, hooks, reload, onLull });
      const onChangeError = await tell(summary.stoppedBy === "signal" || summary.stoppedBy === "disk");
      return onChangeError === null ? summary : { ...summary, onChangeError };
    } finally {
      if (own !== this.fetcher) await own.close?.();
      await store.runs.unlock();
    }
  }

  /** Gives a function that runs the `onChange` command, once any earlier call is over, and says what went wrong. */
  async #teller(
    store: Store,
    settings: Settings,
    signal: AbortSignal | undefined,
  ): Promise<(onlyWait?: boolean) => Promise<string | null>> {
    const { onChange } = settings;
    if (onChange === null) return async () => null;
    const { runHook, startHook } = await import("../crawl/run/notify.js");
    await startHook(store);
    let turn: Promise<unknown> = Promise.resolve();
    return (onlyWait = false) => {
      const call = turn.then(() =>
        onlyWait || signal?.aborted
          ? null
          : store.runs.inTurn(
              () => runHook({ store, settings, now: this.clock.now() }, onChange, this.cwd, signal),
              signal,
            ),
      );
      turn = call.catch(() => undefined);
      return call;
    };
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
