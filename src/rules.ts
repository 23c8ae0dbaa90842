import type { Root, SeedReach } from "./model/seed.js";
import type { Settings } from "./model/settings.js";
import type { Placement, UrlFacts } from "./model/work.js";
import { productToken } from "./parse/robots.js";
import { splitUrl } from "./parse/url.js";
import { Recipes } from "./policy/extraction-rules.js";
import { kinOf, Standing } from "./policy/host-seeds.js";
import { classOfRule } from "./policy/rates/classes.js";
import { classOfSpells } from "./policy/rates/estimate.js";
import { isDueNow, nameOf, RecrawlRules } from "./policy/recrawl.js";
import { ScopeRules } from "./policy/scope.js";
import type { SeedStore } from "./store/seeds.js";

const CACHED_HOSTS = 20_000;

/** Gives the standing of a URL's host, for URLs that it was made for. */
export type StandingOf = (url: string) => Standing;

export interface RootSource {
  seeds: Pick<SeedStore, "roots">;
}

export function reachOf({ scope }: Settings): SeedReach {
  return scope === "prefix" ? "folder" : scope === "domain" ? "domain" : "host";
}

/** The settings and seeds at one moment. Seeds are loaded by host as they are needed, since there may be millions. */
export class Rules {
  readonly scope: ScopeRules;
  readonly recrawl: RecrawlRules;
  readonly recipes: Recipes;
  /** Our name in robots.txt. */
  readonly agent: string;
  readonly #store: RootSource;
  readonly #standings = new Map<string, Standing>();

  constructor(
    store: RootSource,
    readonly settings: Settings,
  ) {
    this.#store = store;
    this.scope = new ScopeRules(settings);
    this.recrawl = new RecrawlRules(settings);
    this.recipes = new Recipes(settings);
    this.agent = productToken(settings.userAgent);
  }

  async standings(urls: Iterable<string>): Promise<StandingOf> {
    const byHost = await this.ofHosts(Array.from(urls, (url) => splitUrl(url).host));
    return (url) => byHost(splitUrl(url).host);
  }

  async ofHosts(hosts: Iterable<string>): Promise<(host: string) => Standing> {
    if (this.#standings.size > CACHED_HOSTS) this.#standings.clear();
    const standings = new Map<string, Standing>();
    const unknown = new Map<string, string[]>();
    for (const host of new Set(hosts)) {
      const cached = this.#standings.get(host);
      if (cached) standings.set(host, cached);
      else unknown.set(host, kinOf(host, this.settings.scope));
    }
    const roots = await this.#rootsByHost([...new Set([...unknown.values()].flat())]);
    for (const [host, kin] of unknown) {
      const standing = new Standing(
        host,
        kin.flatMap((name) => roots.get(name) ?? []),
      );
      standings.set(host, standing);
      this.#standings.set(host, standing);
    }
    return (host) => {
      const standing = standings.get(host);
      if (!standing) throw new Error(`the seeds of ${host} were not loaded`);
      return standing;
    };
  }

  /** Where these URLs belong. One that robots.txt or its address blocked is let in, to be checked again before a visit. */
  async placementsOf(urls: readonly UrlFacts[]): Promise<Placement[]> {
    const { trapGuard, adaptive } = this.settings;
    const standingOf = await this.standings(urls.map(({ url }) => url));
    return urls.map(({ id, url, depth, isRoot, skip: was, rule, spells }) => {
      const standing = standingOf(url);
      const trapped = was === "trap" && trapGuard ? was : null;
      const skip = isRoot ? null : (this.scope.skipFor(url, depth, standing) ?? trapped);
      if (skip !== null || spells === null) return { id, skip, rule: null };
      if (rule !== null && isDueNow(rule)) return { id, skip, rule };
      const rateClass = adaptive ? (classOfRule(nameOf(rule ?? "")) ?? classOfSpells(spells)) : null;
      return { id, skip, rule: this.recrawl.ruleFor(url, isRoot, standing, rateClass) };
    });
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
