import type { HTMLElement } from "node-html-parser";
import type { MainContent } from "../parse/content/content.js";
import { jsonLdOf, openGraphOf } from "../parse/content/metadata.js";
import { linesIn } from "../parse/content/tree.js";
import { markdownOf, sectionsOf } from "../parse/markdown/markdown.js";
import { Extractions } from "../policy/extraction-rules.js";
import type { StoredPage } from "../store/pages.js";
import { checkColumns, type Column, FIELD_PREFIX, type FullRecord, RECORD_COLUMNS } from "./columns.js";
import type { PageFilter } from "./filter.js";
import { PageView } from "./page-view.js";
import { SiteRules } from "./site-rules.js";
import type { Source } from "./source.js";
import { storedPages } from "./stored-pages.js";
import { linksOfVersion } from "./version-links.js";

type Derive = (view: PageView) => unknown;
type FromContent = (content: MainContent, url: string) => unknown;

/** The columns that are read from a body, which is done only if they are asked for. */
const FROM_BODY = {
  text: (view) => view.text,
  html: (view) => view.html,
  jsonLd: (view) => fromTree(view, jsonLdOf),
  openGraph: (view) => fromTree(view, openGraphOf),
} satisfies Partial<Record<Column, Derive>>;

/** The columns that are read from the main content, which is judged once for all of them. */
const FROM_CONTENT = {
  mainText: ({ root }) => linesIn(root).join("\n"),
  markdown: (content) => markdownOf(content),
  sections: sectionsOf,
} satisfies Partial<Record<Column, FromContent>>;

function fromTree<Value>(view: PageView, read: (document: HTMLElement) => Value): Value | null {
  const document = view.htmlDocument();
  return document && read(document);
}

/** Makes records. A column that costs work is filled only if it is named. */
export class Recorder {
  readonly needsBodies: boolean;
  readonly extractions: Extractions;
  readonly #rules: SiteRules;
  readonly #fromContent: [string, FromContent][];
  readonly #derived: [string, Derive][];
  readonly #fieldColumns: string[];

  constructor(source: Source, columns: readonly Column[]) {
    const { store, settings } = source;
    this.extractions = new Extractions(settings);
    this.#rules = new SiteRules({ store, settings });
    this.#fromContent = Object.entries(FROM_CONTENT).filter(([name]) => columns.includes(name as Column));
    const wantsFields = columns.some((name) => /^fields(?:\.|$)/.test(name));
    const all: Record<string, Derive> = {
      ...FROM_BODY,
      links: async ({ page }) => (await linksOfVersion(source, page)) ?? [],
      version: ({ page }) => page.content?.number ?? null,
    };
    this.needsBodies =
      (wantsFields && settings.extract.length > 0) || columns.some((name) => name in FROM_BODY || name in FROM_CONTENT);
    this.#derived = Object.entries(all).filter(([name]) => columns.includes(name as Column));
    if (wantsFields) this.#derived.push(["fields", (view) => view.fields(this.extractions.for(view.page.url))]);
    this.#fieldColumns = columns.filter((name) => name.startsWith(FIELD_PREFIX));
  }

  /** Null if the page's body was not kept. */
  async contentOf(page: StoredPage): Promise<MainContent | null> {
    return page.content?.body ? new PageView(page).mainContent(await this.#rules.for(page.url)) : null;
  }

  /** `judged` is the page's content, if the caller has that already. */
  async recordOf(page: StoredPage, judged?: MainContent | null): Promise<FullRecord> {
    const view = new PageView(page);
    const { record } = view;
    const content = this.#fromContent.length > 0 ? (judged ?? (await this.contentOf(page))) : null;
    for (const [name, derive] of this.#fromContent)
      Object.assign(record, { [name]: content && derive(content, page.url) });
    for (const [name, derive] of this.#derived) Object.assign(record, { [name]: await derive(view) });
    for (const name of this.#fieldColumns) {
      const key = name.slice(FIELD_PREFIX.length);
      Object.assign(record, { [name]: record.fields && Object.hasOwn(record.fields, key) ? record.fields[key] : null });
    }
    return record;
  }
}

/** The columns that `pages()` gives: those of the record, and those that the filter adds. */
export function columnsFor({ history, columns }: PageFilter): Column[] {
  return checkColumns([...RECORD_COLUMNS, ...(history ? ["version"] : []), ...(columns ?? [])]);
}

export async function* pageRecords(
  source: Source,
  filter: PageFilter,
  columns: readonly Column[] = columnsFor(filter),
): AsyncGenerator<FullRecord> {
  const recorder = new Recorder(source, columns);
  for await (const page of storedPages(source, filter, recorder.needsBodies)) yield await recorder.recordOf(page);
}
