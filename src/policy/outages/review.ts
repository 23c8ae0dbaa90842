// Decides which outages of an origin begin, go on, are to be told, and end.
import { causeOf } from "../../model/failure.js";
import type { Outage, OutageDetail, PageStanding } from "../../model/outage.js";
import { MINUTE } from "../../parse/units.js";
import { begun, continued, interrupted, isDue, lastedUntil, type Seen } from "./duration.js";
import { counts } from "./proof.js";

export type SeedState = { seedId: number; url: string } & (
  | { kind: "good"; landsOn: number }
  /** `isWide` if the trouble is that of a whole origin. `seen` is null if this worker has not just met it. */
  | { kind: "failing"; landsOn: number; isWide: boolean; seen: Seen | null }
  /** It is gone, or a placeholder has become its content or may have. That starts no outage, and is no return. */
  | { kind: "lost"; isSure: boolean; landsOn: number; visitedAt: number }
  /** It has not been visited, or redirects out of the crawl. */
  | { kind: "unknown"; visitedAt: number }
  | { kind: "removed" }
);

/** A failure takes its retries to be recorded, and the site's other pages may have answered meanwhile. */
const SAME_RUN_MS = 10 * MINUTE;

type Failing = Extract<SeedState, { kind: "failing" }>;

export interface OriginFacts {
  originId: number;
  seedCount: number;
  /** Each has its seed among `seeds`. */
  outages: readonly Outage[];
  seeds: readonly SeedState[];
  /** Whether any seed of the origin is good, among `seeds` or not. */
  hasGoodSeed: boolean;
}

interface Review {
  /** The outages that go on. Any other that was given is over, or has been taken into another. */
  kept: Outage[];
  /** Those of them that have lasted long enough to be told. */
  due: Outage[];
  /** Those that were told, and are over because the site or seed is back. */
  back: Outage[];
}

export function reviewOrigin(facts: OriginFacts, downAfterMs: number): Review {
  const review: Review = { kept: [], due: [], back: [] };
  const own = new Map(facts.outages.filter(({ isWhole }) => !isWhole).map((outage) => [outage.seedId, outage]));
  const untold = facts.seeds.filter((seed): seed is Failing => seed.kind === "failing" && !own.get(seed.seedId)?.told);
  const keep = (outage: Outage | null, hasCounted: boolean): void => {
    if (outage) review.kept.push(outage);
    if (outage && hasCounted && isDue(outage, downAfterMs)) review.due.push(outage);
  };

  let whole = wholeOf(facts, untold);
  const named = facts.seeds.find(({ seedId }) => seedId === whole?.seedId);
  if (whole && facts.hasGoodSeed) {
    // If only one seed was failing, another seed's good answer does not end its outage, which goes on as that seed's
    // own.
    if (!whole.isShared && named?.kind !== "good") own.set(whole.seedId, { ...whole, isWhole: false });
    else if (whole.told) review.back.push(whole);
    whole = null;
  } else if (!facts.hasGoodSeed) {
    const counted = untold.find(hasCounted);
    const isShared = untold.length > 1 || (facts.seedCount > 1 && untold.some(({ isWide }) => isWide));
    if (!whole && counted) {
      const { seedId } = counted;
      const before = isShared ? undefined : own.get(seedId);
      whole = { ...(before ?? begun(placeOf(facts, seedId), counted.seen)), isWhole: true };
    }
    const state = counted ?? untold.find(({ seen }) => seen !== null) ?? named;
    if (whole && counted) whole = { ...whole, isShared: whole.isShared || isShared };
    if (whole && state) whole = after(whole, state, downAfterMs);
    keep(whole, state !== undefined && isEvidence(state));
  }

  for (const seed of facts.seeds) {
    const outage = own.get(seed.seedId);
    if (seed.kind === "good" && outage?.told) review.back.push(outage);
    if (seed.kind === "good" || seed.kind === "removed" || (whole && !outage?.told)) continue;
    if (outage) keep(after(outage, seed, downAfterMs), isEvidence(seed));
    else if (hasCounted(seed)) keep(begun(placeOf(facts, seed.seedId), seed.seen), true);
  }
  return review;
}

/** If the seed that names a site's outage has been removed, another that fails with it carries it on. */
function wholeOf({ outages, seeds }: OriginFacts, untold: readonly Failing[]): Outage | null {
  const whole = outages.find(({ isWhole }) => isWhole);
  if (!whole || seeds.find(({ seedId }) => seedId === whole.seedId)?.kind !== "removed") return whole ?? null;
  const [heir] = untold;
  return whole.isShared && heir ? { ...whole, seedId: heir.seedId } : null;
}

function placeOf({ originId }: OriginFacts, seedId: number) {
  return { seedId, originId, isWhole: false, isShared: false };
}

function hasCounted(seed: SeedState): seed is Failing & { seen: Seen } {
  return seed.kind === "failing" && seed.seen !== null && counts(seed.seen.proof);
}

function isEvidence(seed: SeedState): boolean {
  return hasCounted(seed) || (seed.kind === "lost" && seed.isSure);
}

/** Null if it is over with nothing to tell. */
function after(outage: Outage, seed: SeedState, downAfterMs: number): Outage | null {
  if (seed.kind === "failing") return seed.seen ? continued(outage, seed.seen, downAfterMs) : outage;
  if (seed.kind === "unknown" && seed.visitedAt > outage.seenAt) return interrupted(outage, seed.visitedAt);
  if (seed.kind !== "lost") return outage;
  if (outage.failure.kind !== "placeholder" || !seed.isSure) return outage.told ? outage : null;
  return seed.visitedAt > outage.seenAt ? lastedUntil(outage, seed.visitedAt, downAfterMs) : outage;
}

/** `pages` are those of the origin that the seed ends on. */
export function detailOf(outage: Outage, seed: SeedState, pages: PageStanding | null): OutageDetail {
  const { isWhole, isShared, failure, since } = outage;
  const isWide = seed.kind === "failing" && seed.isWide;
  const restAnswers = !isShared && !isWide && (pages?.goodAt ?? Number.NEGATIVE_INFINITY) >= since - SAME_RUN_MS;
  const scope = !isWhole || restAnswers ? "seed" : "site";
  return { scope, cause: causeOf(failure.kind) ?? "http", error: failure.message, since };
}

/** Whether a seed that is stored as good is so now, and has not merely gone unvisited while its site fails. */
export function showsReturn({ goodAt, failedAt }: PageStanding, { since }: Outage): boolean {
  return failedAt === null || failedAt < since || (goodAt ?? 0) >= since;
}

/** The origins that are one site with this: over http and https, with and without `www`. */
export function siblingsOf(origin: string): string[] {
  const name = origin.replace(/^https?:\/\/(?:www\.)?/, "");
  return ["http://", "https://", "http://www.", "https://www."]
    .map((start) => start + name)
    .filter((url) => url !== origin);
}

/** Whether the `down` of a sibling has said it already. One that has been dead for long says nothing of today. */
export function isCoveredBy(sibling: Outage, outage: Outage, downAfterMs: number): boolean {
  return sibling.told?.scope === "site" && Math.abs(sibling.since - outage.since) <= downAfterMs;
}
