import { setImmediate as breathe } from "node:timers/promises";
import type { Placement, UrlFacts } from "../model/work.js";
import { subdomainLevel } from "../parse/domain.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { spendsByWorth } from "../policy/budget.js";
import { priorityOf } from "../policy/host-rules.js";
import { bucketOf } from "../policy/schedule.js";
import { Rules } from "../rules.js";
import type { Store } from "../store/store.js";
import { editCount } from "./edit-count.js";

const BATCH = 5000;
const APPLIED = "applied";
const KINDS = ["ranks", "places", "times"] as const;

/** The settings that each kind of stored decision rests on. */
function grounds({ settings: s, agent }: Rules): Record<(typeof KINDS)[number], string> {
  const ruleNames = s.recrawlRules.map(({ rule }) => rule);
  const robots = s.ignoreRobots || agent;
  const bounds = s.adaptive && [s.minIntervalMs, s.maxIntervalMs, spendsByWorth(s)];
  return {
    ranks: JSON.stringify([s.priorities, s.scope]),
    places: JSON.stringify([
      s.scope,
      s.include,
      s.exclude,
      s.maxDepth,
      ruleNames,
      robots,
      s.allowPrivate,
      s.trapGuard,
      s.adaptive,
    ]),
    times: JSON.stringify([
      s.recrawlMs,
      s.recrawlRules,
      s.sitemaps,
      s.feeds,
      s.maxDepth > 0,
      s.watch,
      bounds,
      s.checkExternal,
      s.checkAssets,
    ]),
  };
}

/** Brings known URLs in line with the settings and seeds. Unchanged ones scan nothing, and a stop loses no ground. */
export async function applyRules(store: Store, rules: Rules, isStopping: () => boolean = () => false): Promise<void> {
  const edits = await editCount(store);
  const now = grounds(rules);
  const before = JSON.parse((await store.meta.get(APPLIED)) ?? "{}") as Partial<typeof now> & { owesChecks?: boolean };
  const changed = KINDS.filter((kind) => before[kind] !== now[kind]);
  const owesChecks = rules.settings.checkExternal && (changed.length > 0 || before.owesChecks === true);
  for (const kind of changed) await store.sweep.mark(kind);
  if (changed.length > 0) await store.meta.update(APPLIED, () => JSON.stringify({ ...now, owesChecks }));
  const place = placer(store, rules, edits);
  while (!isStopping() && (await store.sweep.step(BATCH, place))) await breathe();
  // After the sweep, since what that puts out of scope is to be checked too.
  if (owesChecks && !isStopping()) {
    await store.sweep.mark("checks");
    await store.sweep.mark("times");
    await store.meta.update(APPLIED, () => JSON.stringify(now));
  }
  await rankOrigins(store, rules);
}

export async function rankOrigins(store: Store, rules: Rules): Promise<void> {
  for (
    let origins = await store.sweep.unranked(BATCH);
    origins.length > 0;
    origins = await store.sweep.unranked(BATCH)
  ) {
    const hostSeedsOf = await rules.ofHosts(origins.map(({ host }) => host));
    await store.sweep.rank(
      origins.map(({ originId, host }) => ({
        originId,
        priority: priorityOf(rules.settings.priorities, host, hostSeedsOf(host).priority),
        level: subdomainLevel(host),
      })),
    );
  }
}

/** Finds the URLs that are out of place. Marks made since a later edit are left to whoever has read that edit. */
function placer(store: Store, { settings }: Rules, edits: string): (urls: UrlFacts[]) => Promise<Placement[] | null> {
  let latest: { scopeVersion: number; rules: Rules } | undefined;
  return async (urls) => {
    if ((await editCount(store)) !== edits) return null;
    const scopeVersion = await store.sweep.scopeVersion();
    if (latest?.scopeVersion !== scopeVersion) latest = { scopeVersion, rules: new Rules(store, settings) };
    const placements = await latest.rules.placementsOf(urls);
    return placements.filter(({ skip, rule }, index) => skip !== urls[index]?.skip || rule !== urls[index].rule);
  };
}

/** Lets in those of an origin's blocked URLs that `isAllowed` now passes. */
export async function reconsider(
  store: Store,
  rules: Rules,
  originId: number,
  isAllowed: (url: string) => boolean,
): Promise<void> {
  await eachBatch(
    (afterId) => store.sweep.blocked(originId, afterId, BATCH),
    async (urls) => store.sweep.place(await rules.placementsOf(urls.filter(({ url }) => isAllowed(url)))),
  );
}

export async function requeue(store: Store, pattern: string | undefined, failedOnly: boolean): Promise<number> {
  const matches = pattern === undefined ? () => true : compileUrlPattern(pattern);
  let requeued = 0;
  await eachBatch(
    (afterId) => store.sweep.requeueable(afterId, BATCH, failedOnly),
    async (urls) => {
      const chosen = urls.filter(({ url }) => matches(url));
      await store.sweep.place(
        chosen.map(({ id, isRoot }) => ({ id, skip: null, rule: bucketOf({ kind: "requeued", leads: isRoot }) })),
      );
      requeued += chosen.length;
    },
  );
  return requeued;
}

async function eachBatch(
  after: (id: number) => Promise<UrlFacts[]>,
  handle: (urls: UrlFacts[]) => Promise<void>,
): Promise<void> {
  for (let urls = await after(0), last = urls.at(-1); last; urls = await after(last.id), last = urls.at(-1)) {
    await handle(urls);
    await breathe();
  }
}
