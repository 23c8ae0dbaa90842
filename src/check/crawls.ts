import { readCredentials } from "../admin/credentials.js";
import { addSeeds } from "../admin/seeding.js";
import type { Clock } from "../model/clock.js";
import type { Fetcher } from "../model/fetcher.js";
import type { Hooks } from "../model/hooks.js";
import type { Summary } from "../model/run.js";
import type { Settings } from "../model/settings.js";
import { locate } from "../store/open.js";
import type { Store } from "../store/store.js";
import { TemporaryFolder } from "../system/temporary-folder.js";
import { OWN_HOST, OWN_ORIGIN } from "./site.js";

interface CrawlsParts {
  settings: Settings;
  cwd: string;
  clock: Clock;
  hooks: Omit<Hooks, "follow" | "onPage">;
  /** The user's own, if any. */
  fetcher: Fetcher | undefined;
}

interface CrawlPlan extends Pick<Hooks, "follow"> {
  /** If it is one that is kept, its lock must be held. */
  store: Store | null;
  seeds: readonly string[];
  settings: Partial<Settings>;
  fetcher(network: Fetcher, store: Store): Fetcher;
}

/** For a crawl whose seeds are on `OWN_ORIGIN`. That alone needs no politeness, and no user's rule is meant for it. */
export function ofOwnOrigin({ hosts }: Settings): Partial<Settings> {
  const own = { rule: OWN_HOST, value: { delayMs: 0, perHost: 4 } };
  const unbounded = { maxPages: Number.POSITIVE_INFINITY, maxPagesPerHost: Number.POSITIVE_INFINITY };
  const plain = { sitemaps: false, trapGuard: false, checkAssets: false, include: [], exclude: [], headers: {} };
  const signedOut = { loginUrl: null, loginUser: null, passwordFile: null, loginCommand: null };
  return { ...unbounded, ...plain, ...signedOut, scope: "host", hosts: [...hosts, own], treatAsContent: [OWN_ORIGIN] };
}

/** Runs the crawls of one check, within one `--max-time`. It owns their temporary databases and the connections. */
export class Crawls {
  readonly #startedAt: number;
  readonly #stores: Store[] = [];
  #folder: TemporaryFolder | null = null;
  #network: Fetcher | null = null;

  constructor(readonly parts: CrawlsParts) {
    this.#startedAt = parts.clock.monotonic();
  }

  get elapsedMs(): number {
    return this.parts.clock.monotonic() - this.#startedAt;
  }

  /** `startedAt` is no later than any answer of this crawl. */
  async run(plan: CrawlPlan): Promise<{ store: Store; summary: Summary; startedAt: number }> {
    const { clock, cwd, hooks } = this.parts;
    const maxTimeMs = Math.max(1, this.parts.settings.maxTimeMs - this.elapsedMs);
    const settings = { ...this.parts.settings, checkExternal: false, ...plan.settings, maxTimeMs };
    const [startedAt, warnings] = [clock.now(), [] as string[]];
    const credentials = readCredentials(settings, { cwd, now: startedAt }, warnings);
    for (const warning of warnings) hooks.onWarning?.(warning);
    const store = plan.store ?? (await this.#temporaryStore());
    const seeds = plan.seeds.map((url) => ({ url, priority: null, everyMs: null }));
    await addSeeds(store, seeds, settings, startedAt);
    const { runCrawl } = await import("../crawl/run/run.js");
    const summary = await runCrawl({
      store,
      clock,
      fetcher: plan.fetcher(await this.#connect(), store),
      settings,
      credentials,
      hooks: {
        ...hooks,
        follow: plan.follow,
        onVisit: hooks.onVisit && ((visit) => visit.url.startsWith(`${OWN_ORIGIN}/`) || hooks.onVisit?.(visit)),
      },
      reload: async () => settings,
      onLull: () => undefined,
    });
    return { store, summary, startedAt };
  }

  async close(): Promise<void> {
    try {
      await this.#network?.close?.();
      for (const store of this.#stores.splice(0)) await store.close();
    } finally {
      this.#folder?.remove();
    }
  }

  async #connect(): Promise<Fetcher> {
    const { fetcher, settings } = this.parts;
    if (fetcher) return fetcher;
    const { fetcherFor } = await import("../fetch/http/http-fetcher.js");
    return (this.#network ??= fetcherFor(settings));
  }

  async #temporaryStore(): Promise<Store> {
    this.#folder ??= new TemporaryFolder("check");
    const store = await locate(`${this.#stores.length}.db`, this.#folder.path).open(true);
    this.#stores.push(store);
    await store.runs.lock();
    return store;
  }
}
