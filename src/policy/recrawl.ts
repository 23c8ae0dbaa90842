import type { Settings } from "../model/settings.js";
import type { CheckKind, Cutoff, SitemapSource, Timetable } from "../model/work.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { DAY, HOUR } from "../parse/units.js";
import { splitUrl } from "../parse/url.js";
import { rulesForHost } from "./host-rules.js";
import type { HostSeeds } from "./host-seeds.js";
import { intervalAt, RATES } from "./rates/classes.js";
import { dueAgeOf, OVERDUE, type RevisitBudget, worthOf } from "./rates/revisit-budget.js";
import { type Interval, isDueNow, type Schedule, scheduleOf } from "./schedule.js";

const ALWAYS: Cutoff = { runAt: Number.MAX_SAFE_INTEGER, crawledAt: Number.MAX_SAFE_INTEGER };

/** The interval less some slack, since a daily job may start a little earlier than it did yesterday. */
export function lessSlack(intervalMs: number): number {
  return intervalMs - Math.min(intervalMs / 10, 2 * HOUR);
}

export const ROBOTS_MS = lessSlack(DAY);

/** What is assumed of a page of which nothing is known. */
export const UNKNOWN_RATE = 1 / (8 * DAY);

/** The run that a timetable is for, if it is for one. */
interface Occasion {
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
    if (settings.assets || settings.checkAssets) this.#checkMs.set("file", checkMs);
    if (settings.downloads.length > 0 || settings.checkExternal) this.#checkMs.set("download", checkMs);
    const sitemapMs = Math.min(DAY, settings.recrawlMs);
    for (const source of sources) this.#sitemapMs.set(source, settings.watch ? sitemapMs : lessSlack(sitemapMs));
  }

  reads(source: SitemapSource): boolean {
    return this.#sitemapMs.has(source);
  }

  /** A seed's own `every=` beats a pattern, which beats the `every=` of a seed above it, which beats a host rule. */
  scheduleFor(url: string, leads: boolean, hostSeeds: HostSeeds, rateClass: number | null = null): Schedule {
    const ownMs = hostSeeds.ownIntervalMs(url);
    if (ownMs !== undefined) return { kind: "every", ms: ownMs, leads };
    const pattern = this.#patterns.find(({ matches }) => matches(url));
    if (pattern) return { kind: "rule", rule: pattern.rule, leads };
    const folderMs = hostSeeds.folderIntervalMs(url);
    if (folderMs !== undefined) return { kind: "every", ms: folderMs, leads };
    const hostRule = this.#hostRules.length > 0 && rulesForHost(this.#hostRules, splitUrl(url).host)[0];
    if (hostRule) return { kind: "rule", rule: hostRule.rule, leads };
    if (this.#settings.adaptive && rateClass !== null) return { kind: "learned", rateClass, leads };
    return { kind: "default", leads };
  }

  intervalMs(interval: Interval): number {
    const { adaptive, minIntervalMs, maxIntervalMs, recrawlMs } = this.#settings;
    if (interval.kind === "every") return interval.ms;
    const fixedMs = interval.kind === "rule" ? this.#intervals.get(interval.rule) : undefined;
    if (fixedMs !== undefined || !adaptive) return fixedMs ?? recrawlMs;
    const rate = interval.kind === "learned" ? RATES[interval.rateClass] : undefined;
    return Math.min(maxIntervalMs, Math.max(minIntervalMs, rate === undefined ? recrawlMs : intervalAt(rate)));
  }

  /** The rate of change that is assumed of a page; undefined if its interval is the user's. */
  rateOf(interval: Interval): number | undefined {
    if (!this.#settings.adaptive) return undefined;
    if (interval.kind === "learned") return RATES[interval.rateClass];
    return interval.kind === "default" ? UNKNOWN_RATE : undefined;
  }

  /**
   * A page's age counts from the start of the run that visited it, so a run that takes hours does not push its last
   * pages past the next day's.
   */
  timetable(now: number, { run, revisitBudget }: Occasion = {}): Timetable {
    const { minIntervalMs, watch } = this.#settings;
    const latestRunAt = run ? run.startedAt - 1 : now;
    /** How long ago a page's run must have started, and how long ago its visit must have been, for it to be due. */
    const agesFor = (schedule: Schedule, priority: number): [number, number] => {
      const rate = revisitBudget && this.rateOf(schedule);
      const intervalMs = rate ? minIntervalMs : this.intervalMs(schedule);
      // A watch has no cron to make allowance for.
      const leastMs = watch || intervalMs === Number.POSITIVE_INFINITY ? intervalMs : lessSlack(intervalMs);
      return [rate ? Math.max(leastMs, dueAgeOf(rate, priority, revisitBudget)) : leastMs, intervalMs / 2];
    };
    const dueAt: Timetable["dueAt"] = (rule, runAt, crawledAt, priority) => {
      const schedule = scheduleOf(rule);
      if (isDueNow(schedule)) return 0;
      const [runMs, visitMs] = agesFor(schedule, priority);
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
        const schedule = scheduleOf(rule);
        if (isDueNow(schedule)) return ALWAYS;
        const [runMs, visitMs] = agesFor(schedule, priority);
        if (runMs === Number.POSITIVE_INFINITY) return null;
        const runAt = Math.min(Math.floor(now - runMs), latestRunAt);
        return { runAt: Math.max(0, runAt), crawledAt: Math.floor(now - visitMs) };
      },
      urgency: (rule, runAt, crawledAt) => {
        const rate = revisitBudget && this.rateOf(scheduleOf(rule));
        if (rate) return worthOf(rate, now - runAt, 0, revisitBudget);
        return 2 * OVERDUE + now - dueAt(rule, runAt, crawledAt, 0);
      },
    };
  }
}
