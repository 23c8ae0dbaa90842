import { formatDuration } from "../../parse/units.js";
import type { Store } from "../../store/store.js";

export interface SeedRow {
  url: string;
  priority: number | null;
  /** How often its pages are revisited, as it would be typed; null leaves that to the settings. */
  every: string | null;
  /** `file` if it came from the seed file or the config file. */
  source: "command" | "file";
  addedAt: string;
}

const SEEDS_PER_READ = 1000;

export async function* seedRows(store: Store): AsyncGenerator<SeedRow> {
  for (let afterId = 0, more = true; more; ) {
    const seeds = await store.seeds.list(afterId, SEEDS_PER_READ);
    more = seeds.length > 0;
    for (const { id, url, priority, everyMs, source, addedAt } of seeds) {
      afterId = id;
      const every = everyMs === null ? null : formatDuration(everyMs, Number.POSITIVE_INFINITY);
      yield { url, priority, every, source, addedAt: new Date(addedAt).toISOString() };
    }
  }
}
