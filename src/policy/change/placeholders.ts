import { LRUCache } from "lru-cache";
import { DAY } from "../../parse/units.js";

/** A placeholder that has been served for so long is the page's new content. */
export const PLACEHOLDER_MS = 3 * DAY;
/** So many different pages that turn into one and the same are a maintenance page, a portal or the like. */
const PLACEHOLDER_PAGES = 3;
/**
 * A page that has lost most of its text waits for so many more revisits of its site, which may show other pages with
 * the same placeholder.
 */
export const PLACEHOLDER_WAIT = 30;
const MOST_LIKENESSES = 5000;

export function hasLasted(since: number, now: number): boolean {
  return Math.abs(now - since) >= PLACEHOLDER_MS;
}

/** Notices the answers that several different pages have turned into during a run, on any host. */
export class Placeholders {
  anyKnown = false;
  /** For each likeness, those of the pages that it replaced. */
  readonly #replaced = new LRUCache<string, Set<string>>({ max: MOST_LIKENESSES });

  /** Several addresses of one page change together, and count as one. */
  note(likeness: string, was: string): void {
    const pages = this.#replaced.get(likeness) ?? new Set();
    if (pages.size < PLACEHOLDER_PAGES) pages.add(was);
    this.anyKnown ||= pages.size >= PLACEHOLDER_PAGES;
    this.#replaced.set(likeness, pages);
  }

  /** `revisits` is how many pages of the site there were to go by, which on a very small one are fewer than usual. */
  has(likeness: string, revisits = Number.POSITIVE_INFINITY): boolean {
    return (this.#replaced.peek(likeness)?.size ?? 0) >= Math.min(PLACEHOLDER_PAGES, Math.max(2, revisits));
  }
}
