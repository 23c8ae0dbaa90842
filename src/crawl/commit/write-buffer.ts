import type { Clock } from "../../model/clock.js";
import type { Origin } from "../origin.js";
import type { Entry, Result } from "../result.js";
import { Packer } from "./packer.js";

/** With the time that a commit takes, this keeps the promise that a kill repeats only the last half second. */
const LONGEST_WAIT_MS = 200;
const MOST_ENTRIES = 512;
/** A batch is closed at about this size, and a sitemap that is larger goes in several. */
const BATCH_BYTES = 8 * 1024 * 1024;
/** About what a URL costs in memory on its way to the store. */
const BYTES_PER_URL = 600;
/**
 * The first links of a page do not count towards its size. They are mostly menus, which the seen cache holds already.
 */
const USUAL_LINKS = 100;
const URLS_PER_BATCH = Math.floor(BATCH_BYTES / BYTES_PER_URL);

/** Results on their way to the store, which go in groups because a transaction for each would cost more than the crawl. */
export class WriteBuffer {
  #entries: (Entry & { bytes: number })[] = [];
  #bytes = 0;
  /** Of the entries that were last taken, until they are stored. */
  #takenBytes = 0;
  #since: number | null = null;
  readonly #packer: Packer;

  constructor(private readonly clock: Pick<Clock, "monotonic">) {
    this.#packer = new Packer(() => clock.monotonic());
  }

  /** When the next commit is due, by the monotonic clock. */
  get dueAt(): number {
    if (this.#since === null) return Number.POSITIVE_INFINITY;
    const isFull = this.#entries.length >= MOST_ENTRIES || this.#bytes >= BATCH_BYTES;
    return isFull ? Number.NEGATIVE_INFINITY : this.#since + LONGEST_WAIT_MS;
  }

  get isEmpty(): boolean {
    return this.#since === null;
  }

  get size(): number {
    return this.#entries.length;
  }

  /** So many results wait that no more should be made. */
  get isOverfull(): boolean {
    return this.#entries.length >= 2 * MOST_ENTRIES;
  }

  /** What the results that are not stored yet hold in memory. */
  get bytes(): number {
    return this.#bytes + this.#takenBytes;
  }

  /** With no results, it only makes a commit fall due, for the state of the origin. */
  add(origin: Origin, results: readonly Result[]): void {
    this.#since ??= this.clock.monotonic();
    for (const whole of results) {
      for (const result of inParts(whole)) {
        const bytes = bytesOf(result);
        this.#bytes += bytes;
        this.#entries.push({ origin, result: this.#packed(result), bytes });
      }
    }
  }

  /** Gives the oldest results, as many as make one batch. They count as held until `stored` is called. */
  async take(): Promise<Entry[]> {
    let count = 0;
    for (this.#takenBytes = 0; count < this.#entries.length && this.#takenBytes < BATCH_BYTES; count++) {
      this.#takenBytes += this.#entries[count]?.bytes ?? 0;
    }
    const taken = this.#entries.splice(0, count);
    this.#bytes -= this.#takenBytes;
    if (this.#entries.length === 0) this.#since = null;
    await this.#packer.finish();
    return taken;
  }

  stored(): void {
    this.#takenBytes = 0;
  }

  /** Starts to compress a page's body, which its content gets by the time that it is taken. */
  #packed(result: Result): Result {
    if (result.kind !== "page" || !result.body || !result.plan.content) return result;
    this.#packer.add(result.plan.content, result.body);
    return { ...result, body: null };
  }
}

/** The reading of a sitemap is recorded with its last part, so that after a kill in between it is read again. */
function inParts(result: Result): Result[] {
  if (result.kind !== "sitemap" || result.entries.length <= URLS_PER_BATCH) return [result];
  const first: Result = {
    kind: "entries",
    claim: null,
    sitemapId: result.read?.id ?? null,
    entries: result.entries.slice(0, URLS_PER_BATCH),
    refused: result.refused,
  };
  return [first, ...inParts({ ...result, entries: result.entries.slice(URLS_PER_BATCH) })];
}

function bytesOf(result: Result): number {
  switch (result.kind) {
    case "page": {
      const { body, found, accepted, enqueued, returned } = result;
      const links = (found?.links ?? accepted ?? []).length + (enqueued?.length ?? 0);
      const urls = Math.max(0, links - USUAL_LINKS) + (found?.assets.length ?? 0);
      return (body?.bytes.length ?? 0) + (returned?.fields?.length ?? 0) + urls * BYTES_PER_URL;
    }
    case "file":
      return (
        (result.source?.bytesInMemory ?? 0) +
        (result.loads ? result.loads.imports.length + result.loads.others.length : 0) * BYTES_PER_URL
      );
    case "sitemap":
      return (result.entries.length + result.named.length) * BYTES_PER_URL;
    case "entries":
      return result.entries.length * BYTES_PER_URL;
    default:
      return 0;
  }
}
