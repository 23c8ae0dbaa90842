import type { Content, Fields } from "../../../model/page.js";
import type { Settings } from "../../../model/settings.js";
import { Extractions } from "../../../policy/extraction-rules.js";
import { PageView } from "../../../report/page-view.js";
import type { PageStore } from "../../../store/pages.js";
import { batchesOf } from "../../../store/paging.js";

const PAGES_PER_READ = 500;
/** The end of a run is not held up for more. A page that was stored under other selectors has to be parsed. */
const MOST = { seen: 10_000, parsed: 100 };

type Pages = Pick<PageStore, "pages" | "pagesById" | "counts">;

/** The fields of `--extract` that match on no page, which is likely a mistake in their selectors. */
export class FieldMisses {
  readonly #missed = new Set<string>();
  readonly #matched = new Set<string>();
  #pagesRead = 0;

  add(content: Content | null): void {
    if (!content?.fields) return;
    this.#pagesRead++;
    const fields = JSON.parse(content.fields) as Fields;
    for (const name of Object.keys(fields)) if (!this.#matched.has(name)) this.#missed.add(name);
    this.#strikeOff(fields);
  }

  /**
   * A run reads only the pages that are due and differ, so a field may match on others. Where there are too many to
   * look at, a miss stands only if the run has read most of the crawl.
   */
  async dropMatched(store: Pages, settings: Settings): Promise<void> {
    if (this.#missed.size === 0 || (await this.#lookThrough(store, new Extractions(settings)))) return;
    if (2 * this.#pagesRead < (await store.counts()).crawled) this.#missed.clear();
  }

  note(): string | false {
    const names = [...this.#missed].join(", ");
    return names !== "" && `--extract matched nothing on the pages that were read, for: ${names}`;
  }

  /** Gives false if it has given up. */
  async #lookThrough(store: Pages, extractions: Extractions): Promise<boolean> {
    let [seen, parsed] = [0, 0];
    for await (const pages of batchesOf((afterId) => store.pages({ afterId, limit: PAGES_PER_READ, bodies: false }))) {
      for (const page of pages) {
        if (++seen > MOST.seen) return false;
        const extraction = extractions.for(page.url);
        if (page.presence !== "live" || !extraction.fields.some(({ name }) => this.#missed.has(name))) continue;
        const isCurrent = page.content?.extraction === extraction.name;
        if (!isCurrent && ++parsed > MOST.parsed) return false;
        const [whole = page] = isCurrent ? [] : await store.pagesById([page.id], true);
        this.#strikeOff(new PageView(whole).fields(extraction) ?? {});
        if (this.#missed.size === 0) return true;
      }
    }
    return true;
  }

  #strikeOff(fields: Fields): void {
    for (const [name, value] of Object.entries(fields)) {
      if (Array.isArray(value) ? value.length === 0 : value === null) continue;
      this.#matched.add(name);
      this.#missed.delete(name);
    }
  }
}
