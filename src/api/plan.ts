import { borrowedConfig } from "../admin/home/notices.js";
import { isListElsewhere, parseSeedLines, plainSeed, readSeedList, seedsIn } from "../admin/seeding.js";
import { SETTINGS_KEY } from "../admin/stored-settings.js";
import type { Given } from "../config/options.js";
import { resolveWithSeeds } from "../crawl/run/run-config.js";
import { UsageError } from "../model/errors.js";
import { type Plan, planCrawl } from "../report/status/plan.js";
import { locate } from "../store/open.js";
import type { Store } from "../store/store.js";
import { TemporaryFolder } from "../system/temporary-folder.js";
import type { CrawlerHandle } from "./crawler-handle.js";

/** What a crawl with these settings would do. It makes no database where there is none. */
export async function planOf(handle: CrawlerHandle, given: Given, everyMs: number | undefined): Promise<Plan> {
  const { location, cwd, clock } = handle;
  const { isShared, name } = location;
  const stored = await handle.existing();
  const typed = parseSeedLines(given.seedLines);
  const hasSeeds = typed.length > 0 || (stored !== null && (await stored.seeds.list(0, 1)).length > 0);
  const remembered = (await stored?.meta.get(SETTINGS_KEY)) ?? null;
  // A read falls back on the stored values of a broken config file. With no database there are none, so it fails as a
  // crawl would.
  const purpose = stored ? "read" : "crawl";
  const resolved = resolveWithSeeds({ given, remembered, purpose, cwd }, hasSeeds);
  const { settings } = resolved;
  const listed = isListElsewhere(settings, isShared) ? [] : seedsIn(readSeedList(settings));
  const seeds = [...typed, ...listed].map((seed) => plainSeed(seed, settings));
  const planOn = (store: Store) => planCrawl({ store, settings, now: clock.now() }, seeds, everyMs);
  if (stored) return planOn(stored);

  if (seeds.length === 0) {
    throw new UsageError(
      `there is no crawl at ${name}, and no seeds to plan one from: give a URL, or list some in ${settings.seedFile ?? "seed.txt"}`,
    );
  }
  const plan = await withEmptyStore(planOn);
  const first =
    `there is no crawl at ${name} yet, so only the seeds are counted, and no robots.txt is known. ` +
    "After a short run, such as one with --max-pages 100, a plan knows more.";
  return { ...plan, notes: [first, ...borrowedConfig(location, resolved.remembered, given, cwd), ...plan.notes] };
}

async function withEmptyStore<Result>(use: (store: Store) => Promise<Result>): Promise<Result> {
  const folder = new TemporaryFolder("plan");
  try {
    const store = await locate("empty.db", folder.path).open(true);
    return await use(store).finally(() => store.close());
  } finally {
    folder.remove();
  }
}
