// Learns which lines of a page hold a clock, a counter or a token, by how regularly they differ.
import { hashText } from "../../parse/hash.js";
import { type Line, surplus } from "./lines.js";
import { masked, MOST_PROOF, withoutDates } from "./noise.js";

/** For each line of a page that looks like noise, by the hash of what stays the same: how regularly it has differed. */
export type NoiseScores = Record<string, number>;

interface ReadLines {
  lines: readonly Line[];
  /** When they were read. */
  at: number;
}

const MOST_SCORE = MOST_PROOF + 2;
const MOST_SCORES = 50;
/** A page in which more differs has been rewritten, and is spared the work. */
const MOST_SUSPECTS = 4000;

/** What one visit makes of a page's scores. */
export class Ticking {
  readonly #shapes = new Set<string>();

  constructor(private readonly before: NoiseScores = {}) {}

  /** Both sides, with the noise taken out of the keys of the lines that differ. */
  quiet(before: ReadLines, after: ReadLines): [Line[], Line[]] {
    const [gone, come] = [surplus(before.lines, after.lines), surplus(after.lines, before.lines)];
    const isWorthIt = gone.length > 0 && come.length > 0 && gone.length + come.length <= MOST_SUSPECTS;
    // Masked on both sides if on either, or one of two like lines would seem to have changed.
    const suspects = new Set(isWorthIt ? [...gone, ...come].map(({ key }) => key) : []);
    const maskedIn = ({ lines, at }: ReadLines): Map<string, { shape: string; key: string }> => {
      const keys = new Set(lines.flatMap(({ key }) => (suspects.has(key) ? key : [])));
      return new Map(
        Array.from(keys, (key) => {
          const most = masked(key, MOST_PROOF, at);
          const shape = String(hashText(most));
          return [key, { shape, key: most === key ? key : masked(key, this.before[shape] ?? 0, at) }];
        }),
      );
    };
    const [was, is] = [maskedIn(before), maskedIn(after)];
    const goneShapes = new Set(gone.map(({ key }) => was.get(key)?.shape));
    const goneKeys = new Set(gone.map(({ key }) => was.get(key)?.key));
    for (const { key } of come) {
      const line = is.get(key);
      if (!line) continue;
      if (goneShapes.has(line.shape)) this.#shapes.add(line.shape);
      // "6 days ago" has grown into its date.
      const dated = withoutDates(line.key);
      if (dated !== line.key && goneKeys.has(dated)) line.key = dated;
    }
    const quiet = (lines: readonly Line[], keys: typeof was): Line[] =>
      lines.map((line) => (keys.has(line.key) ? { ...line, key: keys.get(line.key)?.key ?? line.key } : line));
    return [quiet(before.lines, was), quiet(after.lines, is)];
  }

  /** To be kept for the next visit. */
  get after(): NoiseScores {
    const { before } = this;
    const next = new Map(Object.entries(before).map(([shape, score]) => [shape, score > MOST_PROOF ? score - 1 : 0]));
    for (const shape of this.#shapes) next.set(shape, Math.min(MOST_SCORE, (before[shape] ?? 0) + 1));
    return Object.fromEntries([...next].filter(([, score]) => score > 0).slice(0, MOST_SCORES));
  }
}
