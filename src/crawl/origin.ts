import type { CookieJar } from "../fetch/cookies.js";
import type { HostSettings } from "../model/settings.js";
import type { Robots } from "../parse/robots.js";
import type { HostSeeds } from "../policy/host-seeds.js";
import type { SiteMemory } from "../policy/site-memory.js";

/** An origin as the other stages see it. The frontier owns it. */
export interface Origin {
  readonly id: number;
  /** Such as `https://example.com`. */
  readonly url: string;
  readonly domain: string;
  readonly hostSeeds: HostSeeds;
  readonly limits: HostSettings;
  /** Null where robots.txt forbids nothing, or is ignored. */
  readonly robotsRules: Robots | null;
  /** It has a name and has given us pages, so a private address for it is the network's doing. */
  readonly isKnownPublic: boolean;
  readonly cookies: CookieJar;
  readonly memory: SiteMemory;
}
