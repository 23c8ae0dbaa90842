import { LIMITS } from "../model/limits.js";
import { MARK, UNMARKED } from "../model/link-marks.js";
import type { SkipReason } from "../model/page.js";
import type { Settings } from "../model/settings.js";
import type { SitemapClaim } from "../model/work.js";
import { isLlmsTxt } from "../parse/files/format.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { Routes } from "../parse/routes.js";
import { actionIn } from "./actions/address.js";
import { actionByMarks } from "./actions/links.js";
import type { HostSeeds } from "./host-seeds.js";

/** Decides which URLs belong to the crawl, from the URL and its links. robots.txt, traps and tools are checked just before a visit. */
export class ScopeRules {
  readonly #settings: Settings;
  readonly #include: ((url: string) => boolean)[];
  readonly #exclude: ((url: string) => boolean)[];
  readonly #downloads: ((url: string) => boolean)[];
  readonly #routes: Routes;
  readonly #content: ((url: string) => boolean)[];

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#include = settings.include.map(compileUrlPattern);
    this.#exclude = settings.exclude.map(compileUrlPattern);
    this.#downloads = settings.downloads.map(compileUrlPattern);
    this.#routes = new Routes(settings.render);
    this.#content = settings.treatAsContent.map(compileUrlPattern);
  }

  /** Why a URL that is no root stays out; null if it does not. Another link may lower its depth or clear its marks. */
  skipFor(url: string, depth: number, hostSeeds: HostSeeds, marks = UNMARKED): SkipReason | null {
    if (url.length > LIMITS.urlLength) return "too-long";
    const { scope, checkExternal, checkAssets, maxDepth } = this.#settings;
    const inScope = scope === "prefix" ? hostSeeds.hasFolderOf(url) : this.coversOrigin(url, hostSeeds);
    // What is out of scope may be asked for its status, and what no request may be made for has to stay out of that.
    if (!inScope) return (checkExternal || checkAssets ? this.#holdOn(url, marks) : null) ?? "out-of-scope";
    if (this.isExcluded(url) || (this.#include.length > 0 && !this.#include.some((matches) => matches(url)))) {
      return "excluded";
    }
    return depth > maxDepth ? "too-deep" : this.#holdOn(url, marks);
  }

  /** The rule by which a request for this URL would alter something or sign out; null if there is none. */
  actionRule(url: string, marks = UNMARKED): string | null {
    const { hasCredentials } = this.#settings;
    const rule = actionByMarks(marks, hasCredentials) ?? actionIn(url, hasCredentials);
    return rule === null || this.isContent(url) ? null : rule;
  }

  /** Whether it matches `--download`. */
  downloads(url: string): boolean {
    return this.#downloads.some((matches) => matches(url));
  }

  /** Whether a link with these marks is to be stored as a file. Scope and depth do not bear on that. */
  downloadsLink(url: string, marks: number): boolean {
    return this.downloads(url) && this.#holdOn(url, marks) === null;
  }

  isExcluded(url: string): boolean {
    return this.#exclude.some((matches) => matches(url)) || this.#routes.pageOf(url) !== url;
  }

  /** The user has said that it is content, whatever it looks like. */
  isContent(url: string): boolean {
    return this.#content.some((matches) => matches(url));
  }

  /** Whether any page on this URL's origin could be in scope. */
  coversOrigin(url: string, hostSeeds: HostSeeds): boolean {
    return this.#settings.scope === "any" || hostSeeds.hasPortOf(url);
  }

  /** `hostSeeds` is that of the sitemap's owner, since a site may keep its sitemaps on another host. */
  wantsSitemap({ url, source, owner }: Pick<SitemapClaim, "url" | "source" | "owner">, hostSeeds: HostSeeds): boolean {
    if (source === "seed") return true;
    if (url.length > LIMITS.urlLength || ((source === "feed" || isLlmsTxt(url)) && this.isExcluded(url))) return false;
    return this.coversOrigin(owner, hostSeeds);
  }

  #holdOn(url: string, marks: number): "action" | "nofollow" | "refused" | null {
    if (this.actionRule(url, marks) !== null) return "action";
    const saysNofollow = (marks & (MARK.nofollow | MARK.action)) === MARK.nofollow;
    if (saysNofollow && !this.#settings.ignoreNofollow) return "nofollow";
    // Last, so that the store can tell from this skip that nothing else keeps the URL out.
    return marks & MARK.refused ? "refused" : null;
  }
}
