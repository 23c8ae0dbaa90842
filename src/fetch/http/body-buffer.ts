type Transfer = { resume(): void };

/** A body below this size is neither counted nor paused, so ordinary pages pass a jam of large ones. */
const LARGE_BYTES = 512 * 1024;
const EMPTY = Buffer.alloc(0);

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

/** Gathers a body in one block, within the budget. A list of chunks would cost 100 bytes for each, however short. */
export class BodyBuffer {
  readonly #budget: BufferBudget;
  readonly #transfer: Transfer;
  #block: Buffer = EMPTY;
  #expected = 0;
  #size = 0;

  constructor(budget: BufferBudget, transfer: Transfer) {
    this.#budget = budget;
    this.#transfer = transfer;
  }

  get size(): number {
    return this.#size;
  }

  expect(bytes: number): void {
    this.#expected = Math.min(bytes, 2 ** 30);
  }

  /** False if the transfer must pause. */
  add(chunk: Buffer): boolean {
    const needed = this.#size + chunk.length;
    if (needed > this.#block.length) {
      const grown = Buffer.allocUnsafeSlow(Math.max(needed, this.#expected, 2 * this.#block.length));
      this.#block.copy(grown);
      this.#block = grown;
    }
    this.#size += chunk.copy(this.#block, this.#size);
    return this.#size < LARGE_BYTES || this.#budget.hold(this.#transfer, this.#size);
  }

  /** Gives the body and lets go of it. */
  take(): Buffer {
    const body = this.#block.subarray(0, this.#size);
    this.discard();
    return body;
  }

  discard(): void {
    if (this.#size >= LARGE_BYTES) this.#budget.release(this.#transfer);
    this.#block = EMPTY;
    this.#size = 0;
  }
}

/** The same bytes in memory of their own, so that keeping them, or posting them to a worker, takes no more with them. */
export function compact(bytes: Buffer): Buffer {
  if (bytes.length > 0 && bytes.buffer.byteLength === bytes.length) return bytes;
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}
