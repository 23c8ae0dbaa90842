import type { Box } from "../judge/outline.js";

/** Sums of a value over any stretch of blocks. */
export class Sums {
  readonly #before: Float64Array;

  constructor(count: number, valueAt: (at: number) => number) {
    this.#before = new Float64Array(count + 1);
    for (let at = 0; at < count; at++) this.#before[at + 1] = (this.#before[at] ?? 0) + valueAt(at);
  }

  /** The stretch may reach past either end. */
  between(from: number, to: number): number {
    const before = this.#before;
    return (
      (before[Math.max(0, Math.min(to, before.length - 1))] ?? 0) -
      (before[Math.max(0, Math.min(from, before.length - 1))] ?? 0)
    );
  }

  within({ from, to }: Pick<Box, "from" | "to">): number {
    return this.between(from, to);
  }
}
