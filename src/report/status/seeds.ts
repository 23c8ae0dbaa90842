import { formatDuration } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { batchesOf } from "../../store/paging.js";
import type { Store } from "../../store/store.js";
import { isoOf } from "../source.js";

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
const NAMES_PER_HOST = 20_000;

type NamesByHost = Map<string, Map<string, string | null>>;

export async function* seedRows(store: Store): AsyncGenerator<SeedRow> {
  let names: NamesByHost = new Map();
  for await (const seeds of batchesOf((afterId) => store.seeds.list(afterId, SEEDS_PER_READ))) {
    names = await namesOn(new Set(seeds.map(({ url }) => splitUrl(url).host)), names, store);
    for (const { url, priority, everyMs, source, addedAt } of seeds) {
      const every = everyMs === null ? null : formatDuration(everyMs, Number.POSITIVE_INFINITY);
      const name = names.get(splitUrl(url).host)?.get(url);
      yield { url, priority, every, source, addedAt: isoOf(addedAt), ...(name && { name }) };
    }
  }
}

async function namesOn(hosts: Set<string>, known: NamesByHost, { seeds }: Store): Promise<NamesByHost> {
  const read = async (host: string) =>
    new Map((await seeds.names(host, NAMES_PER_HOST)).map(({ url, name }) => [url, name]));
  return new Map(
    await Promise.all([...hosts].map(async (host) => [host, known.get(host) ?? (await read(host))] as const)),
  );
}
