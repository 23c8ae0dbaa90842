import type { Clock } from "../model/clock.js";
import { MINUTE, SECOND } from "../parse/units.js";

/** A run looks at its stopwatch several times a second, so a longer silence means that the process was not running. */
const NAP_MS = 3 * SECOND;

/** Measures time awake, so that time asleep counts against no deadline, patience or budget. */
export class Stopwatch {
  #naps = 0;
  #wentBack = false;
  readonly #clock: Clock;
  #awakeMs = 0;
  #monotonic: number;
  #wall: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#monotonic = clock.monotonic();
    this.#wall = clock.now();
  }

  /** Rises with each sleep, and with each jump of the wall clock, which is all that some systems show of a sleep. */
  get naps(): number {
    return this.#naps;
  }

  /** Whether the wall clock has gone back since the last call, so that what is stored may be dated in the future. */
  takeWentBack(): boolean {
    const wentBack = this.#wentBack;
    this.#wentBack = false;
    return wentBack;
  }

  /** Milliseconds awake since the run began. */
  read(): number {
    const monotonic = this.#clock.monotonic();
    const wall = this.#clock.now();
    const passedMs = monotonic - this.#monotonic;
    const jumpMs = wall - this.#wall - passedMs;
    if (passedMs <= NAP_MS) this.#awakeMs += passedMs;
    if (passedMs > NAP_MS || jumpMs > NAP_MS) this.#naps++;
    if (jumpMs < -MINUTE) this.#wentBack = true;
    this.#monotonic = monotonic;
    this.#wall = wall;
    return this.#awakeMs;
  }
}
