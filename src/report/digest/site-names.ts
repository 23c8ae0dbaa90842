import { LRUCache } from "lru-cache";
import { domainOf } from "../../parse/domain.js";
import { splitUrl } from "../../parse/url.js";
import type { SeedStore } from "../../store/seeds.js";

const ROOTS_PER_HOST = 20_000;
const ROOTS_HELD = 100_000;

/** By place. Null where a seed has no name, or several seeds disagree. */
type Names = Map<string, string | null>;

/** Says which site a URL belongs to: the name of the seed that is nearest to it, or else its host. */
export class SiteNames {
  readonly #hosts = new LRUCache<string, Names>({ maxSize: ROOTS_HELD, sizeCalculation: (names) => names.size + 20 });

  constructor(private readonly seeds: SeedStore) {}

  async of(url: string): Promise<string> {
    const { host, origin } = splitUrl(url);
    let site = withoutWww(host);
    let names = await this.#on(site);
    const nearest = placesOf(url).find((place) => names.has(place));
    if (nearest === undefined) {
      // With no seed of its own, a subdomain is in the crawl through a seed further up.
      while (names.size === 0 && site !== domainOf(site)) {
        site = site.slice(site.indexOf(".") + 1);
        names = await this.#on(site);
      }
    }
    return names.get(nearest ?? `${site}/`) ?? withoutScheme(origin);
  }

  async #on(site: string): Promise<Names> {
    const known = this.#hosts.get(site);
    if (known) return known;
    const lists = await Promise.all([site, `www.${site}`].map((host) => this.seeds.names(host, ROOTS_PER_HOST)));
    // A seed names its own place, and the folders above it that are no other seed's own.
    const claims = new Map<string, { name: string | null; isOwn: boolean }>();
    for (const { url, name } of lists.flat()) {
      placesOf(url).forEach((place, distance) => {
        const isOwn = distance === 0;
        const other = claims.get(place);
        if (!other || (isOwn && !other.isOwn)) claims.set(place, { name, isOwn });
        else if (isOwn === other.isOwn && name !== other.name) other.name = null;
      });
    }
    const names: Names = new Map(Array.from(claims, ([place, { name }]) => [place, name]));
    this.#hosts.set(site, names);
    return names;
  }
}

const withoutScheme = (origin: string): string => origin.replace(/^https?:\/\//, "");
const withoutWww = (host: string): string => host.replace(/^www\./, "");

/** A URL and the folders that it lies in, nearest first, whatever its scheme, `www.` or last slash. */
function placesOf(url: string): string[] {
  const { origin, target } = splitUrl(url);
  const site = withoutWww(withoutScheme(origin));
  const steps = (target.split(/[?#]/, 1)[0] ?? "").split("/").filter(Boolean);
  const folders = [...steps, ""].map((_, n) => `${[site, ...steps.slice(0, steps.length - n)].join("/")}/`);
  return /[?#]/.test(target) ? [site + target, ...folders] : folders;
}
