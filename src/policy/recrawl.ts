import type { Cutoff, ListingSource, Timetable } from "../model.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { DAY, HOUR } from "../parse/units.js";
import { splitUrl } from "../parse/url.js";
import type { Settings } from "../settings.js";
import { rulesForHost } from "./host-rules.js";
import type { Standing } from "./standing.js";

/**
 * A crawled page stores the name of the rule that it falls under, and no due time, so a new interval rewrites nothing.
 * The names are "" for the default, the text of a pattern or host rule, `every=MS` from a seed, and DUE_NOW.
 */
export const DUE_NOW = "!";
/** Starts the name for pages that go first, which gives them a bucket that is never behind other pages. */
export const LEADING = "^";
const EVERY = "every=";

const ALWAYS: Cutoff = { runAt: Number.MAX_SAFE_INTEGER, crawledAt: Number.MAX_SAFE_INTEGER };

/** A daily job may start this much earlier than it did yesterday. */
export function lessSlack(intervalMs: number): number {
  return intervalMs - Math.min(intervalMs / 10, 2 * HOUR);
}

export const ROBOTS_MS = lessSlack(DAY);

export function isDueNow(rule: string): boolean {
  return rule === DUE_NOW || rule === LEADING + DUE_NOW;
}

/** Says when a crawled page is due again. */
export class RecrawlRules {
  readonly #settings: Settings;
  readonly #patterns: { rule: string; matches: (url: string) => boolean }[];
  readonly #hostRules: Settings["recrawlRules"];
  readonly #intervals: Map<string, number>;
  readonly #listingMs = new Map<ListingSource, number>();

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#intervals = new Map(settings.recrawlRules.map(({ rule, value }) => [rule, value]));
    this.#hostRules = settings.recrawlRules.filter(({ rule }) => !rule.includes("/"));
    this.#patterns = settings.recrawlRules
      .filter(({ rule }) => rule.includes("/"))
      .sort((a, b) => b.rule.length - a.rule.length)
      .map(({ rule }) => ({ rule, matches: compileUrlPattern(rule) }));

    const sources: ListingSource[] = ["seed", "part"];
    // What a listing names is at depth 1.
    if (settings.sitemaps && settings.maxDepth > 0) sources.push("sitemap", "guess");
    if (settings.feeds && settings.maxDepth > 0) sources.push("feed");
    for (const source of sources) this.#listingMs.set(source, lessSlack(Math.min(DAY, settings.recrawlMs)));
  }

  reads(source: ListingSource): boolean {
    return this.#listingMs.has(source);
  }

  /** A seed's own `every=` beats a pattern, which beats the `every=` of a seed above it, which beats a host rule. */
  ruleFor(url: string, isRoot: boolean, standing: Standing): string {
    const every = (ms: number | undefined): string | undefined => (ms === undefined ? ms : EVERY + String(ms));
    const rule =
      every(standing.ownIntervalMs(url)) ??
      this.#patterns.find(({ matches }) => matches(url))?.rule ??
      every(standing.folderIntervalMs(url)) ??
      (this.#hostRules.length > 0 ? rulesForHost(this.#hostRules, splitUrl(url).host)[0]?.rule : undefined) ??
      "";
    return isRoot ? LEADING + rule : rule;
  }

  intervalMs(rule: string): number {
    const name = rule.startsWith(LEADING) ? rule.slice(LEADING.length) : rule;
    if (name.startsWith(EVERY)) return Number(name.slice(EVERY.length));
    return this.#intervals.get(name) ?? this.#settings.recrawlMs;
  }

  /**
   * A page's age counts from the start of the run that visited it, so a run that takes hours does not push its last
   * pages past the next day's. `run` is the one that asks, whose own visits are not due again in it.
   */
  timetable(now: number, run: { id: number; startedAt: number } | null): Timetable {
    const latestRunAt = run ? run.startedAt - 1 : now;
    return {
      now,
      exceptRun: run?.id ?? null,
      listingMs: this.#listingMs,
      robotsMs: ROBOTS_MS,
      cutoff: (rule) => {
        if (isDueNow(rule)) return ALWAYS;
        const intervalMs = this.intervalMs(rule);
        if (intervalMs === Number.POSITIVE_INFINITY) return null;
        const runAt = Math.min(Math.floor(now - lessSlack(intervalMs)), latestRunAt);
        return { runAt: Math.max(0, runAt), crawledAt: Math.floor(now - intervalMs / 2) };
      },
      dueAt: (rule, runAt, crawledAt) => {
        if (isDueNow(rule)) return 0;
        const intervalMs = this.intervalMs(rule);
        if (intervalMs === Number.POSITIVE_INFINITY) return intervalMs;
        return runAt === 0 ? 0 : Math.ceil(Math.max(runAt + lessSlack(intervalMs), crawledAt + intervalMs / 2));
      },
    };
  }
}
