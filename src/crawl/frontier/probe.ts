import type { HostSettings } from "../../model/settings.js";
import { splitUrl } from "../../parse/url.js";
import { FREE_RESENDS } from "../../policy/failure.js";
import type { HostSeeds } from "../../policy/host-seeds.js";
import type { Host, Hosts } from "./hosts.js";

/** Where a request goes, and by which limits. */
export interface Target<User> {
  host: Host<User>;
  hostSeeds: HostSeeds;
  delayMs: number;
  perHost: number;
}

/**
 * The request for an origin's robots.txt, which also shows whether the origin is up. Each redirect is followed by a
 * separate request, under the politeness of the host that it leads to.
 */
export class Probe<User> {
  #isWanted = false;
  #hop: { url: string; hops: number } | null = null;
  /** Set while a redirect leads to another host. */
  #elsewhere: Target<User> | "unknown" | null = null;
  #resends = 0;

  constructor(
    private readonly origin: string,
    private readonly hosts: Hosts<User>,
    private readonly user: User,
  ) {}

  /** robots.txt is to be asked for even if no page waits: to see if the origin is up, or if blocked URLs are free. */
  get isWanted(): boolean {
    return this.#isWanted || this.#hop !== null;
  }

  get url(): string {
    return this.#hop?.url ?? `${this.origin}/robots.txt`;
  }

  get hops(): number {
    return this.#hop?.hops ?? 0;
  }

  /** The next request goes to another host, and what the store knows of that has yet to be read. */
  get needsTarget(): boolean {
    return this.#elsewhere === "unknown";
  }

  /** Null while the next request goes to the origin's own host. */
  get target(): Target<User> | null {
    return this.#elsewhere === "unknown" ? null : this.#elsewhere;
  }

  want(): void {
    this.#isWanted = true;
  }

  /** Says whether the same request may be sent again for free. */
  resend(): boolean {
    return this.#resends++ < FREE_RESENDS;
  }

  redirect(url: string): void {
    const hops = this.hops + 1;
    this.restart();
    this.#hop = { url, hops };
    if (splitUrl(url).host !== splitUrl(`${this.origin}/`).host) this.#elsewhere = "unknown";
  }

  aim(hostSeeds: HostSeeds, { delayMs, perHost }: HostSettings): Host<User> {
    const host = this.hosts.join(splitUrl(this.url).host, this.user);
    this.#elsewhere = {
      host,
      hostSeeds,
      perHost,
      get delayMs() {
        return Math.max(delayMs, host.crawlDelayMs);
      },
    };
    return host;
  }

  /** The next request is for the origin's own robots.txt again. */
  restart(): void {
    if (this.target) this.hosts.leave(this.target.host, this.user);
    this.#hop = this.#elsewhere = null;
    this.#resends = 0;
  }

  cancel(): void {
    this.restart();
    this.#isWanted = false;
  }
}
