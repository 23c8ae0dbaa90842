import { type Seen, SeenTable } from "./seen-table.js";

/** The latest URLs take about this much, counting a URL's characters and what its entry costs. */
const LATEST_BYTES = 6 * 1024 * 1024;
const ENTRY_BYTES = 130;
/** 12 MB. */
const TABLE_ENTRIES = 2 ** 19;

/**
 * URLs that were committed lately, so that most links never reach the store. A miss only costs a lookup there.
 * The latest are in a map, which is quickest. A crawl that outgrows the map also gets a table, which holds many more.
 */
export class SeenCache {
  readonly #latest = new Map<string, Seen>();
  #table: SeenTable | null = null;
  #bytes = 0;

  get(url: string): Seen | undefined {
    const latest = this.#latest.get(url);
    if (latest) return latest;
    const earlier = this.#table?.get(url);
    if (earlier) this.#addLatest(url, earlier);
    return earlier;
  }

  set(url: string, seen: Seen): void {
    this.#table?.set(url, seen);
    this.#addLatest(url, seen);
  }

  #addLatest(url: string, seen: Seen): void {
    this.#latest.set(url, seen);
    this.#bytes += url.length + ENTRY_BYTES;
    if (this.#bytes < LATEST_BYTES) return;
    if (!this.#table) {
      this.#table = new SeenTable(TABLE_ENTRIES);
      for (const entry of this.#latest) this.#table.set(...entry);
    }
    this.#latest.clear();
    this.#bytes = 0;
  }
}
