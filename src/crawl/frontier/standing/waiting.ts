import { counted, formatDuration, SECOND } from "../../../parse/units.js";
import type { OpenOrigin } from "../open-origin.js";

/** Says why nothing is being fetched just now; null if something is, or the pause is too short to speak of. */
export function waitingFor(origins: Iterable<OpenOrigin>, monotonic: number): string | null {
  let first: string | null = null;
  let others = 0;
  for (const origin of origins) {
    if (origin.isFinished) continue;
    const reason = holdUp(origin, monotonic);
    if (reason === null) return null;
    if (first === null) first = reason;
    else others++;
  }
  return others > 0 ? `${first}, and ${counted(others, "other site")}` : first;
}

function holdUp({ url, health, host, queue, delayMs, limits }: OpenOrigin, monotonic: number): string | null {
  const { politeness } = host;
  if (health.isDown) return `${url} to answer (${health.failure?.message})`;
  if (politeness.inFlight > 0) return null;
  const askedMs = Math.ceil(politeness.askedMs(monotonic) / SECOND) * SECOND;
  if (askedMs > 0) return `${url}, which asked for a pause (${formatDuration(askedMs)} left)`;
  if (politeness.slowedDown) return `${url}, which is under load`;
  if (delayMs >= 2 * SECOND) {
    return `${delayMs > limits.delayMs ? "the Crawl-delay" : "--delay"} of ${url} (${formatDuration(delayMs)})`;
  }
  return queue.nextRetry && !queue.nextFresh ? `another try at ${queue.nextRetry.url}` : null;
}
