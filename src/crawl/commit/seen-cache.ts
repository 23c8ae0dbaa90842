import type { KnownUrl } from "../../store/batch.js";

/** Each generation holds about this much, counting a URL's characters and what its entry costs. */
const GENERATION_BYTES = 6 * 1024 * 1024;
const ENTRY_BYTES = 130;

/** URLs that were committed lately, so that most links never reach the store. It is exact: a miss only costs a lookup. */
export class SeenCache {
  #young = new Map<string, KnownUrl>();
  #old = new Map<string, KnownUrl>();
  #bytes = 0;

  get(url: string): KnownUrl | undefined {
    const young = this.#young.get(url);
    if (young) return young;
    const old = this.#old.get(url);
    if (old) this.set(url, old);
    return old;
  }

  set(url: string, known: KnownUrl): void {
    this.#young.set(url, known);
    this.#bytes += url.length + ENTRY_BYTES;
    if (this.#bytes < GENERATION_BYTES) return;
    this.#old = this.#young;
    this.#young = new Map();
    this.#bytes = 0;
  }
}
