import { splitUrl } from "../../parse/url.js";
import { spendsByWorth } from "../../policy/budget.js";
import { RATES } from "../../policy/rates/classes.js";
import { classOfHistory } from "../../policy/rates/estimate.js";
import { UNKNOWN_RATE } from "../../policy/recrawl.js";
import { scheduleOf } from "../../policy/schedule.js";
import type { Rules } from "../../rules.js";
import { batchesOf } from "../../store/paging.js";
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

export interface HostTally extends HostPlan {
  /** The most visits that its own budgets allow in a run. */
  allowed: number;
  /** Visits that it needs in each run, on average. */
  needed: number;
  /** How many of its pages are expected to be out of date, and how many of those are due. */
  stale: number;
  staleDue: number;
  pages: number;
}

export interface Examples {
  entering: string[];
  leaving: string[];
}

const EXAMPLES = 5;

/** Goes over every known URL, and counts for each origin what these rules would make of it. `newSeeds` is used up. */
export async function tallyKnown(
  { store, settings, now }: Source,
  rules: Rules,
  newSeeds: Set<string>,
  periodMs: number,
): Promise<{ tallies: HostTally[]; examples: Examples }> {
  const byWorth = spendsByWorth(settings);
  const revisitBudget = byWorth ? { periodMs, overdueMs: settings.maxIntervalMs, leastWorth: 0 } : null;
  const timetable = rules.recrawl.timetable(now, { revisitBudget });
  const examples: Examples = { entering: [], leaving: [] };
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
