import type { Progress } from "../../model/run.js";
import { MINUTE, SECOND } from "../../parse/units.js";
import type { Budget } from "../../policy/budget.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Stats } from "./stats.js";

/** Says how a run is getting on. Its rate is that of the last minute. */
export class ProgressMeter {
  readonly #samples: { at: number; visited: number }[] = [{ at: 0, visited: 0 }];

  constructor(
    private readonly stats: Pick<Stats, "tally" | "left">,
    private readonly stopwatch: Pick<Stopwatch, "read">,
    private readonly budget: Pick<Budget, "pagesLeft">,
  ) {}

  read(now: Pick<Progress, "inFlight" | "waitingFor">, maxTimeMs: number): Progress {
    const { tally, left: queued } = this.stats;
    const at = this.stopwatch.read();
    const { visited } = tally;
    const samples = this.#samples;
    if (at - (samples.at(-1)?.at ?? 0) >= SECOND) samples.push({ at, visited });
    while (samples.length > 2 && at - (samples[0]?.at ?? 0) > MINUTE) samples.shift();
    const [first = { at: 0, visited: 0 }] = samples;
    const pagesPerSecond = at > first.at ? ((visited - first.visited) * SECOND) / (at - first.at) : 0;
    const atThisRate = Math.min(queued, this.budget.pagesLeft) / pagesPerSecond;
    const secondsLeft = Math.min(atThisRate, Math.max(0, maxTimeMs - at) / SECOND);
    return {
      ...tally,
      queued,
      inFlight: now.inFlight,
      pagesPerSecond: Math.round(pagesPerSecond * 10) / 10,
      secondsLeft: Number.isFinite(secondsLeft) ? Math.ceil(secondsLeft) : null,
      waitingFor: now.waitingFor,
    };
  }
}
