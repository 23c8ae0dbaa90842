/** Finds the addresses of a name, best first. `signal` aborts when the answer is no longer wanted. */
export type Lookup = (hostname: string, signal: AbortSignal) => Promise<readonly string[]>;

const MAX_NAMES = 10_000;
const ANSWER_TTL_MS = 5 * 60_000;
// Shorter than the wait before a retry, so that a network which has come back is noticed at the first try.
const FAILURE_TTL_MS = 500;

interface Entry {
  addresses: Promise<readonly string[]>;
  expiresAt: number;
}

/** Remembers what a lookup found, and shares a lookup that is under way among all who ask. */
export class DnsCache {
  readonly #entries = new Map<string, Entry>();
  readonly #running = new Set<AbortController>();
  readonly #lookup: Lookup;
  readonly #timeoutMs: number;

  constructor(lookup: Lookup, timeoutMs: number) {
    this.#lookup = lookup;
    this.#timeoutMs = timeoutMs;
  }

  /** Gives at least one address, or rejects. */
  resolve(hostname: string): Promise<readonly string[]> {
    const known = this.#entries.get(hostname);
    if (known && known.expiresAt > performance.now()) return known.addresses;

    const entry: Entry = { addresses: this.#ask(hostname), expiresAt: Infinity };
    entry.addresses.then(
      () => (entry.expiresAt = performance.now() + ANSWER_TTL_MS),
      () => (entry.expiresAt = performance.now() + FAILURE_TTL_MS),
    );
    this.#entries.delete(hostname);
    this.#entries.set(hostname, entry);
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= MAX_NAMES) break;
      this.#entries.delete(oldest);
    }
    return entry.addresses;
  }

  forget(hostname: string): void {
    this.#entries.delete(hostname);
  }

  close(): void {
    for (const lookup of this.#running) lookup.abort();
    this.#entries.clear();
  }

  async #ask(hostname: string): Promise<readonly string[]> {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), this.#timeoutMs);
    const givenUp = new Promise<never>((_, reject) => {
      controller.signal.addEventListener("abort", () => reject(new Error("no answer from the name server")));
    });
    this.#running.add(controller);
    try {
      const addresses = await Promise.race([this.#lookup(hostname, controller.signal), givenUp]);
      if (addresses.length === 0) throw new Error("the host has no address");
      return addresses;
    } finally {
      clearTimeout(timer);
      this.#running.delete(controller);
    }
  }
}
