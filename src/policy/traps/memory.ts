import { MARK_BITS } from "../../parse/hash.js";
import type { PageMarks } from "./marks.js";

/** What a page added to those before it: text, a table of figures, only a label such as "Item 17", or nothing. */
type Yield = "text" | "figures" | "label" | "nothing";

/** So many new figures on one page are data. */
export const DATA_FIGURES = 5;

/** A set that forgets what it has not met for a long time. */
class RecentSet {
  #young = new Set<number>();
  #old: Set<number> | null = null;

  constructor(private readonly capacity: number) {}

  has(mark: number): boolean {
    return this.#young.has(mark) || this.#old?.has(mark) === true;
  }

  /** Gives whether the mark is new. */
  add(mark: number): boolean {
    const isNew = !this.#young.delete(mark) && !this.#old?.has(mark);
    if (this.#young.add(mark).size > this.capacity) {
      this.#old = this.#young;
      this.#young = new Set();
    }
    return isNew;
  }

  latest(count: number): number[] {
    const young = [...this.#young].slice(-count);
    if (young.length === count || !this.#old) return young;
    return [...this.#old]
      .filter((mark) => !this.#young.has(mark))
      .concat(young)
      .slice(-count);
  }
}

/** What an origin has said lately. Forgetting only makes a page look new, which costs requests and never a page. */
export class TextMemory {
  readonly #pieces = new RecentSet(2048);
  /** Whole pages. There is one to a page, so these reach much further back. */
  readonly #pages = new RecentSet(8192);

  constructor(saved: readonly number[]) {
    for (const mark of saved) {
      if (mark < 0) this.#pages.add(~mark);
      else this.#pieces.add(mark);
    }
  }

  /** Whether a page of some length mostly repeats others, as the pages of a filtered list do. */
  knowsMostOf({ words }: PageMarks): boolean {
    return words.length >= 8 && words.filter((mark) => this.#pieces.has(mark)).length >= 0.75 * words.length;
  }

  /** Judges a page, and remembers it. */
  add({ words, tokenless, figures, labels }: PageMarks): Yield {
    let whole = 0;
    let newWords = false;
    words.forEach((mark, index) => {
      whole = (Math.imul(whole, 31) + mark) & MARK_BITS;
      // A random token may happen to have no digit. It is known by standing where tokens have stood.
      const like = tokenless[index] ?? mark;
      if (this.#pieces.add(mark) && (like === mark || !this.#pieces.has(like))) newWords = true;
    });
    const newPage = this.#pages.add(whole);
    const newFigures = figures.filter((mark) => this.#pieces.add(mark)).length;
    const newLabels = labels.filter((mark) => this.#pieces.add(mark)).length;
    if (newWords && newPage) return "text";
    if (newFigures >= DATA_FIGURES) return "figures";
    return newLabels > 0 ? "label" : "nothing";
  }

  /** Remembers a figure or an address, and gives whether it is new. */
  addMark(mark: number): boolean {
    return this.#pieces.add(mark);
  }

  /** The same for a mark of which a page has only one or two. */
  addPage(mark: number): boolean {
    return this.#pages.add(mark);
  }

  save(): number[] {
    return [...this.#pieces.latest(1536), ...this.#pages.latest(512).map((mark) => ~mark)];
  }
}
