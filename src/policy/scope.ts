import { LIMITS } from "../model/limits.js";
import type { SkipReason } from "../model/page.js";
import type { Settings } from "../model/settings.js";
import type { SitemapClaim } from "../model/work.js";
import { compileUrlPattern } from "../parse/pattern.js";
import type { HostSeeds } from "./host-seeds.js";

/** Decides which URLs belong to the crawl, from the URL alone. robots.txt and traps are checked just before a visit. */
export class ScopeRules {
  readonly #settings: Settings;
  readonly #include: ((url: string) => boolean)[];
  readonly #exclude: ((url: string) => boolean)[];

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#include = settings.include.map(compileUrlPattern);
    this.#exclude = settings.exclude.map(compileUrlPattern);
  }

  /** Why a URL that is no root stays out; null if it does not. Only `too-deep` can be cured by another link. */
  skipFor(url: string, depth: number, hostSeeds: HostSeeds): SkipReason | null {
    if (url.length > LIMITS.urlLength) return "too-long";
    const inScope = this.#settings.scope === "prefix" ? hostSeeds.hasFolderOf(url) : this.coversOrigin(url, hostSeeds);
    if (!inScope) return "out-of-scope";
    if (this.#isExcluded(url) || (this.#include.length > 0 && !this.#include.some((matches) => matches(url)))) {
      return "excluded";
    }
    return depth > this.#settings.maxDepth ? "too-deep" : null;
  }

  /** Whether any page on this URL's origin could be in scope. */
  coversOrigin(url: string, hostSeeds: HostSeeds): boolean {
    return this.#settings.scope === "any" || hostSeeds.hasPortOf(url);
  }

  /** `hostSeeds` is that of the sitemap's owner, since a site may keep its sitemaps on another host. */
  wantsSitemap({ url, source, owner }: Pick<SitemapClaim, "url" | "source" | "owner">, hostSeeds: HostSeeds): boolean {
    if (source === "seed") return true;
    if (url.length > LIMITS.urlLength || (source === "feed" && this.#isExcluded(url))) return false;
    return this.coversOrigin(owner, hostSeeds);
  }

  #isExcluded(url: string): boolean {
    return this.#exclude.some((matches) => matches(url));
  }
}
