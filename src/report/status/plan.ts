import { groupBy } from "../../model/group-by.js";
import type { Root, SeedSpec } from "../../model/seed.js";
import { counted, DAY, formatDuration, SECOND, withCommas } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { spendsByWorth } from "../../policy/budget.js";
import { hostSettings } from "../../policy/host-rules.js";
import { RATES } from "../../policy/rates/classes.js";
import { classOfHistory } from "../../policy/rates/estimate.js";
import { periodOf } from "../../policy/rates/revisit-budget.js";
import { UNKNOWN_RATE } from "../../policy/recrawl.js";
import { scheduleOf } from "../../policy/schedule.js";
import { Rules } from "../../rules.js";
import { batchesOf } from "../../store/paging.js";
import { obeyedRobots } from "../robots.js";
import type { Source } from "../source.js";

export interface HostPlan {
  origin: string;
  /** Pages that would be queued, and crawled pages that would be due. */
  queued: number;
  due: number;
  /** Known URLs that would enter the crawl, and leave it. */
  entering: number;
  leaving: number;
  /** For all of its work, at its rate. */
  seconds: number;
}

export interface Plan extends Omit<HostPlan, "origin"> {
  /** How many visits the budgets allow, and how long they would take. Pages that are not known yet add to both. */
  visits: number;
  /** A few of the URLs that would enter and leave. */
  examples: { entering: string[]; leaving: string[] };
  /** The share of stored pages that is likely to be up to date; null if there are none. */
  freshness: { now: number; afterRun: number } | null;
  /** Whether runs with these budgets, `everySeconds` apart, can revisit every page within its interval. */
  keepsUp: boolean;
  everySeconds: number;
  /** The most work first. */
  hosts: HostPlan[];
  notes: string[];
}

interface HostTally extends HostPlan {
  /** The most visits that its own budgets allow in a run. */
  allowed: number;
  /** Visits that it needs in each run, on average. */
  needed: number;
  /** How many of its pages are expected to be out of date, and how many of those are due. */
  stale: number;
  staleDue: number;
  pages: number;
}

const EXAMPLES = 5;
/** The time that a request is taken to need, since that is not stored. */
const REQUEST_MS = 200;

/** What a crawl with these settings and these further seeds would do. It reads every known URL, and writes nothing. */
export async function planCrawl(
  source: Source,
  seeds: readonly SeedSpec[],
  everyMs: number | undefined,
): Promise<Plan> {
  const { store, settings } = source;
  const newRoots = seeds.map((seed) => ({ ...seed, via: null }));
  const added = groupBy(newRoots, ({ url }) => splitUrl(url).host);
  const roots = async (hosts: readonly string[], all: boolean): Promise<Root[]> => [
    ...(await store.seeds.roots(hosts, all)),
    ...hosts.flatMap((host) => added.get(host) ?? []),
  ];
  const rules = new Rules({ seeds: { roots } }, settings);
  const periodMs = everyMs ?? periodOf(await store.runs.list(8), null) ?? DAY;
  const { tallies, examples } = await tallyKnown(source, rules, new Set(seeds.map(({ url }) => url)), periodMs);

  const sum = (of: (tally: HostTally) => number): number => tallies.reduce((total, tally) => total + of(tally), 0);
  for (const tally of tallies) {
    const root = `${tally.origin}/`;
    const own = hostSettings(settings, splitUrl(root).host);
    const robots = await obeyedRobots(source, root);
    const gapMs = Math.max(own.delayMs, robots?.crawlDelayMs ?? 0, REQUEST_MS / own.perHost);
    tally.seconds = Math.ceil(((tally.queued + tally.due) * gapMs) / SECOND);
    const timeMs = Math.min(own.maxTimePerHostMs, settings.maxTimeMs);
    tally.allowed = Math.min(own.maxPagesPerHost, Math.floor(timeMs / gapMs));
  }
  const inAll = Math.min(settings.maxPages, Math.floor((settings.maxTimeMs * settings.concurrency) / REQUEST_MS));
  const possibleOn = (tally: HostTally): number => Math.min(tally.queued + tally.due, tally.allowed);
  const possible = sum(possibleOn);
  const visits = Math.min(inAll, possible);
  const shareOf = (tally: HostTally): number =>
    (possibleOn(tally) / (tally.queued + tally.due || 1)) * (visits / (possible || 1));
  const slowest = tallies.reduce((most, tally) => Math.max(most, tally.seconds * shareOf(tally)), 0);

  const needed = sum((tally) => tally.needed);
  const allowed = sum((tally) => Math.min(tally.needed, tally.allowed));
  const made = Math.min(inAll, allowed);
  const keepsUp = made >= needed - 0.5;
  const pages = sum((tally) => tally.pages);
  const fresh = (stale: number): number => Math.round(1000 * (1 - stale / pages)) / 1000;
  const stale = sum((tally) => tally.stale);
  const interval = settings.adaptive ? "--max-interval" : "the interval";
  const shortfall =
    `the budget cannot keep up with ${interval}: a run every ${formatDuration(periodMs)} would have to revisit ` +
    `${counted(Math.ceil(needed), "page")}, and can revisit ${withCommas(Math.floor(made))}. Raise it, run more often, or ` +
    (settings.adaptive
      ? "lengthen --max-interval."
      : "lengthen --recrawl-after; --adaptive makes the most of a small budget.");
  return {
    queued: sum((tally) => tally.queued),
    due: sum((tally) => tally.due),
    entering: sum((tally) => tally.entering),
    leaving: sum((tally) => tally.leaving),
    visits,
    seconds: Math.ceil(Math.max(slowest, (visits * REQUEST_MS) / settings.concurrency / SECOND)),
    examples,
    freshness:
      pages > 0
        ? { now: fresh(stale), afterRun: fresh(stale - sum((tally) => tally.staleDue * shareOf(tally))) }
        : null,
    keepsUp,
    everySeconds: periodMs / SECOND,
    hosts: tallies.map(hostPlanOf).sort((a, b) => b.queued + b.due - a.queued - a.due),
    notes: keepsUp ? [] : [shortfall],
  };
}

