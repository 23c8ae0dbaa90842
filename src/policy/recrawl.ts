import type { Settings } from "../model/settings.js";
import type { CheckKind, Cutoff, SitemapSource, Timetable } from "../model/work.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { DAY, HOUR } from "../parse/units.js";
import { splitUrl } from "../parse/url.js";
import { rulesForHost } from "./host-rules.js";
import type { HostSeeds } from "./host-seeds.js";
import { intervalAt, rateOfRule, ruleOfClass } from "./rates/classes.js";
import { dueAgeOf, OVERDUE, type RevisitBudget, worthOf } from "./rates/revisit-budget.js";

/**
 * A crawled page stores the name of the rule that it falls under, and no due time, so a new interval rewrites nothing.
 * The names are "" for the default, the text of a pattern or host rule, `every=MS` from a seed, a class of
 * rates, DUE_NOW and HINTED.
 */
export const DUE_NOW = "!";
/** Due now, because a sitemap or feed dates it after its last visit. */
export const HINTED = "?";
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
  return rule.length <= 2 && (nameOf(rule) === DUE_NOW || nameOf(rule) === HINTED);
}

export function nameOf(rule: string): string {
  return rule.startsWith(LEADING) ? rule.slice(LEADING.length) : rule;
}

/** The rule for a page that is to be tried again within `ms`, whatever its interval. */
export function ruleWithin(ms: number): string {
  return EVERY + String(ms);
}

/** What is assumed of a page of which nothing is known. */
export const UNKNOWN_RATE = 1 / (8 * DAY);

/** What the one who asks for a timetable is doing. */
export interface Occasion {
  /** Its own visits are not due again in it. */
  run?: { id: number; startedAt: number } | undefined;
  /** Set under a budget with `--adaptive`. */
  revisitBudget?: RevisitBudget | null | undefined;
}

/** Says when a crawled page is due again. */
export class RecrawlRules {
  readonly #settings: Settings;
  readonly #patterns: { rule: string; matches: (url: string) => boolean }[];
  readonly #hostRules: Settings["recrawlRules"];
  readonly #intervals: Map<string, number>;
  readonly #sitemapMs = new Map<SitemapSource, number>();
  readonly #checkMs = new Map<CheckKind, number>();

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#intervals = new Map(settings.recrawlRules.map(({ rule, value }) => [rule, value]));
    this.#hostRules = settings.recrawlRules.filter(({ rule }) => !rule.includes("/"));
    this.#patterns = settings.recrawlRules
      .filter(({ rule }) => rule.includes("/"))
      .sort((a, b) => b.rule.length - a.rule.length)
      .map(({ rule }) => ({ rule, matches: compileUrlPattern(rule) }));

    const sources: SitemapSource[] = ["seed", "part"];
    // What a sitemap names is at depth 1.
    if (settings.sitemaps && settings.maxDepth > 0) sources.push("sitemap", "guess");
    if (settings.feeds && settings.maxDepth > 0) sources.push("feed");
    const checkMs =
      settings.watch || !Number.isFinite(settings.recrawlMs) ? settings.recrawlMs : lessSlack(settings.recrawlMs);
    if (settings.checkExternal) this.#checkMs.set("external", checkMs);
    if (settings.checkAssets) this.#checkMs.set("asset", checkMs);
    const sitemapMs = Math.min(DAY, settings.recrawlMs);
    for (const source of sources) this.#sitemapMs.set(source, settings.watch ? sitemapMs : lessSlack(sitemapMs));
  }

  reads(source: SitemapSource): boolean {
    return this.#sitemapMs.has(source);
  }

  /** A seed's own `every=` beats a pattern, which beats the `every=` of a seed above it, which beats a host rule. */
  ruleFor(url: string, isRoot: boolean, hostSeeds: HostSeeds, rateClass: number | null = null): string {
    const every = (ms: number | undefined): string | undefined => (ms === undefined ? ms : EVERY + String(ms));
    const rule =
      every(hostSeeds.ownIntervalMs(url)) ??
      this.#patterns.find(({ matches }) => matches(url))?.rule ??
      every(hostSeeds.folderIntervalMs(url)) ??
      (this.#hostRules.length > 0 ? rulesForHost(this.#hostRules, splitUrl(url).host)[0]?.rule : undefined) ??
      (this.#settings.adaptive && rateClass !== null ? ruleOfClass(rateClass) : "");
    return isRoot ? LEADING + rule : rule;
  }

  intervalMs(rule: string): number {
    const { adaptive, minIntervalMs, maxIntervalMs, recrawlMs } = this.#settings;
    const name = nameOf(rule);
    if (name.startsWith(EVERY)) return Number(name.slice(EVERY.length));
    const fixedMs = this.#intervals.get(name);
    if (fixedMs !== undefined || !adaptive) return fixedMs ?? recrawlMs;
    const rate = rateOfRule(name);
    return Math.min(maxIntervalMs, Math.max(minIntervalMs, rate === undefined ? recrawlMs : intervalAt(rate)));
  }

  /** The rate of change that is assumed under this rule; undefined if its interval is the user's. */
  rateOf(rule: string): number | undefined {
    if (!this.#settings.adaptive) return undefined;
    return nameOf(rule) === "" ? UNKNOWN_RATE : rateOfRule(nameOf(rule));
  }

  /**
   * A page's age counts from the start of the run that visited it, so a run that takes hours does not push its last
   * pages past the next day's.
   */
  timetable(now: number, { run, revisitBudget }: Occasion = {}): Timetable {
    const { minIntervalMs, watch } = this.#settings;
    const latestRunAt = run ? run.startedAt - 1 : now;
    /** How old its run and its visit must be. */
    const agesFor = (rule: string, priority: number): [number, number] => {
      const rate = revisitBudget && this.rateOf(rule);
      const intervalMs = rate ? minIntervalMs : this.intervalMs(rule);
      // A watch has no cron to make allowance for.
      const leastMs = watch || intervalMs === Number.POSITIVE_INFINITY ? intervalMs : lessSlack(intervalMs);
      return [rate ? Math.max(leastMs, dueAgeOf(rate, priority, revisitBudget)) : leastMs, intervalMs / 2];
    };
    const dueAt: Timetable["dueAt"] = (rule, runAt, crawledAt, priority) => {
      if (isDueNow(rule)) return 0;
      const [runMs, visitMs] = agesFor(rule, priority);
      if (runMs === Number.POSITIVE_INFINITY) return runMs;
      return runAt === 0 ? 0 : Math.ceil(Math.max(runAt + runMs, crawledAt + visitMs));
    };
    return {
      now,
      exceptRun: run?.id ?? null,
      sitemapMs: this.#sitemapMs,
      checkMs: this.#checkMs,
      robotsMs: ROBOTS_MS,
      dueAt,
      cutoff(rule, priority) {
        if (isDueNow(rule)) return ALWAYS;
        const [runMs, visitMs] = agesFor(rule, priority);
        if (runMs === Number.POSITIVE_INFINITY) return null;
        const runAt = Math.min(Math.floor(now - runMs), latestRunAt);
        return { runAt: Math.max(0, runAt), crawledAt: Math.floor(now - visitMs) };
      },
      urgency: (rule, runAt, crawledAt) => {
        const rate = revisitBudget && this.rateOf(rule);
        if (rate) return worthOf(rate, now - runAt, 0, revisitBudget);
        return 2 * OVERDUE + now - dueAt(rule, runAt, crawledAt, 0);
      },
    };
  }
}
