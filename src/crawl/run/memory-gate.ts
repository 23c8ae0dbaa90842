import { PassingMap } from "../../model/passing.js";
import { isGzip } from "../../parse/sitemaps/bytes.js";
import type { WriteBuffer } from "../commit/write-buffer.js";
import type { FetchItem } from "../fetch-item.js";

/** What the answers that are being read, and the results that are not stored yet, may hold together. */
const MOST_BYTES = 28 * 1024 * 1024;
/** While it is read, a body takes several times its size: as text, as links, and on another thread. */
const READING_FACTOR = 5;
/** A gzipped sitemap unpacks to about this many times its size. */
const GZIP_FACTOR = 20;

/**
 * Bounds the memory between download and commit, in bytes. An answer waits here until there is room to read it. While one
 * waits, no request starts and large downloads pause.
 */
export class MemoryGate {
  /** What each answer that is being read counts as. */
  readonly #reading = new PassingMap<FetchItem, number>();
  readonly #waiting: { item: FetchItem; bytes: number; proceed(): void }[] = [];
  readonly #onClear: (() => void)[] = [];
  #readingBytes = 0;
  #isOpenForGood = false;

  constructor(private readonly writes: Pick<WriteBuffer, "bytes" | "isOverfull">) {}

  /** An answer waits for room, which a commit would make. */
  get isBlocked(): boolean {
    return this.#waiting.length > 0 && this.#reading.size === 0;
  }

  mayRequest(mostReading: number): boolean {
    return this.#waiting.length === 0 && this.#reading.size < mostReading && !this.writes.isOverfull && this.#fits(0);
  }

  /** Null unless answers are waiting. Then it resolves when none is. */
  backlog(): Promise<void> | null {
    return this.#waiting.length === 0 ? null : new Promise((resolve) => this.#onClear.push(resolve));
  }

  enter(item: FetchItem, body: Uint8Array | null): Promise<void> | void {
    const bytes = body ? body.length * READING_FACTOR * (isGzip(body) ? GZIP_FACTOR : 1) : 0;
    if (bytes === 0 || (this.#waiting.length === 0 && this.#fits(bytes))) return this.#admit(item, bytes);
    return new Promise((proceed) => this.#waiting.push({ item, bytes, proceed }));
  }

  leave(item: FetchItem): void {
    this.#readingBytes -= this.#reading.get(item) ?? 0;
    this.#reading.delete(item);
    this.admitWaiting();
  }

  /** To be called when a commit has made room. */
  admitWaiting(): void {
    for (let next = this.#waiting[0]; next && this.#fits(next.bytes); next = this.#waiting[0]) {
      this.#waiting.shift();
      this.#admit(next.item, next.bytes);
      next.proceed();
    }
    if (this.#waiting.length === 0) for (const resolve of this.#onClear.splice(0)) resolve();
  }

  /** Lets all through, for a run that is ending. */
  open(): void {
    this.#isOpenForGood = true;
    this.admitWaiting();
  }

  #admit(item: FetchItem, bytes: number): void {
    this.#reading.set(item, bytes);
    this.#readingBytes += bytes;
  }

  /** An answer that is larger than the whole allowance is read alone. */
  #fits(bytes: number): boolean {
    const needed = this.#readingBytes === 0 ? Math.min(bytes, MOST_BYTES / 2) : bytes;
    return this.#isOpenForGood || this.#readingBytes + this.writes.bytes + needed <= MOST_BYTES;
  }
}