function hostPlanOf({ origin, queued, due, entering, leaving, seconds }: HostTally): HostPlan {
  return { origin, queued, due, entering, leaving, seconds };
}

async function tallyKnown(
  { store, settings, now }: Source,
  rules: Rules,
  newSeeds: Set<string>,
  periodMs: number,
): Promise<{ tallies: HostTally[]; examples: Plan["examples"] }> {
  const byWorth = spendsByWorth(settings);
  const revisitBudget = byWorth ? { periodMs, overdueMs: settings.maxIntervalMs, leastWorth: 0 } : null;
  const timetable = rules.recrawl.timetable(now, { revisitBudget });
  const examples: Plan["examples"] = { entering: [], leaving: [] };
  const tallies = new Map<string, HostTally>();
  const tallyOf = (url: string): HostTally => {
    const { origin } = splitUrl(url);
    const none = { queued: 0, due: 0, entering: 0, leaving: 0, seconds: 0, needed: 0, stale: 0, staleDue: 0, pages: 0 };
    const tally = tallies.get(origin) ?? { origin, allowed: 0, ...none };
    tallies.set(origin, tally);
    return tally;
  };
  for await (const known of batchesOf((afterId) => store.sweep.all(afterId, 5000))) {
    const urls = known.map((facts) => (newSeeds.delete(facts.url) ? { ...facts, isRoot: true, depth: 0 } : facts));
    const placements = await rules.placementsOf(urls);
    for (const [index, facts] of urls.entries()) {
      const { skip = null, rule = null } = placements[index] ?? {};
      const staysBlocked =
        (facts.skip === "robots" && !settings.ignoreRobots) ||
        (facts.skip === "private-address" && !settings.allowPrivate);
      if (facts.skip !== null && (skip !== null || staysBlocked)) continue;
      const tally = tallyOf(facts.url);
      const move = skip !== null ? "leaving" : facts.skip !== null ? "entering" : null;
      if (move && tally[move]++ < EXAMPLES && examples[move].length < EXAMPLES) examples[move].push(facts.url);
      if (skip !== null) continue;
      const schedule = scheduleOf(rule);
      const isLearned = byWorth && rules.recrawl.rateOf(schedule) !== undefined;
      tally.needed += Math.min(1, periodMs / (isLearned ? settings.maxIntervalMs : rules.recrawl.intervalMs(schedule)));
      if (rule === null || facts.crawledAt === null) {
        tally.queued++;
        continue;
      }
      const rate = RATES[classOfHistory(facts.changeHistory ?? "") ?? -1] ?? UNKNOWN_RATE;
      const stale = -Math.expm1(-rate * Math.max(0, now - facts.crawledAt));
      const due = Number(timetable.dueAt(rule, facts.runAt ?? 0, facts.crawledAt, 0) <= now);
      tally.pages++;
      tally.due += due;
      tally.stale += stale;
      tally.staleDue += due * stale;
    }
  }
  for (const url of newSeeds) if (!(await store.urls.url(url))) tallyOf(url).queued++;
  return { tallies: [...tallies.values()], examples };
}
