import { LRUCache } from "lru-cache";

/** Finds the addresses of a name, best first. `signal` aborts when the answer is no longer wanted. */
export type Lookup = (hostname: string, signal: AbortSignal) => Promise<readonly string[]>;

/** Remembers what a lookup found, but no failure, and shares a lookup that is under way among all who ask. */
export class DnsCache {
  readonly #answers: LRUCache<string, readonly string[]>;
  readonly #timeoutMs: number;

  constructor(lookup: Lookup, timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#answers = new LRUCache({
      max: 10_000,
      ttl: 5 * 60_000,
      fetchMethod: async (hostname, _stale, { signal }) => {
        const addresses = await lookup(hostname, signal);
        if (addresses.length === 0) throw new Error("the host has no address");
        return addresses;
      },
    });
  }

  /** Gives at least one address, or rejects. */
  resolve(hostname: string): Promise<readonly string[]> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error("no answer from the name server")), this.#timeoutMs);
    return this.#answers.forceFetch(hostname, { signal: deadline.signal }).finally(() => clearTimeout(timer));
  }

  /** A lookup that is under way goes on. */
  forget(hostname: string): void {
    if (this.#answers.has(hostname)) this.#answers.delete(hostname);
  }

  close(): void {
    this.#answers.clear();
  }
}
