import { createHash } from "node:crypto";
import { roleOf } from "../../model/page.js";
import type { MirrorIndex, PlacedPage } from "../../store/indexes/mirror-index.js";
import { batchesOf } from "../../store/paging.js";
import type { PageOutline } from "../../store/urls.js";
import { checkFilter, type PageFilter } from "../filter.js";
import type { Source } from "../source.js";
import { mirrorPath } from "./mirror-path.js";
import { type TargetTable, targetTable } from "./mirror-targets.js";

const ROWS_PER_READ = 2000;
/** The name under which a server keeps the page that it gives for a folder. */
const INDEX_NAME = /^([^?#]*\/)(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cfm)([?#].*)?$/i;

export type AreSame = (folder: PlacedPage, index: PlacedPage) => Promise<boolean>;

/** Which pages have a file, and to which file each URL leads. It is taken once, so a crawl beside it cannot shift it. */
export class MirrorLayout {
  /** Differs whenever a link would lead elsewhere. */
  digest = "";
  /** The number of pages whose files this export answers for. */
  due = 0;
  readonly #hasAll: boolean;
  #targets: TargetTable | undefined;

  constructor(
    private readonly source: Source,
    private readonly filter: PageFilter,
    private readonly index: MirrorIndex,
  ) {
    this.#hasAll = filter.allPages ?? source.settings.allPages;
  }

  /** It reads no body, unless `areSame` does. */
  async take(areSame: AreSame): Promise<void> {
    const { store, settings, now } = this.source;
    const { changedSince, matches } = checkFilter(this.filter, now);
    const digest = createHash("sha256").update(JSON.stringify(settings.dropParams));
    const addAliases = (aliases: { url: string; target: string }[]): void => {
      this.index.addAliases(aliases);
      digest.update(aliases.map(({ url, target }) => `${url} ${target}\n`).join(""));
    };
    const placed = (page: PageOutline): PlacedPage => {
      const { id, url, version, lastChangedAt } = page;
      const isWanted = matches(url);
      const isDue = isWanted && (changedSince === undefined || (lastChangedAt ?? -1) >= Math.max(0, changedSince));
      return { id, url, path: mirrorPath(url), version, isWanted: Number(isWanted), isDue: Number(isDue) };
    };
    let hasIndexNames = false;
    for await (const all of batchesOf((afterId) => store.urls.outlines(afterId, ROWS_PER_READ))) {
      const pages = all.filter((page) => page.isHeld && this.#belongs(page)).map(placed);
      this.index.place(pages);
      this.due += pages.filter(({ isDue }) => isDue).length;
      hasIndexNames ||= pages.some(({ url }) => INDEX_NAME.test(url));
      digest.update(pages.map(({ url, isWanted }) => `${url} ${isWanted}\n`).join(""));
      addAliases(all.flatMap(({ url, copyOf }) => (copyOf === null ? [] : { url, target: copyOf })));
    }
    for await (const all of batchesOf((afterId) => store.urls.list("redirect", afterId, ROWS_PER_READ)))
      addAliases(all.flatMap(({ url, redirectTo }) => (redirectTo === null ? [] : { url, target: redirectTo })));
    if (hasIndexNames && !this.#hasAll) {
      for await (const [folder, index] of this.#namesakes()) {
        if (!(await areSame(folder, index))) continue;
        this.index.unplace(index.url);
        this.due -= index.isDue;
        addAliases([{ url: index.url, target: folder.url }]);
      }
    }
    this.digest = digest.digest("base64url");
  }

  pages(): AsyncGenerator<PlacedPage[]> {
    return batchesOf(async (afterId) => this.index.pages(afterId, ROWS_PER_READ));
  }

  /** Most exports write no file, and have no need of it. */
  get targets(): TargetTable {
    return (this.#targets ??= targetTable(() => this.index.destinations(), this.source.settings.dropParams));
  }

  /** Whether the file of a URL that has no place is this crawl's to remove. Another crawl may write to the same folder. */
  async isGone(url: string): Promise<boolean> {
    const { store } = this.source;
    const record = await store.urls.url(url);
    if (!record) return false;
    if (record.isLive && this.#belongs(record)) return !record.hasBody || this.index.hasAlias(url);
    // A page that has lost its record still has the change that says so.
    return record.hadContent || (await store.history.changesOf(record.id)).length > 0;
  }

  #belongs(page: Parameters<typeof roleOf>[0]): boolean {
    return this.#hasAll || roleOf(page) === "content";
  }

  /** Such as `/` and `/index.html`, where the crawl takes neither for a copy: a seed never is one. */
  async *#namesakes(): AsyncGenerator<[folder: PlacedPage, index: PlacedPage]> {
    for await (const pages of this.pages()) {
      for (const page of pages) {
        const isNamed = page.isWanted && INDEX_NAME.test(page.url);
        const folder = isNamed ? this.index.page(page.url.replace(INDEX_NAME, "$1$2")) : undefined;
        if (folder?.isWanted) yield [folder, page];
      }
    }
  }
}
