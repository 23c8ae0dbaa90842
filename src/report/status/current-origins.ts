// Origins as they stand at this moment. The stored rows lag behind: an origin's error is stored only when a run
// releases it, and its priority only when the settings are applied. So the store picks the first rows by its own order,
// they are corrected here, and then they have to be sorted again by the same order.
import type { LiveTroubles } from "../../model/run.js";
import { MINUTE } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { priorityOf } from "../../policy/host-rules.js";
import { endOfPause } from "../../policy/politeness.js";
import { Rules } from "../../rules.js";
import type { OriginFilter, StoredOrigin } from "../../store/pages.js";
import type { Source } from "../source.js";

export interface CurrentOrigin extends StoredOrigin {
  retrying: boolean;
}

/** An idle watch gives a sign of life each minute, and the clocks of two machines may differ by another. */
const LAST_BEAT_MS = 2.5 * MINUTE;
const NO_TROUBLES: LiveTroubles = { origins: [], retriesAll: false };

/** Those with the highest priority, and then the most work, first. */
export async function currentOrigins(source: Source, limit: number, filter: OriginFilter): Promise<CurrentOrigin[]> {
  const { pages } = source.store;
  const troubles = await troublesNow(source);
  if (!filter.troubled || troubles.origins.length === 0)
    return (await corrected(source, await pages.origins(limit, filter), troubles)).sort(byWork);

  const { part, offset = 0 } = filter;
  const stored = await pages.origins(offset + limit + troubles.origins.length, { ...filter, offset: 0 });
  const named = await namedIn(troubles, source, part);
  return (await corrected(source, [...stored, ...named], troubles))
    .filter(({ failed, error }) => failed > 0 || error !== null)
    .sort(byWork)
    .slice(offset, offset + limit);
}

/** Those in trouble first, and then in the order of `currentOrigins`. */
export async function troubledFirst(source: Source, limit: number): Promise<CurrentOrigin[]> {
  const { store, now } = source;
  const troubles = await troublesNow(source);
  const stored = await store.pages.troubledFirst(limit + troubles.origins.length, now);
  return (await corrected(source, [...stored, ...(await namedIn(troubles, source))], troubles))
    .sort((a, b) => rankOf(a, now) - rankOf(b, now) || byWork(a, b))
    .slice(0, limit);
}

/** The priority that the settings and seeds give each of these hosts. */
export async function prioritiesOf({ store, settings }: Source, hosts: readonly string[]): Promise<number[]> {
  // Under `prefix` every seed would be read, for its folder.
  const scope = settings.scope === "prefix" ? "host" : settings.scope;
  const hostSeedsOf = await new Rules(store, { ...settings, scope }).ofHosts(hosts);
  return hosts.map((host) => priorityOf(settings.priorities, host, hostSeedsOf(host).priority));
}

/** What a killed run last said is not current, even while some other work holds the lock. */
async function troublesNow({ store, now }: Source): Promise<LiveTroubles> {
  const troubles = await store.runs.troubles(now - LAST_BEAT_MS);
  return troubles && (await store.runs.isRunning()) ? troubles : NO_TROUBLES;
}

function namedIn({ origins }: LiveTroubles, { store }: Source, part?: string): Promise<StoredOrigin[]> {
  const ids = origins.map(({ originId }) => originId);
  return store.pages.originsById(ids, part);
}

/** Gives each origin once, with today's priority and what a running crawl says of it. */
async function corrected(source: Source, given: StoredOrigin[], troubles: LiveTroubles): Promise<CurrentOrigin[]> {
  const origins = [...new Map(given.map((origin) => [origin.id, origin])).values()];
  const hosts = origins.map(({ origin }) => splitUrl(`${origin}/`).host);
  const priorities = await prioritiesOf(source, hosts);
  const troubleOf = new Map(troubles.origins.map((trouble) => [trouble.originId, trouble]));
  return origins.map((stored, index) => {
    const origin = { ...stored, priority: priorities[index] ?? stored.priority };
    const trouble = troubleOf.get(origin.id);
    if (trouble?.state === "back")
      return { ...origin, error: null, errorKind: null, failingSince: null, retrying: false };
    const retrying = troubles.retriesAll || (trouble !== undefined && trouble.state !== "left");
    if (!trouble || !("failure" in trouble)) return { ...origin, retrying: retrying && origin.error !== null };
    const { message: error, kind: errorKind } = trouble.failure;
    const failingSince = Math.min(trouble.since, origin.failingSince ?? trouble.since);
    return { ...origin, error, errorKind, failingSince, retrying };
  });
}

/** Must agree with `BY_WORK` in store/sql/reads/page-store.ts. */
function byWork(a: StoredOrigin, b: StoredOrigin): number {
  return b.priority - a.priority || b.queued - a.queued || b.crawled - a.crawled || a.id - b.id;
}

/**
 * First come sites that are out of reach, then sites whose pages all fail, dead links, and sites with some failed pages.
 * Must agree with `BY_TROUBLE` in store/sql/reads/page-store.ts.
 */
function rankOf({ error, politeness, seeds, crawled, failed }: StoredOrigin, now: number): number {
  if (error !== null || endOfPause(politeness, now) !== null) return seeds + crawled > 0 ? 0 : 2;
  return failed === 0 ? 4 : failed === crawled ? 1 : 3;
}
