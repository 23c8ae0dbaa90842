type Transfer = { resume(): void };

/** A body below this size is neither counted nor paused, so ordinary pages pass a jam of large ones. */
const LARGE_BYTES = 512 * 1024;
/** Shorter chunks are joined. A chunk costs memory however short it is, and a server may send one for each byte. */
const BLOCK_BYTES = 4096;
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

/** Gathers the body of one transfer, within the budget. A body of a stated length goes straight into one block. */
export class BodyBuffer {
  readonly #budget: BufferBudget;
  readonly #transfer: Transfer;
  #blocks: Buffer[] = [];
  /** The part of the last block that is not yet written. */
  #room: Buffer = EMPTY;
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
    const rest = this.#fillRoom(chunk);
    if (rest.length >= BLOCK_BYTES && this.#expected === 0) this.#blocks.push(rest);
    else if (rest.length > 0) {
      this.#room = Buffer.allocUnsafeSlow(Math.max(this.#expected || BLOCK_BYTES, rest.length));
      this.#expected = 0;
      this.#blocks.push(this.#room);
      this.#fillRoom(rest);
    }
    this.#size += chunk.length;
    return this.#size < LARGE_BYTES || this.#budget.hold(this.#transfer, this.#size);
  }

  /** Gives the body and lets go of it. */
  take(): Buffer {
    const [first = EMPTY, second] = this.#blocks;
    const body = second ? Buffer.concat(this.#blocks, this.#size) : first.subarray(0, this.#size);
    this.discard();
    return body;
  }

  discard(): void {
    if (this.#size >= LARGE_BYTES) this.#budget.release(this.#transfer);
    this.#blocks = [];
    this.#room = EMPTY;
    this.#size = 0;
  }

  /** Gives what did not fit. */
  #fillRoom(chunk: Buffer): Buffer {
    const copied = chunk.copy(this.#room);
    this.#room = this.#room.subarray(copied);
    return chunk.subarray(copied);
  }
}

/** The same bytes in memory of their own, so that keeping them, or posting them to a worker, takes no more with them. */
export function compact(bytes: Buffer): Buffer {
  if (bytes.length > 0 && bytes.buffer.byteLength === bytes.length) return bytes;
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}
