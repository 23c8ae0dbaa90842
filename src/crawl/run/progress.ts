import type { Progress } from "../../model/run.js";
import { MINUTE, SECOND } from "../../parse/units.js";
import type { Budget } from "../../policy/budget.js";
import { timeLeftMs } from "../../policy/forecast/time-left.js";
import type { CurrentRules } from "../active-rules.js";
import type { Frontier } from "../frontier/frontier.js";
import type { Stopwatch } from "../stopwatch.js";
import type { Backlog } from "./backlog.js";
import type { Stats } from "./stats.js";

export interface MeterParts {
  active: Pick<CurrentRules, "rules">;
  stopwatch: Pick<Stopwatch, "read">;
  budget: Pick<Budget, "pagesLeft">;
  frontier: Pick<Frontier, "standing">;
  stats: Pick<Stats, "tally" | "left">;
}

/** What had been done by an instant. */
interface Sample {
  at: number;
  visited: number;
  saturatedMs: number;
}

/**
 * Says how a run is getting on. `measure` looks at the open origins once a second, so its cost does not grow with the
 * crawl. In between, the time left counts down. Instants are in time awake.
 */
export class ProgressMeter {
  /** The samples of the last minute, but none from before the run was last idle. */
  #samples: Sample[] = [{ at: 0, visited: 0, saturatedMs: 0 }];
  /** When this worker will be done; null if that is not known. */
  #endsAt: number | null = null;
  /** The same for the last of all workers, unless this one's budget will stop it before. */
  #allEndAt: number | null = null;
  #isCutShort = false;

  constructor(
    private readonly parts: MeterParts,
    private readonly backlog: Pick<Backlog, "work">,
  ) {}

  /** `workers` includes this one. */
  measure(workers: number): void {
    const { frontier, budget } = this.parts;
    const now = this.#sample();
    const { isIdle } = frontier.standing;
    this.#samples = [...(isIdle ? [] : this.#samples.filter(({ at }) => now.at - at <= MINUTE)), now];
    const work = isIdle ? null : this.backlog.work(workers);
    const [first = now] = this.#samples;
    const pageMs = (now.saturatedMs - first.saturatedMs) / Math.max(1, now.visited - first.visited);
    const { pagesLeft } = budget;
    const leftMs = work && work.pages > 0 && now.visited > 0 ? timeLeftMs({ ...work, pageMs, pagesLeft }) : null;
    this.#endsAt = leftMs === null ? null : now.at + leftMs;
    this.#isCutShort = (work?.pages ?? 0) > pagesLeft;
  }

  /** Takes in the time that all workers together have left. A worker ends only when no other holds work. */
  follow(secondsLeft: number | null): void {
    const isKnown = secondsLeft !== null && !this.#isCutShort;
    this.#allEndAt = isKnown ? this.parts.stopwatch.read() + secondsLeft * SECOND : null;
  }

  /** The time left is that of the `own` hosts, for the other workers, or that of the `run`, for the user. */
  read(of: "own" | "run", { inFlight, waitingFor }: Pick<Progress, "inFlight" | "waitingFor">): Progress {
    const { stats, frontier, active } = this.parts;
    const now = this.#sample();
    const [first = now] = this.#samples;
    const { isIdle } = frontier.standing;
    const rate = isIdle || now.at <= first.at ? 0 : ((now.visited - first.visited) * SECOND) / (now.at - first.at);
    const endsAt = (of === "run" ? this.#allEndAt : null) ?? (isIdle ? null : this.#endsAt);
    const leftMs =
      endsAt === null || stats.left === 0 ? null : Math.min(endsAt, active.rules.settings.maxTimeMs) - now.at;
    return {
      ...stats.tally,
      queued: stats.left,
      inFlight,
      pagesPerSecond: Math.round(rate * 10) / 10,
      secondsLeft: leftMs === null ? null : Math.max(1, Math.ceil(leftMs / SECOND)),
      waitingFor,
    };
  }

  #sample(): Sample {
    const { stopwatch, stats, frontier } = this.parts;
    return { at: stopwatch.read(), visited: stats.tally.visited, saturatedMs: frontier.standing.saturatedMs };
  }
}
