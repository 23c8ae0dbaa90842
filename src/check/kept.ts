import { metaRecord } from "../admin/meta-record.js";
import { SETTINGS_KEY } from "../admin/stored-settings.js";
import { UsageError } from "../model/errors.js";
import { DAY } from "../parse/units.js";
import { lessSlack } from "../policy/recrawl.js";
import type { Location, Store } from "../store/store.js";

/** For so long an outside link that was good is not asked again. */
const SPARED_MS = lessSlack(DAY);

/** The seed of the latest check. Only a check's own database has this. */
const CHECK = metaRecord<{ seed: string | null } | null>("check", null);
/** When each outside link was last found good. */
const GOOD = metaRecord<Record<string, number>>("check-good-links", {});

/** Opens the database of `--db`, takes its lock, and makes it ready for a check of `seed`, which is null for a folder. */
export async function openKept(location: Location, seed: string | null, remembered: string): Promise<Store> {
  const store = await location.open(true);
  try {
    // A check replaces the seeds and the settings.
    const [last, seeds] = [await CHECK.read(store), await store.seeds.list(0, 2)];
    const isInUse = last === null && (await store.meta.get(SETTINGS_KEY)) !== null;
    if (isInUse || seeds.some(({ url }) => url !== last?.seed)) {
      const advice = "Give --db a database of its own, or see this crawl's links with: crawlite report broken";
      throw new UsageError(`${location.name} holds a crawl, which a check would alter. ${advice}`);
    }
    await store.runs.lock();
    if (last?.seed && last.seed !== seed) await store.seeds.remove([last.seed], "host");
    await CHECK.edit(store, () => ({ seed }));
    await store.meta.update(SETTINGS_KEY, () => remembered);
    // This makes due whatever is dated after the time 0, which is everything: pages, assets, sitemaps and robots.txt.
    await store.runs.forgetFuture(0);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** The outside links that were good lately, and when. */
export async function goodLinks(store: Store | null, now: number): Promise<Map<string, number>> {
  const known = Object.entries(store ? await GOOD.read(store) : {});
  return new Map(known.filter(([, at]) => at <= now && now - at < SPARED_MS));
}

export async function keepGoodLinks(store: Store | null, good: ReadonlyMap<string, number>): Promise<void> {
  if (store) await GOOD.edit(store, () => Object.fromEntries(good));
}
