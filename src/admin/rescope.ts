import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { systemClock } from "../model/clock.js";
import type { Settings } from "../model/settings.js";
import type { Placement, UrlFacts } from "../model/work.js";
import { subdomainLevel } from "../parse/domain.js";
import { priorityOf } from "../policy/host-rules.js";
import { Rules } from "../rules.js";
import { batchesOf } from "../store/paging.js";
import type { Store } from "../store/store.js";
import { APPLIED, type Applied, appliedFor, basisOf } from "./applied.js";
import { editCount } from "./edit-count.js";
import { reviewFiles } from "./files.js";
import { followAside } from "./set-aside.js";

/** How many URLs or origins go into one transaction. */
export const BATCH = 5000;

/** Brings known URLs in line with the settings and seeds. Unchanged ones scan nothing, and a stop loses no ground. */
export async function applyRules(store: Store, rules: Rules, isStopping: () => boolean = () => false): Promise<void> {
  const { settings } = rules;
  const edits = await editCount(store);
  const applied = await markChanges(store, settings);
  const places = basisOf("places", settings);
  const isOutdated = async (): Promise<boolean> =>
    (await editCount(store)) !== edits || (await APPLIED.read(store)).places !== places;
  await followAside(store, settings, systemClock.now(), async () => isStopping() || (await isOutdated()));
  const place = placer(store, settings, isOutdated);
  while (!isStopping() && (await store.sweep.step(BATCH, place))) await setImmediate();
  // After the sweep, since what that puts out of scope is to be checked too.
  if (applied.owesChecks && !isStopping() && !(await isOutdated())) {
    await store.sweep.mark("checks");
    await store.sweep.mark("times");
    await noteDone(store, applied, { owesChecks: false });
  }
  if (!isStopping()) await reviewFiles(store, settings, systemClock.now(), "start");
  await rankOrigins(store, rules, true);
}

/** Marks the origins for each sweep that the settings call for, and gives the record of what is applied. */
async function markChanges(store: Store, settings: Settings): Promise<Applied> {
  const unchanged = appliedFor(settings, await APPLIED.read(store));
  if (!unchanged.unmarked?.length) return unchanged;
  // The record comes before the marks, so that a worker with other settings knows that they are not for it.
  const applied = await APPLIED.edit(store, (before) => appliedFor(settings, before));
  for (const sweep of applied.unmarked ?? []) await store.sweep.mark(sweep);
  await noteDone(store, applied, { unmarked: [] });
  return { ...applied, unmarked: [] };
}

/**
 * Notes work as done, unless another process has changed the record meanwhile. Then that process has to do what it
 * lists.
 */
async function noteDone(store: Store, own: Applied, done: Applied): Promise<void> {
  await APPLIED.edit(store, (stored) => (isDeepStrictEqual(stored, own) ? { ...stored, ...done } : stored));
}

/**
 * Works out the priority of each marked origin that has work. For the others it only orders lists, so they need
 * `idleToo`.
 */
export async function rankOrigins(store: Store, rules: Rules, idleToo = false): Promise<void> {
  let hasRanked = false;
  for await (const origins of unranked(store, idleToo)) {
    hasRanked = true;
    const hostSeedsOf = await rules.ofHosts(origins.map(({ host }) => host));
    await store.sweep.rank(
      origins.map(({ originId, host }) => ({
        originId,
        priority: priorityOf(rules.settings.priorities, host, hostSeedsOf(host).priority),
        level: subdomainLevel(host),
      })),
    );
  }
  // The marks may have been for priorities that this worker has yet to read. Then the next `applyRules` marks again.
  if (hasRanked && (await APPLIED.read(store)).ranks !== basisOf("ranks", rules.settings)) {
    await APPLIED.edit(store, (applied) => ({ ...applied, ranks: undefined }));
  }
}

/** Each batch must be ranked before the next is asked for. */
async function* unranked({ sweep }: Store, idleToo: boolean): AsyncGenerator<{ originId: number; host: string }[]> {
  for (let origins; (origins = await sweep.unranked(BATCH)).length > 0; ) yield origins;
  if (!idleToo) return;
  for await (const origins of batchesOf((afterId) => sweep.unrankedIdle(afterId, BATCH)))
    yield origins.map(({ id, host }) => ({ originId: id, host }));
}

/** Finds the URLs that are out of place. Marks made for a later edit are left to whoever has read that edit. */
function placer(
  store: Store,
  settings: Settings,
  isOutdated: () => Promise<boolean>,
): (urls: UrlFacts[]) => Promise<Placement[] | null> {
  let latest: { scopeVersion: number; rules: Rules } | undefined;
  return async (urls) => {
    if (await isOutdated()) return null;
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
  for await (const urls of batchesOf((afterId) => store.sweep.blocked(originId, afterId, BATCH))) {
    await store.sweep.place(await rules.placementsOf(urls.filter(({ url }) => isAllowed(url))));
  }
}
