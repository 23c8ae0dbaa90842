import type { HTMLElement } from "node-html-parser";
import { causeOfPage, type Fields, type Headers, type PageRecord, roleOf, withReturned } from "../model/page.js";
import { unpackBody } from "../parse/body.js";
import { contentOf, contentOfLines, type ContentRules, type MainContent } from "../parse/content/content.js";
import {
  decodePageContent,
  documentOf,
  type PageContent,
  pageContentOf,
  type ExtractionRules,
  type Response,
} from "../parse/content/page-content.js";
import { FieldReader, type FieldSource } from "../parse/fields/fields.js";
import { fileOf, type TextFile } from "../parse/files/file.js";
import type { Json } from "../parse/files/json.js";
import { decodeHtml } from "../parse/html/charset.js";
import { parsePage } from "../parse/html/page.js";
import { declaredType, sniffType } from "../parse/http/media-type.js";
import { mayBePdf, PDF } from "../policy/outcome.js";
import { UNREAD } from "../policy/unread.js";
import type { StoredPage, StoredVersion } from "../store/pages.js";
import { isoOf, isoOrNull } from "./time.js";

const PLAIN: ExtractionRules = { name: "", changeSelector: null, ignoreSelector: null, fields: [] };

/** All that can be derived from a stored page. Each part is null if what it needs was not kept. */
export class PageView implements FieldSource {
  #file: TextFile | null | undefined;

  constructor(readonly page: StoredPage) {}

  /** The response as it came, of a page or of a text file. */
  get stored(): Response | null {
    const { url, content } = this.page;
    if (content?.body?.kind !== "html") return null;
    return { url, bytes: unpackBody(content.body, url), headers: JSON.parse(content.headers) as Headers };
  }

  /** The HTML as it came. */
  get response(): Response | null {
    return this.file ? null : this.stored;
  }

  /** The text, Markdown, JSON, CSV or XML file that it is. */
  get file(): TextFile | null {
    if (this.#file === undefined) {
      const { stored } = this;
      this.#file = stored && fileOf(stored);
    }
    return this.#file;
  }

  /** A new tree for selectors each time, which the caller may change. */
  document(): HTMLElement | null {
    const { response } = this;
    return response ? documentOf(response) : (this.file?.document() ?? null);
  }

  /** The same, but null unless the page is HTML. */
  htmlDocument(): HTMLElement | null {
    const { response } = this;
    return response && documentOf(response);
  }

  json(): Json | undefined {
    return this.file?.json();
  }

  get html(): string | null {
    const { response } = this;
    return response && decodeHtml(response.bytes, response.headers).text;
  }

  /** What a reader sees, a line per block. A file's is as it was written. */
  get text(): string | null {
    const { response, file } = this;
    if (response) return parsePage({ ...response, agent: "" }).blocks.join("\n");
    return file?.text ?? this.pageContent()?.text.join("\n") ?? null;
  }

  /** A page that was kept as text has only the page content that was taken then. */
  pageContent(extraction = PLAIN): PageContent | null {
    const { response, file } = this;
    if (file) return file.pageContent(extraction.fields);
    if (response) return pageContentOf(response, parsePage({ ...response, agent: "" }), extraction);
    const body = this.page.content?.body;
    return body ? decodePageContent(unpackBody(body, this.page.url)) : null;
  }

  /** The lines by which its changes are judged under these rules. */
  mainLines(extraction: ExtractionRules): readonly string[] {
    return this.pageContent({ ...extraction, fields: [] })?.main ?? [];
  }

  /** Its main content, judged anew at each call. */
  mainContent(rules: ContentRules): MainContent | null {
    const { response, file } = this;
    if (file) return file.mainContent();
    if (response) return contentOf(response, rules);
    const lines = this.pageContent()?.main;
    return lines ? contentOfLines(lines, this.page.url) : null;
  }

  /** What the selectors take, and what `onPage` has returned. */
  fields(extraction: ExtractionRules): Fields | null {
    return withReturned(this.#extractedFields(extraction), this.page.content?.returnedFields);
  }

  #extractedFields(extraction: ExtractionRules): Fields | null {
    const { content } = this.page;
    if (!content || extraction.fields.length === 0) return null;
    if (content.extraction !== extraction.name && content.body?.kind === "html")
      return new FieldReader(this).fields(extraction.fields);
    const stored = new Map(Object.entries(JSON.parse(content.fields ?? "{}") as Fields));
    return Object.fromEntries(extraction.fields.map(({ name }) => [name, stored.get(name) ?? null]));
  }

  /** With no `text` and no `fields`, which cost work. */
  get record(): PageRecord {
    const { page } = this;
    const { content } = page;
    return {
      url: page.url,
      state: page.state,
      status: page.status,
      contentType: page.contentType,
      title: content?.title ?? null,
      description: content?.description ?? null,
      language: content?.language ?? null,
      canonical: content?.canonical ?? null,
      text: null,
      fields: null,
      depth: page.depth,
      foundOn: page.foundOn,
      redirectTo: page.redirectTo,
      error: page.error,
      firstCrawledAt: isoOf(page.firstCrawledAt),
      lastCrawledAt: isoOf(page.lastCrawledAt),
      lastChangedAt: isoOrNull(page.lastChangedAt),
      role: page.version > 0 ? roleOf(page) : null,
      copyOf: page.copyOf,
      cause: causeOfPage(page),
      failingSince: page.state === "failed" ? isoOrNull(page.failingSince) : null,
      responseMs: page.responseMs,
    };
  }
}

/** Whether a page is given with another version than its current one. */
export function isEarlier({ content, version }: StoredPage): boolean {
  return content !== null && content.number !== version;
}

/** A page as it was when its content, which may be an earlier version, was fetched. */
export function asThen(page: StoredPage): StoredPage {
  const { content } = page;
  if (!content || (!isEarlier(page) && page.state === "ok")) return page;
  const good = {
    state: "ok",
    status: 200,
    redirectTo: null,
    error: null,
    errorKind: null,
    failingSince: null,
  } as const;
  const contentType = isEarlier(page) ? typeThen(page, content) : page.contentType;
  return { ...page, ...good, contentType, responseMs: null, lastCrawledAt: content.at, lastChangedAt: content.at };
}

/** The type that the crawl took a version for. Of one that named none, only the body can tell that it was another. */
function typeThen({ url, contentType }: StoredPage, { headers, body, fingerprint }: StoredVersion): string | null {
  const declared = declaredType(JSON.parse(headers) as Headers);
  if (declared !== null) return fingerprint !== UNREAD && mayBePdf(declared, url) ? PDF : declared;
  return body?.kind === "html" ? sniffType(unpackBody(body, url)) : contentType;
}
