import type { Progress } from "../../model/run.js";
import { counted, formatDuration, MINUTE, SECOND } from "../../parse/units.js";
import type { Lane } from "../frontier/origin-queue.js";
import type { Context } from "./context.js";

/** Says how a run is getting on. Its rate is that of the last minute. */
export class ProgressMeter {
  readonly #samples: { at: number; visited: number }[] = [{ at: 0, visited: 0 }];

  constructor(private readonly context: Context) {}

  read(lanes: Iterable<Lane>): Progress {
    const { log, requests, stopwatch, budget, rules } = this.context;
    const at = stopwatch.read();
    const { visited } = log.tally;
    const samples = this.#samples;
    if (at - (samples.at(-1)?.at ?? 0) >= SECOND) samples.push({ at, visited });
    while (samples.length > 2 && at - (samples[0]?.at ?? 0) > MINUTE) samples.shift();
    const [first = { at: 0, visited: 0 }] = samples;
    const pagesPerSecond = at > first.at ? ((visited - first.visited) * SECOND) / (at - first.at) : 0;
    const queued = Math.max(0, log.left);
    const atThisRate = Math.min(queued, budget.pagesLeft) / pagesPerSecond;
    const secondsLeft = Math.min(atThisRate, Math.max(0, rules.settings.maxTimeMs - at) / SECOND);
    return {
      ...log.tally,
      queued,
      inFlight: requests.size,
      pagesPerSecond: Math.round(pagesPerSecond * 10) / 10,
      secondsLeft: Number.isFinite(secondsLeft) ? Math.ceil(secondsLeft) : null,
      waitingFor: this.#waitingFor([...lanes].filter((lane) => !lane.isFinished)),
    };
  }

  #waitingFor(lanes: Lane[]): string | null {
    const reasons = lanes.map((lane) => this.#holdUp(lane));
    const [reason = null] = reasons;
    if (reasons.includes(null)) return null;
    return reasons.length > 1 ? `${reason}, and ${counted(reasons.length - 1, "other site")}` : reason;
  }

  /** Null for a lane that is at work, or in a pause too short to speak of. */
  #holdUp(lane: Lane): string | null {
    const { origin, health, politeness } = lane;
    if (health.isDown) return `${origin} to answer (${health.failure?.message})`;
    if (politeness.inFlight > 0) return null;
    const askedMs = politeness.askedMs(this.context.clock.monotonic());
    if (askedMs > 0)
      return `${origin}, which asked for a pause (${formatDuration(Math.ceil(askedMs / SECOND) * SECOND)} left)`;
    if (politeness.slowedDown) return `${origin}, which is under load`;
    if (lane.delayMs >= 2 * SECOND) {
      return `${lane.delayMs > lane.limits.delayMs ? "the Crawl-delay" : "--delay"} of ${origin} (${formatDuration(lane.delayMs)})`;
    }
    return lane.nextAgain && !lane.nextReady ? `another try at ${lane.nextAgain.url}` : null;
  }
}
