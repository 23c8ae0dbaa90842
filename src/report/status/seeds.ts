import { formatDuration } from "../../parse/units.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import { isoOf } from "../time.js";

export interface SeedRow {
  url: string;
  priority: number | null;
  /** How often its pages are revisited, as it would be typed; null leaves that to the settings. */
  every: string | null;
  /** `file` if it came from the seed file or the config file. */
  source: "command" | "file";
  addedAt: string;
  /** What a digest calls its site, from the `name` column of the seed file. */
  name?: string;
}

const SEEDS_PER_READ = 1000;

export async function* seedRows(store: Store): AsyncGenerator<SeedRow> {
  for await (const seeds of batchesOf((afterId) => store.seeds.list(afterId, SEEDS_PER_READ))) {
    for (const { url, priority, everyMs, source, addedAt, name } of seeds) {
      const every = everyMs === null ? null : formatDuration(everyMs, Number.POSITIVE_INFINITY);
      yield { url, priority, every, source, addedAt: isoOf(addedAt), ...(name && { name }) };
    }
  }
}
