import { LRUCache } from "lru-cache";
import { CONTENT_VERSION, type ContentRules, templateHashesOf } from "../parse/content/content.js";
import { LEAST_PAGES, NO_TEMPLATE, SAMPLE_PAGES, type Template, templateOf } from "../parse/content/template.js";
import { splitUrl } from "../parse/url.js";
import { Extractions } from "../policy/extraction-rules.js";
import { PageView } from "./page-view.js";
import type { Source } from "./source.js";

/** What a site's template was learned from, as JSON: for each page of the sample, by its digest, the hashes of its blocks. */
export interface KeptTemplate {
  origin: string;
  version: number;
  pages: Record<string, string>;
}

const MOST_SITES = 5000;

/** Gives each page the rules by which its content is judged. One is made for each report, and sees one state of each site. */
export class SiteRules {
  readonly #extractions: Extractions;
  readonly #kept: Map<string, KeptTemplate>;
  readonly #sites = new LRUCache<string, { template: Template; from: KeptTemplate }>({ max: MOST_SITES });

  /** `kept` is what an earlier one had learned, which saves reading the pages that are still the same. */
  constructor(
    private readonly source: Pick<Source, "store" | "settings">,
    kept: readonly KeptTemplate[] = [],
  ) {
    this.#extractions = new Extractions(source.settings);
    this.#kept = new Map(kept.filter(({ version }) => version === CONTENT_VERSION).map((site) => [site.origin, site]));
  }

  async for(url: string): Promise<ContentRules> {
    const { origin } = splitUrl(url);
    let site = this.#sites.get(origin);
    if (!site) this.#sites.set(origin, (site = await this.#learn(origin)));
    return { selector: this.#extractions.for(url).contentSelector ?? null, template: site.template };
  }

  /** The templates of the sites that have been asked about. */
  get learned(): KeptTemplate[] {
    return Array.from(this.#sites.values(), ({ from }) => from);
  }

  async #learn(origin: string): Promise<{ template: Template; from: KeptTemplate }> {
    const from: KeptTemplate = { origin, version: CONTENT_VERSION, pages: {} };
    const sample = await this.source.store.pages.sample(origin, SAMPLE_PAGES);
    if (sample.length < LEAST_PAGES) return { template: NO_TEMPLATE, from };
    const known = this.#kept.get(origin)?.pages ?? {};
    for (const { id, digest } of sample) from.pages[digest] ??= known[digest] ?? (await this.#hashesOf(id));
    const pages = Object.values(from.pages).filter((hashes) => hashes !== "");
    return {
      template: templateOf(pages.map((hashes) => hashes.split(" ").map((hash) => Number.parseInt(hash, 36)))),
      from,
    };
  }

  async #hashesOf(id: number): Promise<string> {
    const [page] = await this.source.store.pages.pagesById([id], true);
    const response = page && new PageView(page).response;
    return (response ? templateHashesOf(response) : []).map((hash) => hash.toString(36)).join(" ");
  }
}
