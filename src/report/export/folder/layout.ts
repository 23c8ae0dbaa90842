import { createHash } from "node:crypto";
import type { StoredFile } from "../../../model/file.js";
import { type Headers, roleOf } from "../../../model/page.js";
import { contentType } from "../../../parse/http/media-type.js";
import type { Alias, PlacedPage } from "../../../store/indexes/mirror-rows.js";
import type { MirrorIndex } from "../../../store/indexes/mirror-index.js";
import { batchesOf } from "../../../store/paging.js";
import type { PageOutline } from "../../../store/urls.js";
import { checkFilter, type PageFilter } from "../../filter.js";
import type { Source } from "../../source.js";
import { targetLines, Targets, type TargetTable } from "./targets.js";

export const ROWS_PER_READ = 2000;

/** Which pages have a file, and to which file each URL leads. It is taken once, so a crawl beside it cannot shift it. */
export class Layout {
  /** The number of pages whose files this export answers for. */
  due = 0;
  readonly hasAll: boolean;
  readonly #filter: ReturnType<typeof checkFilter>;
  readonly #isAllowed: (url: string) => boolean;
  readonly #sum = createHash("sha256");
  #digest: string | undefined;
  #table: TargetTable | undefined;
  #targets: Targets | undefined;

  constructor(
    private readonly source: Source,
    filter: PageFilter,
    private readonly index: MirrorIndex,
  ) {
    this.hasAll = filter.allPages ?? source.settings.allPages;
    this.#filter = checkFilter(filter, source.now);
    this.#isAllowed = checkFilter({ exclude: filter.exclude }, source.now).matches;
    this.#sum.update(JSON.stringify(source.settings.dropParams));
  }

  /** Places those that belong, unless `placeOf` has no place for them, and leads copies to their originals. */
  addPages<Outline extends PageOutline>(
    outlines: readonly Outline[],
    placeOf: (page: Outline) => Pick<PlacedPage, "path" | "detail"> | null,
  ): void {
    const { changedSince, matches } = this.#filter;
    const pages = outlines.flatMap((page): PlacedPage[] => {
      const { id, url, version, lastChangedAt } = page;
      const place = this.belongs(page) ? placeOf(page) : null;
      if (!place) return [];
      const isWanted = matches(url);
      const isDue = isWanted && (changedSince === undefined || (lastChangedAt ?? -1) >= Math.max(0, changedSince));
      return [{ id, url, version, isWanted: Number(isWanted), isDue: Number(isDue), ...place }];
    });
    this.#place(pages);
    this.due += pages.filter(({ isDue }) => isDue).length;
    this.addAliases(outlines.flatMap(({ url, copyOf }) => (copyOf === null ? [] : { url, target: copyOf })));
  }

  addAliases(aliases: readonly Alias[]): void {
    this.index.addAliases(aliases);
    this.#sum.update(aliases.map(({ url, target }) => `${url} ${target}\n`).join(""));
  }

  async addRedirects(): Promise<void> {
    for await (const all of batchesOf((afterId) => this.source.store.urls.list("redirect", afterId, ROWS_PER_READ)))
      this.addAliases(all.flatMap(({ url, redirectTo }) => (redirectTo === null ? [] : { url, target: redirectTo })));
  }

  /** Gives each stored file a place, which it takes only if a page uses it. `pathOf` may have none for it. */
  async addFiles(pathOf: (file: StoredFile) => string | null, at?: number): Promise<void> {
    for await (const all of batchesOf((afterId) => this.source.store.files.list(afterId, ROWS_PER_READ, at))) {
      const files = all.flatMap((file) => {
        const { url, bytes, redirectTo: target } = file;
        const path = bytes ? pathOf(file) : target && "";
        if (path === null) return [];
        const type = contentType(JSON.parse(file.headers) as Headers);
        const about = { type: file.contentType, charset: type?.charset ?? null, hash: null, size: 0, ...bytes };
        return { url, path, target: bytes ? null : target, isWanted: Number(this.#isAllowed(url)), ...about };
      });
      this.index.placeFiles(files);
      this.#sum.update(JSON.stringify(files));
    }
  }

  rename(page: PlacedPage, path: string): void {
    this.#place([{ ...page, path }]);
  }

  /** Takes a page's file from it, and leads its links to another's. */
  merge(page: PlacedPage, into: string): void {
    this.index.unplace(page.url);
    this.due -= page.isDue;
    this.addAliases([{ url: page.url, target: into }]);
  }

  /** Differs whenever a link would lead elsewhere. Nothing can be added once it is taken. */
  get digest(): string {
    return (this.#digest ??= this.#sum.digest("base64url"));
  }

  pages(): AsyncGenerator<PlacedPage[]> {
    return batchesOf(async (afterId) => this.index.pages(afterId, ROWS_PER_READ));
  }

  /** Most exports write no file, and have no need of it. */
  get table(): TargetTable {
    return (this.#table ??= {
      pages: targetLines(() => this.index.destinations()),
      files: targetLines(() => this.index.fileDestinations()),
      dropParams: this.source.settings.dropParams,
    });
  }

  get targets(): Targets {
    return (this.#targets ??= new Targets(this.table));
  }

  belongs(page: Parameters<typeof roleOf>[0]): boolean {
    return this.hasAll || roleOf(page) === "content";
  }

  /** Whether this crawl has ever had such a page. Another crawl may write to the same folder. */
  async hasHad(url: string): Promise<boolean> {
    const { store } = this.source;
    const record = await store.urls.url(url);
    // A page that has lost its record still has the change that says so.
    return record !== null && (record.hadContent || (await store.history.changesOf(record.id)).length > 0);
  }

  #place(pages: readonly PlacedPage[]): void {
    this.index.place(pages);
    this.#sum.update(pages.map(({ url, path, isWanted }) => `${url} ${path} ${isWanted}\n`).join(""));
  }
}
