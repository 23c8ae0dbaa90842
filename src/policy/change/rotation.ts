// Learns the places of a page at which texts take turns, and whether its lists are shuffled.
import { hashText } from "../traps/words.js";
import { counter, type Line } from "./lines.js";
import { namesPrice } from "./own-edits.js";

/** A bit for each of the latest visits at which a place differed, whether it is known to rotate, and the lines that it has had. */
type Place = [visits: number, rotates: 0 | 1, lines: number[]];

/** By the hash of each place. */
export type Rotations = Record<string, Place>;

/** A notice may come, go and come back. At the fourth turn within seven visits, it is taking turns. */
const TURNS = { text: 3, order: 2 };
const EVIDENCE = 0b111111;
/** A place that has been still for so many visits is forgotten. */
const REMEMBERED = 0xff;
const MOST_PLACES = 8;
const MOST_LINES = 100;

/** What one visit makes of a page's rotations. */
export class Rotation {
  readonly #touched = new Map<string, Place>();
  readonly #lines: Set<number>;

  constructor(private readonly before: Rotations = {}) {
    this.#lines = new Set(Object.values(before).flatMap(([, , lines]) => lines));
  }

  /** Whether the line has come or gone lately, and so cannot name a place. */
  hasSeen({ key }: Line): boolean {
    return this.#lines.size > 0 && this.#lines.has(hashText(key));
  }

  /** Takes note of lines that came and went. Gives true if the place keeps changing, and has had each of them before. */
  isTurn(place: string, lines: readonly Line[]): boolean {
    return lines.length <= MOST_LINES && this.#note(place, lines, TURNS.text) === 1;
  }

  /** The same for lines that have only changed places. A shuffle may leave any of them where it was. */
  isShuffle(moved: readonly Line[]): boolean {
    const sample = moved.toSorted((a, b) => hashText(a.key) - hashText(b.key)).slice(0, MOST_LINES / 2);
    return this.#note("order", sample, TURNS.order) >= 0.5;
  }

  /** To be kept for the next visit. */
  get after(): Rotations {
    const still = Object.entries(this.before).flatMap(([key, [visits, rotates, lines]]): [string, Place][] => {
      const aged = (visits << 1) & REMEMBERED;
      return aged === 0 || this.#touched.has(key) ? [] : [[key, [aged, rotates, lines]]];
    });
    const busiestFirst = [...this.#touched, ...still].sort(
      ([, a], [, b]) => b[1] - a[1] || turnsIn(b[0]) - turnsIn(a[0]),
    );
    return Object.fromEntries(busiestFirst.slice(0, MOST_PLACES));
  }

  /** Gives the share of the lines that the place has had, or 0 if it is not known to rotate. */
  #note(place: string, lines: readonly Line[], needed: number): number {
    const key = String(hashText(place));
    const [visits = 0, rotated = 0, had = []] = this.before[key] ?? [];
    const hashes = lines.map((line) => hashText(line.key));
    const share = hashes.filter((hash) => had.includes(hash)).length / hashes.length;
    const rotates = rotated === 1 || turnsIn(visits) >= needed;
    const kept = [...new Set([...hashes, ...had])].slice(0, MOST_LINES);
    this.#touched.set(key, [((visits << 1) | 1) & REMEMBERED, rotates ? 1 : 0, kept]);
    return rotates ? share : 0;
  }
}

function turnsIn(visits: number): number {
  return (visits & EVIDENCE).toString(2).replaceAll("0", "").length;
}

/**
 * Whether the same lines in another order say the same. They do not if a price, a bare figure or a repeated word such as
 * "free" now stands with another line.
 */
export function keepsItsEntries(before: readonly Line[], after: readonly Line[]): boolean {
  const countOf = counter(before.map(({ key }) => key));
  const isValue = (key: string): boolean =>
    countOf(key) > 1 || !/\p{L}/u.test(key) || (key.length < 32 && namesPrice(key));
  const entries = (lines: readonly Line[]): string => {
    let name = "";
    const pairs = lines.flatMap(({ key }) => {
      if (!/[\p{L}\p{N}]/u.test(key)) return [];
      if (isValue(key)) return `${name}\n${key}`;
      name = key;
      return [];
    });
    return pairs.sort().join("\n");
  };
  return entries(before) === entries(after) || entries(before.toReversed()) === entries(after.toReversed());
}
