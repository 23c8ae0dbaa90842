import { hash } from "node:crypto";
import type { KnownUrl } from "../../store/batch.js";

export type Seen = Omit<KnownUrl, "isNew">;

/** The 32-bit words of an entry. The first three are its key, and an id of 0 means that it is free. */
const [ID, MARKS, DEPTH_AND_SETTLED, ENTRY_WORDS] = [3, 4, 5, 6];
/** A URL's hash picks a bucket, and the URL may take any entry in it. */
const BUCKET_ENTRIES = 8;
const BUCKET_WORDS = BUCKET_ENTRIES * ENTRY_WORDS;
const LARGEST_ID = 2 ** 31 - 1;

/**
 * Holds URLs in 24 bytes each, outside the heap. As in the store, a URL is known by its SHA-256: here by 96 bits, and by
 * those that pick its bucket. A full bucket gives up one of its entries for a new one.
 */
export class SeenTable {
  readonly #words: Int32Array;
  readonly #buckets: number;
  /** The hash of the URL in hand. Its fourth word picks the bucket. */
  readonly #key = new Int32Array(4);
  readonly #keyBytes = Buffer.from(this.#key.buffer);
  #evictions = 0;

  constructor(entries: number) {
    this.#buckets = Math.ceil(entries / BUCKET_ENTRIES);
    this.#words = new Int32Array(this.#buckets * BUCKET_WORDS);
  }

  get(url: string): Seen | undefined {
    const at = this.#entryIn(this.#bucketOf(url));
    const id = at === null ? 0 : this.#word(at + ID);
    if (at === null || id === 0) return undefined;
    const both = this.#word(at + DEPTH_AND_SETTLED);
    return { id, marks: this.#word(at + MARKS), depth: both >> 1, settled: (both & 1) === 1 };
  }

  set(url: string, { id, marks, depth, settled }: Seen): void {
    if (id > LARGEST_ID) return;
    const bucket = this.#bucketOf(url);
    const at = this.#entryIn(bucket) ?? bucket + (this.#evictions++ % BUCKET_ENTRIES) * ENTRY_WORDS;
    this.#words.set(this.#key, at);
    this.#words[at + ID] = id;
    this.#words[at + MARKS] = marks;
    this.#words[at + DEPTH_AND_SETTLED] = 2 * depth + Number(settled);
  }

  /** Takes a URL in hand, and gives the place of its bucket. */
  #bucketOf(url: string): number {
    this.#keyBytes.write(hash("sha256", url, "binary"), "binary");
    return (((this.#key[3] ?? 0) >>> 0) % this.#buckets) * BUCKET_WORDS;
  }

  /** The entry of the URL in hand, or else a free one; null if there is neither. */
  #entryIn(bucket: number): number | null {
    const [words, key] = [this.#words, this.#key];
    for (let at = bucket; at < bucket + BUCKET_WORDS; at += ENTRY_WORDS) {
      if (words[at + ID] === 0) return at;
      if (words[at] === key[0] && words[at + 1] === key[1] && words[at + 2] === key[2]) return at;
    }
    return null;
  }

  #word(at: number): number {
    return this.#words[at] ?? 0;
  }
}
