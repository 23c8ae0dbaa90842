import { formatDuration, SECOND } from "../../parse/units.js";
import type { Origin } from "../origin.js";
import type { Stopwatch } from "../stopwatch.js";

/** The pause between two rounds is an eighth of the time waited, within these bounds. */
const PAUSE_MS = { least: 2 * SECOND, most: 30 * SECOND };

/**
 * `--wait-online`. A run that has left all its origins without any answer rests, and tries them again in rounds.
 * Instants are in time awake.
 */
export class OnlineWait {
  #onlineAt: number | null = null;
  #hasArrived = false;
  #isWaiting = false;
  #roundAt = 0;
  #nextRoundAt: number | null = null;
  /** The network is most likely to come soon after the machine has woken, so the pauses start short again. */
  #woke = { naps: 0, at: 0 };

  constructor(
    private readonly limitMs: number,
    private readonly stopwatch: Pick<Stopwatch, "read" | "naps">,
    private readonly warn: (message: string) => void,
    private readonly needsSignIn: (origin: Origin) => boolean = () => false,
  ) {}

  /** The run may wait, and no host has answered yet. */
  get isPending(): boolean {
    return this.limitMs > 0 && this.#onlineAt === null;
  }

  get isWaiting(): boolean {
    return this.#isWaiting;
  }

  get isResting(): boolean {
    return this.#nextRoundAt !== null;
  }

  /** How much of the run is known to have had no network. No host's time budget pays for that. */
  get offlineMs(): number {
    return this.#roundAt;
  }

  /**
   * Whether the origin may be asked only for robots.txt until the network is up. That spares its pages a failure in
   * every round, and its sign-in, which gets only one try in a run.
   */
  holdsBack(origin: Origin): boolean {
    return this.isPending && (this.#isWaiting || this.needsSignIn(origin));
  }

  /** Whether a request that started then may have failed for want of a network that has come since. */
  excuses(startedAt: number): boolean {
    return this.#onlineAt !== null && startedAt < this.#onlineAt;
  }

  answered(): void {
    if (!this.isPending) return;
    this.#onlineAt = this.stopwatch.read();
    this.#hasArrived = true;
    if (this.#isWaiting) this.warn(`a host answers after ${inSeconds(this.#onlineAt)}, so the crawl begins`);
    this.end();
  }

  /** Whether the first answer has come since the last call. */
  takeArrival(): boolean {
    const hasArrived = this.#hasArrived;
    this.#hasArrived = false;
    return hasArrived;
  }

  /** A round has found the run offline. Says whether there is time for another. */
  rest(): boolean {
    const now = this.stopwatch.read();
    if (now >= this.limitMs) return false;
    if (!this.#isWaiting) this.warn(`no host answers; waiting up to ${formatDuration(this.limitMs)} for the network`);
    this.#isWaiting = true;
    const pauseMs = Math.min(PAUSE_MS.most, Math.max(PAUSE_MS.least, (now - this.#woke.at) / 8));
    this.#nextRoundAt = Math.min(now + pauseMs, this.limitMs);
    return true;
  }

  /** Whether the next round is to start now. */
  takeRound(): boolean {
    if (this.#nextRoundAt === null) return false;
    const at = this.stopwatch.read();
    const { naps } = this.stopwatch;
    if (naps !== this.#woke.naps) this.#woke = { naps, at };
    else if (at < this.#nextRoundAt) return false;
    this.#roundAt = at;
    this.#nextRoundAt = null;
    return true;
  }

  /** There is nothing to wait for any more. */
  end(): void {
    this.#isWaiting = false;
    this.#nextRoundAt = null;
  }

  /** For the progress. */
  waitingFor(): string | null {
    return this.#isWaiting ? `the network (${inSeconds(this.limitMs - this.stopwatch.read())} left)` : null;
  }

  /** For the summary. */
  notes(): string[] {
    return this.#isWaiting
      ? [`no host answered in ${inSeconds(this.stopwatch.read())} of waiting (--wait-online)`]
      : [];
  }
}

function inSeconds(ms: number): string {
  return formatDuration(Math.max(1, Math.round(ms / SECOND)) * SECOND);
}
