import { LIMITS } from "../../model/limits.js";
import { parseDate } from "../dates.js";
import { detach } from "../detach.js";
import { formatSize } from "../units.js";
import { normalizeUrl } from "../url.js";

export interface SitemapEntry {
  url: string;
  modifiedAt: number | null;
}

/** A sitemap or a feed. Its URLs are normalised, distinct and in the order written. */
export interface Sitemap {
  kind: "sitemap" | "feed";
  entries: SitemapEntry[];
  /** The sitemaps that an index names. */
  children: SitemapEntry[];
  /** Set when a limit or damage cut the reading short. What came before it is kept. */
  problem: string | null;
}

/** Reads one format, in pieces that may end anywhere. */
export interface SitemapReader {
  write(text: string): void;
  /** Called only if all the text arrived. */
  end(): void;
}

/** Ends the reading. The message becomes the sitemap's `problem`. */
export class CutShort extends Error {}

/** The longest value that a reader holds on to. Above the limit on URLs, so that those can be reported as too long. */
export const VALUE_LENGTH = 4 * LIMITS.urlLength;

/** Gathers what a reader finds, within the limits. */
export class SitemapBuilder {
  /** Null until the reader is sure that this is a sitemap. */
  kind: Sitemap["kind"] | null = null;
  /** Set by a reader that needs no more text. */
  done = false;
  readonly #found = { entries: new Map<string, SitemapEntry>(), children: new Map<string, SitemapEntry>() };
  #urlBytes = 0;

  constructor(readonly url: string) {}

  /** Passes over what is not an http(s) URL. */
  add(list: "entries" | "children", written: string, date = "", base = this.url): void {
    const text = written.trim();
    if (!text || text.length > VALUE_LENGTH) return;
    const neededBase = isAbsoluteUrl(text) ? undefined : base;
    this.#spend(text.length + (neededBase?.length ?? 0));
    const url = normalizeUrl(text, neededBase);
    if (url === null) return;
    const modifiedAt = date ? parseDate(date) : null;
    const known = this.#found[list].get(url);
    if (known) {
      if (modifiedAt !== null) known.modifiedAt = Math.max(modifiedAt, known.modifiedAt ?? modifiedAt);
      return;
    }
    if (this.#found.entries.size + this.#found.children.size >= LIMITS.sitemapEntries) {
      throw new CutShort(`it lists more than the limit of ${LIMITS.sitemapEntries.toLocaleString("en")} URLs`);
    }
    // Escapes make a URL longer than it was written.
    this.#spend(Math.max(0, url.length - text.length - (neededBase?.length ?? 0)));
    const copy = detach(url);
    this.#found[list].set(copy, { url: copy, modifiedAt });
  }

  /** The base that `xml:base` gives within `outer`. */
  rebase(written: string, outer: string): string {
    this.#spend(written.length + outer.length);
    return URL.parse(written, outer)?.href ?? outer;
  }

  build(problem: string | null): Sitemap | null {
    const { entries, children } = this.#found;
    return this.kind && { kind: this.kind, entries: [...entries.values()], children: [...children.values()], problem };
  }

  /** A long base makes many short relative links far larger than the file, even if they all turn out the same. */
  #spend(bytes: number): void {
    this.#urlBytes += bytes;
    if (this.#urlBytes > LIMITS.sitemapBytes) {
      throw new CutShort(`its URLs add up to more than the limit of ${formatSize(LIMITS.sitemapBytes)}`);
    }
  }
}

export function isAbsoluteUrl(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text.trim());
}
