import type { Root } from "../model/seed.js";
import type { Scope } from "../model/settings.js";
import { domainOf } from "../parse/domain.js";
import { splitUrl, withoutRoute } from "../parse/url.js";
import { siteOf } from "./host-rules.js";

/** The host names whose roots bear on this one. */
export function relatedHosts(host: string, scope: Scope): string[] {
  const sites = [siteOf(host)];
  if (scope === "domain") {
    const domain = domainOf(host);
    for (let site = siteOf(host); site.endsWith(`.${domain}`); sites.push(site))
      site = site.slice(site.indexOf(".") + 1);
  }
  return sites.flatMap((site) => [site, `www.${site}`]);
}

/** What the seeds say of one host. */
export class HostSeeds {
  /**
   * A seed names this host, so its address may be private. The target of a seed's redirect does not count, since the
   * site chose it.
   */
  readonly named: boolean;
  readonly priority: number | null;
  readonly #ports = new Set<string>();
  readonly #folders = new Set<string>();
  /** For each port that a seed names, whether one names it without TLS. */
  readonly #trusted = new Map<string, boolean>();
  /** Each `every=`, by the seed's URL and by its folder. */
  readonly #intervals = new Map<string, number>();

  /** `roots` are those on the hosts that `relatedHosts` gives. */
  constructor(host: string, roots: readonly Root[]) {
    const own = roots.filter((root) => siteOf(splitUrl(root.url).host) === siteOf(host));
    for (const root of roots) this.#ports.add(portOf(root.url));
    for (const folder of foldersOf(own)) this.#folders.add(folder);
    for (const { url, via, everyMs } of own) {
      if (via === null) this.#trusted.set(portOf(url), this.#trusted.get(portOf(url)) || url.startsWith("http:"));
      if (everyMs === null) continue;
      this.#intervals.set(url, everyMs);
      this.#intervals.set(folderOf(url), Math.min(everyMs, this.#intervals.get(folderOf(url)) ?? everyMs));
    }
    this.named = this.#trusted.size > 0;
    this.priority = highestPriority(own) ?? highestPriority(roots);
  }

  hasPortOf(url: string): boolean {
    return this.#ports.has(portOf(url));
  }

  hasFolderOf(url: string): boolean {
    return nearestFolder(url, this.#folders) !== null;
  }

  /** Whether the user's headers may go with a request. What was given for https is never sent in the clear. */
  trusts(url: string): boolean {
    const inTheClear = this.#trusted.get(portOf(url));
    return inTheClear === true || (inTheClear === false && url.startsWith("https:"));
  }

  ownIntervalMs(url: string): number | undefined {
    return this.#intervals.size === 0 ? undefined : this.#intervals.get(url);
  }

  folderIntervalMs(url: string): number | undefined {
    return this.#intervals.size === 0 ? undefined : this.#intervals.get(nearestFolder(url, this.#intervals) ?? "");
  }
}

function highestPriority(roots: readonly Root[]): number | null {
  return roots.reduce<number | null>(
    (best, { priority }) => (priority === null ? best : Math.max(priority, best ?? priority)),
    null,
  );
}

/** Empty for the scheme's own port, so that http and https count as the same. */
function portOf(url: string): string {
  const { origin, host } = splitUrl(url);
  return origin.slice(origin.indexOf("//") + 2 + host.length);
}

/** The port and the path up to its last slash. */
function folderOf(url: string): string {
  const { target } = splitUrl(withoutRoute(url));
  const query = target.indexOf("?");
  return portOf(url) + target.slice(0, target.lastIndexOf("/", query < 0 ? target.length : query) + 1);
}

function nearestFolder(url: string, folders: { has(folder: string): boolean }): string | null {
  for (let folder = folderOf(url); ; folder = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1)) {
    if (folders.has(folder)) return folder;
    if (folder.indexOf("/") === folder.length - 1) return null;
  }
}

/** `/docs` that redirects to `/docs/` meant that folder; `/docs/` that redirects to `/login` did not mean the site. */
function foldersOf(roots: readonly Root[]): string[] {
  const meantFolders = new Set(roots.flatMap(({ url, via }) => (via !== null && isFolderFor(url, via) ? via : [])));
  return roots.flatMap(({ url, via }) => {
    if (meantFolders.has(url)) return [];
    const sameSite = via !== null && siteOf(splitUrl(via).host) === siteOf(splitUrl(url).host);
    const climbs = sameSite && folderOf(via) !== folderOf(url) && folderOf(via).startsWith(folderOf(url));
    return climbs ? [] : folderOf(url);
  });
}

function isFolderFor(target: string, seed: string): boolean {
  return splitUrl(target).target.startsWith(`${splitUrl(withoutRoute(seed)).target}/`);
}
