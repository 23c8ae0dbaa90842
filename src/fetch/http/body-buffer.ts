import type { Transfer } from "./transport.js";

/** A body below this size is neither counted nor paused, so ordinary pages pass a jam of large ones. */
const LARGE_BYTES = 512 * 1024;
/** A chunk costs memory however short it is, and a server may send one for each byte. */
const MAX_LOOSE_CHUNKS = 64;

/** Bounds the bytes that all large downloads hold together. The oldest is never paused, so one always gets to finish. */
export class BufferBudget {
  readonly #maxBytes: number;
  /** Oldest first. */
  readonly #held = new Map<Transfer, number>();
  readonly #paused = new Set<Transfer>();
  #total = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Notes how much a transfer holds by now. If false, it must pause, and will be resumed. */
  hold(transfer: Transfer, bytes: number): boolean {
    this.#total += bytes - (this.#held.get(transfer) ?? 0);
    this.#held.set(transfer, bytes);
    if (this.#mayRun(transfer)) return true;
    this.#paused.add(transfer);
    return false;
  }

  release(transfer: Transfer): void {
    this.#total -= this.#held.get(transfer) ?? 0;
    this.#held.delete(transfer);
    this.#paused.delete(transfer);
    if (this.#paused.size > 0) setImmediate(() => this.#wake());
  }

  #mayRun(transfer: Transfer): boolean {
    return this.#total <= this.#maxBytes || this.#held.keys().next().value === transfer;
  }

  #wake(): void {
    for (const transfer of this.#held.keys()) {
      if (this.#mayRun(transfer) && this.#paused.delete(transfer)) transfer.resume();
    }
  }
}

/** Gathers the body of one transfer, within the budget. */
export class BodyBuffer {
  readonly #budget: BufferBudget;
  readonly #transfer: Transfer;
  #chunks: Buffer[] = [];
  #joined = 0;
  #size = 0;

  constructor(budget: BufferBudget, transfer: Transfer) {
    this.#budget = budget;
    this.#transfer = transfer;
  }

  get size(): number {
    return this.#size;
  }

  /** False if the transfer must pause. */
  add(chunk: Buffer): boolean {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#chunks.length - this.#joined === MAX_LOOSE_CHUNKS) {
      const block = Buffer.concat(this.#chunks.splice(this.#joined));
      this.#joined = this.#chunks.push(block);
    }
    return this.#size < LARGE_BYTES || this.#budget.hold(this.#transfer, this.#size);
  }

  /** Gives the body and lets go of it. */
  take(): Buffer {
    const chunks = this.#chunks;
    this.discard();
    return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  }

  discard(): void {
    if (this.#size >= LARGE_BYTES) this.#budget.release(this.#transfer);
    this.#chunks = [];
    this.#joined = 0;
    this.#size = 0;
  }
}
