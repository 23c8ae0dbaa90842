import type { SharedEdit } from "../../../model/origin.js";
import type { Edit } from "./edits.js";

/**
 * An edit is the whole site's if `PAGES_IN_A_ROW` revisits in a row show it, with one exception allowed. It also is if
 * `SCATTERED_PAGES` show it while about one revisit in three does.
 */
const PAGES_IN_A_ROW = 5;
const SCATTERED_PAGES = 12;
/** Links that move alike are the site's on fewer pages, with up to so many revisits between them. */
const LINKS = { pages: 8, gap: 30 };
const MOST_KNOWN = 1000;

/** A revisit: the page, when it was last seen, and how it differs from then. */
export interface Revisit {
  pageId: number;
  comparedAt: number;
  edits: readonly Edit[];
}

/** Tells the edits that page after page of one origin shows from those of a single page. */
export class SharedEdits {
  revisits = 0;
  /** Edits that may yet prove to be shared, with the revisits that showed them and the one at which they are given up. */
  readonly #running = new Map<number, { run: number[]; until: number }>();
  readonly #news = new Map<number, SharedEdit>();

  /** `known` has the edits that proved to be shared, and when. It is kept up in place. */
  constructor(private readonly known: Record<string, number>) {}

  /** Takes note of a revisit, changed or not. Gives true if an edit has now proved to be shared. */
  note({ pageId, comparedAt, edits }: Revisit, now: number): boolean {
    let proved = false;
    for (const edit of new Map(edits.map((each) => [each.key, each])).values()) {
      const { key, lines, isLink, isBanner } = edit;
      if (this.explains(edit, comparedAt)) {
        const news = this.#news.get(key) ?? { key, pages: 0 };
        this.#news.set(key, { ...news, pages: news.pages + 1 });
        continue;
      }
      const run = [...(this.#running.get(key)?.run ?? []), this.revisits];
      const until = isLink ? this.revisits + LINKS.gap : (run[0] ?? 0) + 3 * run.length + 1;
      this.#running.set(key, { run, until });
      const isInARow = this.revisits - (run.at(-PAGES_IN_A_ROW) ?? Number.NEGATIVE_INFINITY) <= PAGES_IN_A_ROW;
      if (!isBanner && !isInARow && run.length < (isLink ? LINKS.pages : SCATTERED_PAGES)) continue;
      this.#running.delete(key);
      this.known[key] = now;
      if (lines) this.#news.set(key, { key, pages: run.length, proof: { lines, pageId } });
      proved = true;
    }
    this.revisits++;
    for (const [key, { until }] of this.#running) if (this.revisits > until) this.#running.delete(key);
    if (proved) {
      const newestFirst = Object.entries(this.known).sort((a, b) => b[1] - a[1]);
      for (const [key] of newestFirst.slice(MOST_KNOWN)) delete this.known[key];
    }
    return proved;
  }

  /** An edit explains a page only if it was proved after the visit that the page is compared with. */
  explains({ key }: Edit, comparedAt: number): boolean {
    return (this.known[key] ?? 0) > comparedAt;
  }

  /** Whether any of these edits may yet prove to be shared, or all have, or one will not. */
  verdict(edits: readonly Edit[], comparedAt: number): "shared" | "own" | "open" {
    const unproved = edits.filter((edit) => !this.explains(edit, comparedAt));
    if (unproved.length === 0) return "shared";
    return unproved.some(({ key }) => this.#running.has(key)) ? "open" : "own";
  }

  get hasNews(): boolean {
    return this.#news.size > 0;
  }

  takeNews(): SharedEdit[] {
    const news = [...this.#news.values()];
    this.#news.clear();
    return news;
  }
}
