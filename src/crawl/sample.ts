import { withCommas } from "../parse/units.js";

/** How many things of one kind a message names. */
export const EXAMPLES = 3;

/** A count of things of one kind, and the first few of them. */
export class Sample {
  #count = 0;
  readonly #examples: string[] = [];

  get count(): number {
    return this.#count;
  }

  add(example: string): void {
    if (this.#count++ < EXAMPLES) this.#examples.push(example);
  }

  toString(): string {
    const more = this.#count - this.#examples.length;
    return this.#examples.join("; ") + (more > 0 ? `; and ${withCommas(more)} more` : "");
  }
}
