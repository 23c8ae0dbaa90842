import { isWall } from "./model/failure.js";
import type { Root, SeedReach } from "./model/seed.js";
import type { Settings } from "./model/settings.js";
import type { Placement, UrlFacts } from "./model/work.js";
import { productToken } from "./parse/robots.js";
import { splitUrl } from "./parse/url.js";
import { Extractions } from "./policy/extraction-rules.js";
import { HostSeeds, relatedHosts } from "./policy/host-seeds.js";
import { isMember } from "./policy/identity.js";
import { classOfHistory } from "./policy/rates/estimate.js";
import { RecrawlRules } from "./policy/recrawl.js";
import { bucketOf, isDueNow, scheduleOf } from "./policy/schedule.js";
import { ScopeRules } from "./policy/scope.js";

const CACHED_HOSTS = 20_000;

/** Gives the seeds of a URL's host, for URLs that it was made for. */
export type HostSeedsOf = (url: string) => HostSeeds;

/** As much of a store as the rules need. */
export interface RootSource {
  seeds: { roots(hosts: readonly string[], all: boolean): Promise<Root[]> };
}

export function reachOf({ scope }: Settings): SeedReach {
  return scope === "prefix" ? "folder" : scope === "domain" ? "domain" : "host";
}

/** The settings and seeds at one moment. Seeds are loaded by host as they are needed, since there may be millions. */
export class Rules {
  readonly scope: ScopeRules;
  readonly recrawl: RecrawlRules;
  readonly extractions: Extractions;
  /** Our name in robots.txt. */
  readonly agent: string;
  readonly #store: RootSource;
  readonly #hostSeedsFor = new Map<string, HostSeeds>();

  constructor(
    store: RootSource,
    readonly settings: Settings,
  ) {
    this.#store = store;
    this.scope = new ScopeRules(settings);
    this.recrawl = new RecrawlRules(settings);
    this.extractions = new Extractions(settings);
    this.agent = productToken(settings.userAgent);
  }

  async hostSeedsFor(urls: Iterable<string>): Promise<HostSeedsOf> {
    const byHost = await this.ofHosts(Array.from(urls, (url) => splitUrl(url).host));
    return (url) => byHost(splitUrl(url).host);
  }

  async ofHosts(hosts: Iterable<string>): Promise<(host: string) => HostSeeds> {
    if (this.#hostSeedsFor.size > CACHED_HOSTS) this.#hostSeedsFor.clear();
    const hostSeedsFor = new Map<string, HostSeeds>();
    const unknown = new Map<string, string[]>();
    for (const host of new Set(hosts)) {
      const cached = this.#hostSeedsFor.get(host);
      if (cached) hostSeedsFor.set(host, cached);
      else unknown.set(host, relatedHosts(host, this.settings.scope));
    }
    const roots = await this.#rootsByHost([...new Set([...unknown.values()].flat())]);
    for (const [host, related] of unknown) {
      const hostSeeds = new HostSeeds(
        host,
        related.flatMap((name) => roots.get(name) ?? []),
      );
      hostSeedsFor.set(host, hostSeeds);
      this.#hostSeedsFor.set(host, hostSeeds);
    }
    return (host) => {
      const hostSeeds = hostSeedsFor.get(host);
      if (!hostSeeds) throw new Error(`the seeds of ${host} were not loaded`);
      return hostSeeds;
    };
  }

  /** Where these URLs belong. One that robots.txt or its address blocked is let in, to be checked again before a visit. */
  async placementsOf(urls: readonly UrlFacts[]): Promise<Placement[]> {
    const { trapGuard, adaptive } = this.settings;
    const hostSeedsOf = await this.hostSeedsFor(urls.map(({ url }) => url));
    return urls.map(({ id, url, depth, marks, isRoot, skip: was, rule, lastVisit, changeHistory }) => {
      const hostSeeds = hostSeedsOf(url);
      const stays = (was === "trap" && trapGuard) || (was === "tool" && !this.scope.isContent(url));
      const skip = isRoot ? null : (this.scope.skipFor(url, depth, hostSeeds, marks) ?? (stays ? was : null));
      if (skip !== null || changeHistory === null) return { id, skip, rule: null };
      const schedule = scheduleOf(rule);
      if (isDueNow(schedule)) return { id, skip, rule };
      if (lastVisit && this.#needsVisit(url, lastVisit))
        return { id, skip, rule: bucketOf({ kind: "requeued", leads: isRoot }) };
      const learned = schedule.kind === "learned" ? schedule.rateClass : null;
      const rateClass = adaptive ? (learned ?? classOfHistory(changeHistory)) : null;
      return { id, skip, rule: bucketOf(this.recrawl.scheduleFor(url, isRoot, hostSeeds, rateClass)) };
    });
  }

  /** Whether a setting that was added since its last visit would make another turn out otherwise. */
  #needsVisit(url: string, last: NonNullable<UrlFacts["lastVisit"]>): boolean {
    if (this.scope.isContent(url) && (isWall(last.errorKind) || last.ownRole === "tool")) return true;
    const wasGuest = last.identity !== null && !isMember(last.identity);
    if (this.settings.hasCredentials && (wasGuest || last.errorKind === "sign-in")) return true;
    return this.extractions.wantsMore(url, last);
  }

  async #rootsByHost(hosts: string[]): Promise<Map<string, Root[]>> {
    const byHost = new Map<string, Root[]>(hosts.map((host) => [host, []]));
    if (hosts.length === 0) return byHost;
    for (const root of await this.#store.seeds.roots(hosts, this.settings.scope === "prefix")) {
      byHost.get(splitUrl(root.url).host)?.push(root);
    }
    return byHost;
  }
}
