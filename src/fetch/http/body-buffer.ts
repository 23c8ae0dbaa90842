import { LARGE_BODY_BYTES } from "../../model/fetcher.js";

type Transfer = { resume(): void };

const EMPTY = Buffer.alloc(0);

/**
 * While a large download ends at least this often, all of them share a fifth of the budget. Otherwise they get the
 * whole budget, so that slow ones do not hold up the rest.
 */
const QUICK_MS = 1000;
const QUICK_SHARE = 1 / 5;

/** Bounds the bytes that all large downloads hold together. The oldest is never paused, so one always gets to finish. */
export class BufferBudget {
  readonly #maxBytes: number;
  /** Oldest first. */
  readonly #held = new Map<Transfer, number>();
  readonly #paused = new Set<Transfer>();
  #total = 0;
  #share = QUICK_SHARE;
  #slowTimer: NodeJS.Timeout | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Notes how much a transfer holds by now. If false, it must pause, and will be resumed. */
  hold(transfer: Transfer, bytes: number): boolean {
    this.#total += bytes - (this.#held.get(transfer) ?? 0);
    this.#held.set(transfer, bytes);
    if (this.#mayRun(transfer)) return true;
    this.#paused.add(transfer);
    this.#watchPace();
    return false;
  }

  release(transfer: Transfer): void {
    this.#total -= this.#held.get(transfer) ?? 0;
    this.#held.delete(transfer);
    this.#paused.delete(transfer);
    clearTimeout(this.#slowTimer);
    this.#slowTimer = undefined;
    this.#share = QUICK_SHARE;
    if (this.#paused.size === 0) return;
    this.#watchPace();
    setImmediate(() => this.#wake());
  }

  #watchPace(): void {
    this.#slowTimer ??= setTimeout(() => {
      this.#share = 1;
      this.#wake();
    }, QUICK_MS);
  }

  #mayRun(transfer: Transfer): boolean {
    return this.#total <= this.#maxBytes * this.#share || this.#held.keys().next().value === transfer;
  }

  #wake(): void {
    for (const transfer of this.#held.keys()) {
      if (this.#mayRun(transfer) && this.#paused.delete(transfer)) transfer.resume();
    }
  }
}

/** Gathers a body in a few blocks, within the budget. A list of chunks would cost 100 bytes for each, however short. */
export class BodyBuffer {
  readonly #budget: BufferBudget;
  readonly #transfer: Transfer;
  #full: Buffer[] = [];
  #block: Buffer = EMPTY;
  #used = 0;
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
    // Most bodies come in one piece, which need not be copied.
    if (this.#size === 0 && chunk.length === this.#expected && chunk.length < LARGE_BODY_BYTES) {
      this.#block = chunk;
      this.#size = this.#used = chunk.length;
      return true;
    }
    const fitted = chunk.copy(this.#block, this.#used);
    this.#used += fitted;
    this.#size += chunk.length;
    if (fitted < chunk.length) {
      if (this.#used > 0) this.#full.push(this.#block);
      const guess = Math.min(this.#size - chunk.length, LARGE_BODY_BYTES);
      const ahead = this.#expected >= this.#size ? this.#expected - this.#size : guess;
      this.#block = Buffer.allocUnsafeSlow(chunk.length - fitted + ahead);
      this.#used = chunk.copy(this.#block, 0, fitted);
    }
    return this.#size < LARGE_BODY_BYTES || this.#budget.hold(this.#transfer, this.#size);
  }

  /** Gives the body and lets go of it. */
  take(): Buffer {
    const last = this.#block.subarray(0, this.#used);
    const body = this.#full.length === 0 ? last : Buffer.concat([...this.#full, last]);
    this.discard();
    return body;
  }

  discard(): void {
    if (this.#size >= LARGE_BODY_BYTES) this.#budget.release(this.#transfer);
    this.#block = EMPTY;
    this.#full = [];
    this.#size = this.#used = 0;
  }
}

/** Copies the bytes if the buffer behind them is over a quarter larger than they are, so that it can be freed. */
export function compact(bytes: Buffer): Buffer {
  if (bytes.length > 0 && bytes.buffer.byteLength <= 1.25 * bytes.length) return bytes;
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}
