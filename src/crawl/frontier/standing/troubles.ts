import type { Failure } from "../../../model/failure.js";
import type { LiveTrouble } from "../../../model/run.js";
import { formatDuration, SECOND } from "../../../parse/units.js";
import { failure } from "../../../policy/outcome.js";
import type { OpenOrigin } from "../open-origin.js";

/** An origin hangs once it has been silent for `leastMs`, and for `factor` times its usual latency. */
const HANGING = { leastMs: 5 * SECOND, factor: 3 };

/** What is wrong with an origin just now, and since when in time awake. `silentMs` is that of its liveliest request. */
export function symptomOf(
  { health, host }: OpenOrigin,
  silentMs: number,
  awake: number,
): { failure: Failure; since: number } | null {
  const symptom = health.symptom(awake);
  if (symptom) return symptom;
  // A timeout would tell only after half a minute.
  const hangingMs = Math.min(silentMs, awake - health.upAt);
  if (hangingMs < Math.max(HANGING.leastMs, HANGING.factor * host.pace.answerMs)) return null;
  const message = `no answer for ${formatDuration(Math.floor(hangingMs / SECOND) * SECOND)}`;
  return { failure: failure("timeout", message), since: awake - hangingMs };
}

/**
 * An origin's stored error remains until it is released. For one that shows no symptom now, this says whether it is
 * back.
 */
export function recoveryOf({ id: originId, lease, health, hasGivenPages, isSpent }: OpenOrigin): LiveTrouble | null {
  if (!lease.hasError) return null;
  // A site with a wall answers for robots.txt too.
  return { originId, state: health.failure === null && (hasGivenPages || isSpent) ? "back" : "retried" };
}
