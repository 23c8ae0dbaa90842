import { LRUCache } from "lru-cache";
import { Pace } from "../../policy/forecast/pace.js";
import { Politeness } from "../../policy/politeness.js";

/** A host name, whose origins share a machine and so share their politeness. */
export class Host<User> {
  readonly politeness = new Politeness();
  readonly pace = new Pace();
  /** The origins that are open on it, or whose robots.txt has redirected to it. */
  readonly users = new Set<User>();
  #crawlDelayMs = 0;

  constructor(readonly name: string) {}

  /** The longest Crawl-delay of its origins, for a request that belongs to none of them. */
  get crawlDelayMs(): number {
    return this.#crawlDelayMs;
  }

  noteCrawlDelay(ms: number): void {
    this.#crawlDelayMs = Math.max(this.#crawlDelayMs, ms);
  }
}

/** The hosts that are in use, so that all requests to one of them go by the same politeness. */
export class Hosts<User> {
  readonly #inUse = new Map<string, Host<User>>();
  /** The store has no record of a request to a host that was not leased, such as one for a redirected robots.txt. */
  readonly #recent = new LRUCache<string, Host<User>>({ max: 1024 });

  find(name: string): Host<User> | undefined {
    return this.#inUse.get(name) ?? this.#recent.get(name);
  }

  join(name: string, user: User): Host<User> {
    const host = this.find(name) ?? new Host(name);
    this.#inUse.set(name, host);
    host.users.add(user);
    return host;
  }

  leave(host: Host<User>, user: User): void {
    host.users.delete(user);
    if (host.users.size > 0) return;
    this.#inUse.delete(host.name);
    this.#recent.set(host.name, host);
  }
}
