// How long an outage has lasted, as far as there is evidence.
import type { Outage } from "../../model/outage.js";
import { counts, type Proof } from "./proof.js";
import type { Trouble } from "./troubles.js";

/** A stored trouble that this worker has just met. */
export interface Seen extends Trouble {
  at: number;
  domain: string;
  proof: Proof;
}

/** Nightly runs are a few minutes more or less than a day apart, which must not put `down` off for a night. */
const ENOUGH = 0.99;

export function begun(place: Pick<Outage, "seedId" | "originId" | "isWhole" | "isShared">, seen: Seen): Outage {
  const { at, failure } = seen;
  const clock = { since: at, seenAt: at, failedMs: 0, hasGap: false };
  return noted(
    { ...place, ...clock, failure, witnessedDomain: null, streak: null, placeholder: null, told: null },
    seen,
  );
}

/**
 * The outage after another failure. Its time grows only from one failure that counts to the next, so a single failure,
 * however old, gives it no duration.
 */
export function continued(outage: Outage, seen: Seen, downAfterMs: number): Outage {
  const { at, failure, proof } = seen;
  if (!counts(proof)) {
    // A failure of another kind than the site's own is probably ours.
    const kept = { ...outage, placeholder: seen.placeholder ?? outage.placeholder, hasGap: true };
    if (failure.kind !== outage.failure.kind) return interrupted(kept, at);
    return proof === "offline" ? { ...kept, seenAt: at } : kept;
  }
  // The page was good in between, in a run that was killed before it could say so.
  const { streak, told } = outage;
  if (!told && seen.of === "page" && streak?.pageId === seen.id && streak.since !== seen.since)
    return begun(outage, seen);
  const hasGap = outage.hasGap || proof === "one-sided";
  return noted(lastedUntil({ ...outage, hasGap }, at, downAfterMs), seen);
}

/** Something other than its known failure was met. The time until then does not count, and its site is in doubt again. */
export function interrupted(outage: Outage, at: number): Outage {
  return { ...outage, seenAt: at, hasGap: true, witnessedDomain: null };
}

export function lastedUntil(outage: Outage, at: number, downAfterMs: number): Outage {
  // The clock may have gone back.
  const passedMs = Math.max(0, at - outage.seenAt);
  // Failures in between may have been our network's. Such a stretch counts for half of `--down-after` at most, so that
  // it cannot cause a `down` by itself.
  const failedMs = outage.failedMs + (outage.hasGap ? Math.min(passedMs, downAfterMs / 2) : passedMs);
  return { ...outage, failedMs, since: Math.min(outage.since, at - failedMs), seenAt: at, hasGap: false };
}

export function isDue({ told, failedMs }: Outage, downAfterMs: number): boolean {
  return told === null && failedMs >= downAfterMs * ENOUGH;
}

function noted(outage: Outage, { of, id, since, failure, placeholder, proof, domain }: Seen): Outage {
  return {
    ...outage,
    failure,
    streak: of === "page" && since !== null ? { pageId: id, since } : null,
    placeholder: placeholder ?? (of === "origin" ? outage.placeholder : null),
    witnessedDomain: proof === "witnessed" ? domain : outage.witnessedDomain,
  };
}
