// Learns the places of a page at which texts take turns, and whether its lists are shuffled.
import { hashText } from "../../../parse/hash.js";
import type { Hunk, Line } from "../lines.js";

/**
 * A bit for each of the latest visits at which a place differed, whether it is known to rotate, the lines that it has had,
 * and those of them that have gone and come back.
 */
type Place = [visits: number, rotates: 0 | 1, lines: number[], back?: number[]];

/** By the hash of each place. */
export type Rotations = Record<string, Place>;

/** A notice may come, go and come back. At the fourth turn within seven visits, it is taking turns. */
const TURNS = { text: 3, order: 2 };
const EVIDENCE = 0b111111;
/** A place that has been still for so many visits is forgotten. */
const REMEMBERED = 0xff;
const MOST_PLACES = 8;
const MOST_LINES = 100;
const NEVER_SEEN: Place = [0, 0, []];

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

  /** The hashes of the lines that a place has had, if it is known to rotate. */
  poolAt(place: string): ReadonlySet<number> {
    const [visits, rotated, had] = this.#at(place);
    return new Set(rotated === 1 || turnsIn(visits) >= TURNS.text ? had : []);
  }

  /** Takes note of lines that came and went. Gives true if the place keeps changing, and has had each of them before. */
  isTurn({ place, removed, added }: Pick<Hunk, "place" | "removed" | "added">): boolean {
    if (removed.length + added.length > MOST_LINES) return false;
    const [gone, come] = [hashesOf(removed), hashesOf(added)];
    const [, , had, back = []] = this.#at(place);
    const returned = come.filter((hash) => had.includes(hash));
    // A vacancy or a warning comes once and goes for good. Its going is news, however busy its place.
    const leavesGap = gone.length > come.length && !gone.every((hash) => back.includes(hash));
    return this.#note(place, [...gone, ...come], TURNS.text, returned) === 1 && !leavesGap;
  }

  /** The same for lines that have only changed places. A shuffle may leave any of them where it was. */
  isShuffle(place: string, moved: readonly Line[]): boolean {
    const sample = hashesOf(moved)
      .sort((a, b) => a - b)
      .slice(0, MOST_LINES / 2);
    return this.#note(place, sample, TURNS.order) >= 0.5;
  }

  /** To be kept for the next visit. */
  get after(): Rotations {
    const still = Object.entries(this.before).flatMap(([key, [visits, ...rest]]): [string, Place][] => {
      const aged = (visits << 1) & REMEMBERED;
      return aged === 0 || this.#touched.has(key) ? [] : [[key, [aged, ...rest]]];
    });
    const busiestFirst = [...this.#touched, ...still].sort(
      ([, a], [, b]) => b[1] - a[1] || turnsIn(b[0]) - turnsIn(a[0]),
    );
    return Object.fromEntries(busiestFirst.slice(0, MOST_PLACES));
  }

  #at(place: string): Place {
    return this.before[hashText(place)] ?? NEVER_SEEN;
  }

  /** Gives the share of the lines that the place has had, or 0 if it is not known to rotate. */
  #note(place: string, hashes: readonly number[], needed: number, returned: readonly number[] = []): number {
    const [visits, rotated, had, back = []] = this.#at(place);
    const share = hashes.filter((hash) => had.includes(hash)).length / hashes.length;
    const rotates = rotated === 1 || turnsIn(visits) >= needed;
    const latest = (...all: number[]): number[] => [...new Set(all)].slice(0, MOST_LINES);
    const lines = [latest(...hashes, ...had), latest(...returned, ...back)] as const;
    this.#touched.set(String(hashText(place)), [((visits << 1) | 1) & REMEMBERED, rotates ? 1 : 0, ...lines]);
    return rotates ? share : 0;
  }
}

function hashesOf(lines: readonly Line[]): number[] {
  return lines.map(({ key }) => hashText(key));
}

function turnsIn(visits: number): number {
  return (visits & EVIDENCE).toString(2).replaceAll("0", "").length;
}
