import { hashText } from "../traps/words.js";
import type { Delta } from "./delta.js";

/** One line that a page has gained or lost. */
export interface Edit {
  key: number;
  /** On how many pages in a row it must be seen to be the template's. */
  needed: number;
}

const TEMPLATE_PAGES = 5;
/** "In stock" may well turn into "Sold out" on a few pages in a row. */
const STATUS_PAGES = 12;
const MOST_EDITS = 200;
const MOST_KNOWN = 400;

/** Null if no change of template could explain it. */
export function editsOf({ added, removed, own }: Delta): Edit[] | null {
  if (own || added.length + removed.length > MOST_EDITS) return null;
  const isStatus =
    added.length > 0 && removed.length > 0 && [...added, ...removed].every((line) => /^\D{0,24}$/.test(line));
  const needed = isStatus ? STATUS_PAGES : TEMPLATE_PAGES;
  return [...added.map((line) => editOf(`+${line}`, needed)), ...removed.map((line) => editOf(`-${line}`, needed))];
}

export function editOf(text: string, needed = TEMPLATE_PAGES): Edit {
  return { key: hashText(text), needed };
}

/** Tells the edits that page after page of one origin shows from those of a single page. */
export class SharedEdits {
  revisits = 0;
  /** Edits that have been on all revisits but one since their first. */
  readonly #running = new Map<number, { from: number; pages: number }>();

  /** `known` has the edits that proved to be shared, and when. It is kept up in place. */
  constructor(private readonly known: Record<string, number>) {}

  /** Takes note of a revisit, changed or not. Gives true if an edit has now proved to be shared. */
  note(edits: readonly Edit[], now: number): boolean {
    const seen = new Map(edits.map(({ key, needed }) => [key, needed]));
    let proved = false;
    for (const [key, needed] of seen) {
      const run = this.#running.get(key) ?? { from: this.revisits, pages: 0 };
      this.#running.set(key, run);
      if (++run.pages !== needed) continue;
      this.known[key] = now;
      proved = true;
    }
    this.revisits++;
    for (const [key, { from, pages }] of this.#running) if (this.revisits - from - pages > 1) this.#running.delete(key);
    if (proved) {
      const newestFirst = Object.entries(this.known).sort((a, b) => b[1] - a[1]);
      for (const [key] of newestFirst.slice(MOST_KNOWN)) delete this.known[key];
    }
    return proved;
  }

  /** An edit explains a page only if it was proved after the visit that the page is compared with. */
  verdict(edits: readonly Edit[], comparedAt: number): "shared" | "own" | "open" {
    const unproved = edits.filter(({ key }) => (this.known[key] ?? 0) <= comparedAt);
    if (unproved.length === 0) return "shared";
    return unproved.every(({ key, needed }) => (this.#running.get(key)?.pages ?? needed) < needed) ? "open" : "own";
  }
}
