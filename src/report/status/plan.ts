import { groupBy } from "../../model/group-by.js";
import type { Root, SeedSpec } from "../../model/seed.js";
import { counted, DAY, formatDuration, SECOND, withCommas } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { hostSettings } from "../../policy/host-rules.js";
import { periodOf } from "../../policy/rates/revisit-budget.js";
import { Rules } from "../../rules.js";
import { obeyedRobots } from "../robots.js";
import type { Source } from "../source.js";
import { type Examples, type HostPlan, type HostTally, tallyKnown } from "./plan-tally.js";

export interface Plan extends Omit<HostPlan, "origin"> {
  /** How many visits the budgets allow, and how long they would take. Pages that are not known yet add to both. */
  visits: number;
  /** A few of the URLs that would enter and leave. */
  examples: Examples;
  /** The share of stored pages that is likely to be up to date; null if there are none. */
  freshness: { now: number; afterRun: number } | null;
  /** Whether runs with these budgets, `everySeconds` apart, can revisit every page within its interval. */
  keepsUp: boolean;
  everySeconds: number;
  /** The most work first. */
  hosts: HostPlan[];
  notes: string[];
}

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
