import { LIMITS } from "../../../model/limits.js";
import type { Hop, Outage, PageStanding } from "../../../model/outage.js";
import { dropParameters } from "../../../parse/url.js";
import type { Seen } from "../../../policy/outages/duration.js";
import { counts } from "../../../policy/outages/proof.js";
import { type OriginFacts, type SeedState, showsReturn } from "../../../policy/outages/review.js";
import {
  arePagesLost,
  mayPagesFail,
  showsPlaceholder,
  type Trouble,
  troubleOfOrigin,
  troubleOfPage,
  troubleOfPages,
} from "../../../policy/outages/troubles.js";
import type { OutageEdit } from "../../../store/outages.js";

/** What this worker has met since it last looked. */
export interface Evidence {
  seen(trouble: Trouble): Seen | null;
  /** The origin served pages before it was left with its error. */
  hasServed(originId: number): boolean;
}

const MOST_SEEDS_PER_READ = 512;

/** Reads how seeds stand, within one transaction. A seed stands as the page that its redirects end at. */
export class SeedStates {
  readonly #standings = new Map<string, Promise<PageStanding>>();

  constructor(
    private readonly edit: OutageEdit,
    private readonly evidence: Evidence,
    private readonly dropParams: Parameters<typeof dropParameters>[1],
  ) {}

  /** `seedIds` are those of its seeds that there is reason to look at. */
  async factsOf(originId: number, seedIds: readonly number[]): Promise<OriginFacts> {
    const { edit } = this;
    const [outages, free] = await Promise.all([
      edit.of(originId, seedIds),
      edit.seeds(originId, { afterId: 0, limit: 1, isFree: true }),
    ]);
    const whole = outages.find(({ isWhole }) => isWhole) ?? null;
    const bySeed = new Map(outages.map((outage) => [outage.seedId, outage]));
    const ids = [...new Set([...seedIds, ...free, ...bySeed.keys()])].sort((a, b) => a - b);
    const hops = (await Promise.all(ids.map((id) => edit.hop(id)))).filter((hop) => hop !== null);
    const seeds = await Promise.all(hops.map((hop) => this.#stateOf(hop, bySeed.get(hop.id) ?? whole)));
    const [first] = hops;
    const hasGoodSeed =
      first !== undefined &&
      (seeds.some(isGood) || ((await this.#troublesOn(first)).length === 0 && (await this.#findGood(originId, whole))));
    return { originId, seedCount: first?.originSeeds ?? 0, outages, seeds, hasGoodSeed };
  }

  standing(originId: number, outage: Outage | null): Promise<PageStanding> {
    const key = `${originId} ${outage?.since} ${outage?.placeholder?.acceptedFrom}`;
    const standing = this.#standings.get(key) ?? this.edit.standing(originId, outage);
    this.#standings.set(key, standing);
    return standing;
  }

  /** Stops at the first, which on a site that answers is among the first few. */
  async #findGood(originId: number, whole: Outage | null): Promise<boolean> {
    for (let [afterId, limit] = [0, 2]; ; limit = Math.min(2 * limit, MOST_SEEDS_PER_READ)) {
      const ids = await this.edit.seeds(originId, { afterId, limit, isFree: true });
      const hops = (await Promise.all(ids.map((id) => this.edit.hop(id)))).filter((hop) => hop !== null);
      if ((await Promise.all(hops.map((hop) => this.#stateOf(hop, whole)))).some(isGood)) return true;
      if (ids.length < limit) return false;
      afterId = ids.at(-1) ?? afterId;
    }
  }

  async #stateOf(seed: Hop, outage: Outage | null): Promise<SeedState> {
    const name = { seedId: seed.id, url: seed.url };
    if (!seed.isSeed || !seed.isWanted) return { ...name, kind: "removed" };
    const way = await this.#wayFrom(seed);
    const end = way.at(-1) ?? seed;
    const landsOn = end.originId;
    // The last first: an origin that redirects fails with its target, as its robots.txt leads there too.
    const origins = new Map(way.toReversed().map((hop) => [hop.originId, hop]));
    const wide = (await Promise.all([...origins.values()].map((hop) => this.#troublesOn(hop)))).flat();
    const troubles = [troubleOfPage(end) ?? [], wide].flat();
    if (troubles.length > 0) {
      const met = troubles.flatMap((trouble) => this.evidence.seen(trouble) ?? []);
      const seen = met.find(({ proof }) => counts(proof)) ?? met[0] ?? null;
      const isWide = wide.some(({ id }) => id === landsOn);
      return { ...name, kind: "failing", landsOn, isWide, seen };
    }

    const visitedAt = end.lastCrawledAt ?? 0;
    const lost = (isSure: boolean): SeedState => ({ ...name, kind: "lost", isSure, landsOn, visitedAt });
    if (end.state === "missing") return lost(true);
    if (end.state !== "ok" && !(end.state === null && end.readAt)) return { ...name, kind: "unknown", visitedAt };
    const good: SeedState = { ...name, kind: "good", landsOn };
    const placeholder = outage?.placeholder;
    const changes = placeholder ? await this.edit.changesFrom(end.id, placeholder.acceptedFrom) : 0;
    if (placeholder && changes > 0) {
      const shows = showsPlaceholder(await this.edit.page(end.id), placeholder, changes);
      return shows === "no" ? good : lost(shows === "yes");
    }
    if (!outage?.isWhole) return good;
    // The seed is as it was, which it may be in a cache.
    const pages = await this.standing(landsOn, outage);
    if (outage.failure.kind === "placeholder" && arePagesLost(pages)) return lost(!placeholder);
    return showsReturn(pages, outage) ? good : { ...name, kind: "unknown", visitedAt };
  }

  /** What is wrong with the whole origin of this URL. */
  async #troublesOn(hop: Hop): Promise<Trouble[]> {
    const { originId } = hop;
    const left = this.evidence.hasServed(originId) ? null : troubleOfOrigin(hop);
    const pages = mayPagesFail(hop) ? troubleOfPages(originId, await this.standing(originId, null)) : null;
    return [left, pages].filter((trouble) => trouble !== null);
  }

  async #wayFrom(seed: Hop): Promise<Hop[]> {
    const way = [seed];
    for (let hop = seed; hop.state === "redirect" && hop.redirectTo !== null && way.length <= LIMITS.redirectHops; ) {
      let next = await this.edit.hop(hop.redirectTo);
      if (!next?.isWanted) next = await this.edit.hop(dropParameters(hop.redirectTo, this.dropParams));
      if (!next?.isWanted) break;
      way.push((hop = next));
    }
    return way;
  }
}

function isGood({ kind }: SeedState): boolean {
  return kind === "good";
}
