import type { Clock } from "../../../model/clock.js";
import type { Outage, OutageDetail } from "../../../model/outage.js";
import type { Settings } from "../../../model/settings.js";
import { formatDuration } from "../../../parse/units.js";
import { splitUrl } from "../../../parse/url.js";
import { detailOf, isCoveredBy, type OriginFacts, reviewOrigin, siblingsOf } from "../../../policy/outages/review.js";
import { mayPagesFail } from "../../../policy/outages/troubles.js";
import type { OutageEdit, OutageStore, SeedKey } from "../../../store/outages.js";
import type { Sighted, Sightings } from "../../frontier/sightings.js";
import { Sample } from "../../sample.js";
import { evidenceOf } from "./evidence.js";
import { SeedStates } from "./seed-states.js";

const ORIGINS_PER_WRITE = 100;
const SEEDS_PER_WRITE = 10_000;
const OUTAGES_PER_READ = 2000;

interface Told {
  kind: "down" | "up";
  url: string;
  detail: OutageDetail;
}

/** Keeps the stored outages in line with what a worker has met, and tells of them with `down` and `up`. */
export class Outages {
  readonly #told = { down: new Sample(), up: new Sample() };

  constructor(
    private readonly store: OutageStore,
    private readonly sightings: Pick<Sightings, "take" | "isFull">,
    private readonly clock: Pick<Clock, "now">,
  ) {}

  /** Looks at what has failed since the last look, and at every outage that may have ended. Says whether it told of any. */
  look(settings: Settings): Promise<boolean> {
    return this.#look(settings, true);
  }

  /** Looks at what has failed, if that has become too much to hold. */
  async lookIfFull(settings: Settings): Promise<boolean> {
    return this.sightings.isFull && this.#look(settings, false);
  }

  /** For the summary. */
  notes(): string[] {
    const { down, up } = this.#told;
    return [down.count > 0 ? `newly down: ${String(down)}` : [], up.count > 0 ? `up again: ${String(up)}` : []].flat();
  }

  async #look(settings: Settings, withStored: boolean): Promise<boolean> {
    const sighted = this.sightings.take();
    const origins = await this.#seedsByOrigin(sighted, withStored);
    if (origins.size === 0) return false;
    const evidence = await evidenceOf(sighted, this.store, settings);
    let hasTold = false;
    for (const some of portionsOf(origins)) {
      const now = this.clock.now();
      const news = await this.store.edit(async (edit) => {
        const states = new SeedStates(edit, evidence, settings.dropParams);
        const told: Told[] = [];
        // One after another, so that each sees what was told of its siblings.
        for (const facts of await Promise.all(some.map(([id, seedIds]) => states.factsOf(id, seedIds))))
          for (const each of await settle(facts, { edit, states, now, downAfterMs: settings.downAfterMs }))
            told.push(each);
        return told;
      });
      for (const told of news) this.#told[told.kind].add(lineOf(told, now));
      hasTold ||= news.length > 0;
    }
    return hasTold;
  }

  /** With nothing sighted and no outage stored, this is one read of an empty table. */
  async #seedsByOrigin(sighted: Sighted, withStored: boolean): Promise<Map<number, Set<number>>> {
    const { store } = this;
    const met = [...new Set([...sighted.origin.keys(), ...sighted.pages.keys()])];
    const counters = met.length > 0 ? await store.counters(met) : [];
    const failing = counters.filter((each) => sighted.origin.has(each.originId) || mayPagesFail(each));
    const originIds = failing.map(({ originId }) => originId);
    const seeded = failing.filter(({ originSeeds }) => originSeeds > 0);
    const origins = new Map(seeded.map(({ originId }) => [originId, new Set<number>()]));
    const add = (seeds: readonly SeedKey[]): void => {
      for (const { seedId, originId } of seeds)
        origins.set(originId, (origins.get(originId) ?? new Set<number>()).add(seedId));
    };
    if (originIds.length > 0) add(await store.seedsInto(originIds));
    if (sighted.page.size > 0) add(await store.seedsBehind([...sighted.page.keys()]));
    for (let afterId = withStored ? 0 : undefined; afterId !== undefined; ) {
      const stored = await store.list(afterId, OUTAGES_PER_READ);
      add(stored);
      afterId = stored[OUTAGES_PER_READ - 1]?.seedId;
    }
    return origins;
  }
}

/** The origins and seeds for each transaction. No origin is twice in one, which would read its outage before writing it. */
function* portionsOf(origins: Map<number, Set<number>>): Generator<[originId: number, seedIds: number[]][]> {
  let portion: [number, number[]][] = [];
  let seeds = 0;
  for (const [originId, set] of origins) {
    const seedIds = [...set];
    while (seedIds.length > SEEDS_PER_WRITE) yield [[originId, seedIds.splice(-SEEDS_PER_WRITE)]];
    portion.push([originId, seedIds]);
    seeds += seedIds.length;
    if (portion.length < ORIGINS_PER_WRITE && seeds < SEEDS_PER_WRITE) continue;
    yield portion;
    [portion, seeds] = [[], 0];
  }
  if (portion.length > 0) yield portion;
}

interface Settling {
  edit: OutageEdit;
  states: SeedStates;
  now: number;
  downAfterMs: number;
}

/** Stores what the review of one origin comes to. A change and the outage that remembers it are in one transaction. */
async function settle(facts: OriginFacts, { edit, states, now, downAfterMs }: Settling): Promise<Told[]> {
  const { kept, due, back } = reviewOrigin(facts, downAfterMs);
  const seeds = new Map(facts.seeds.map((seed) => [seed.seedId, seed]));
  const outages = new Map(kept.map((outage) => [outage.seedId, outage]));
  const told: Told[] = [];
  const tell = async (kind: Told["kind"], { seedId }: Outage, detail: OutageDetail): Promise<void> => {
    await edit.tell(kind, seedId, detail, now);
    told.push({ kind, url: seeds.get(seedId)?.url ?? "", detail });
  };

  for (const outage of back) if (outage.told) await tell("up", outage, outage.told);
  for (const outage of due) {
    const seed = seeds.get(outage.seedId);
    if (!seed) continue;
    const pages = outage.isWhole && "landsOn" in seed ? await states.standing(seed.landsOn, outage) : null;
    const detail = detailOf(outage, seed, pages);
    const siblings = detail.scope === "site" ? await edit.ofWhole(siblingsOf(splitUrl(seed.url).origin)) : [];
    if (siblings.some((sibling) => isCoveredBy(sibling, outage, downAfterMs))) continue;
    await tell("down", outage, detail);
    outages.set(outage.seedId, { ...outage, told: detail });
  }
  const before = new Set(facts.outages);
  await edit.remove(facts.outages.map(({ seedId }) => seedId).filter((seedId) => !outages.has(seedId)));
  await edit.save([...outages.values()].filter((outage) => !before.has(outage)));
  return told;
}

function lineOf({ kind, url, detail: { scope, error, since } }: Told, now: number): string {
  const name = scope === "site" ? splitUrl(url).origin : url;
  const lasted = formatDuration(Math.max(0, now - since), 1);
  return kind === "down" ? `${name} for ${lasted} (${error})` : `${name} after ${lasted}`;
}
