import type { HostSettings, Settings } from "../model/settings.js";

/** What a run has spent, in all and on each host that has a budget. Instants are in time awake. */
export class Budget {
  #pagesLeft: number;
  readonly #hosts = new Map<string, { pages: number; startedAt: number }>();

  constructor(settings: Settings) {
    this.#pagesLeft = settings.maxPages;
  }

  get pagesLeft(): number {
    return this.#pagesLeft;
  }

  /** A negative number of pages gives them back. */
  spend(pages: number, host: string, limits: HostSettings, now: number): void {
    this.#pagesLeft -= pages;
    if (!hasHostBudget(limits)) return;
    const spent = this.#hosts.get(host) ?? { pages: 0, startedAt: now };
    spent.pages += pages;
    this.#hosts.set(host, spent);
  }

  hostPagesLeft(host: string, limits: HostSettings): number {
    return limits.maxPagesPerHost - (this.#hosts.get(host)?.pages ?? 0);
  }

  hostTimeLeftMs(host: string, limits: HostSettings, now: number): number {
    return limits.maxTimePerHostMs - (now - (this.#hosts.get(host)?.startedAt ?? now));
  }
}

function hasHostBudget({ maxPagesPerHost, maxTimePerHostMs }: HostSettings): boolean {
  return Number.isFinite(maxPagesPerHost) || Number.isFinite(maxTimePerHostMs);
}

export function hasBudget(settings: Settings, limits: HostSettings): boolean {
  return Number.isFinite(settings.maxPages) || Number.isFinite(settings.maxTimeMs) || hasHostBudget(limits);
}

/** Whether a run has a budget and `--adaptive`, and so spends all of it on the pages that are most worth a visit. */
export function spendsByWorth(settings: Settings): boolean {
  const anyBudget =
    hasBudget(settings, settings) || settings.hosts.some(({ value }) => hasHostBudget({ ...settings, ...value }));
  return settings.adaptive && !settings.watch && anyBudget;
}
