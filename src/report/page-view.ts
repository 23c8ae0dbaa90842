import type { HTMLElement } from "node-html-parser";
import { causeOf } from "../model/failure.js";
import { type Fields, type Headers, type PageRecord, roleOf } from "../model/page.js";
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
import { decodeHtml } from "../parse/html/charset.js";
import { parsePage } from "../parse/html/page.js";
import { extractFields } from "../parse/html/selectors.js";
import type { StoredPage } from "../store/pages.js";
import { isoOf } from "./source.js";

const PLAIN: ExtractionRules = { name: "", changeSelector: null, ignoreSelector: null, fields: [] };

/** All that can be derived from a stored page. Each part is null if what it needs was not kept. */
export class PageView {
  constructor(readonly page: StoredPage) {}

  /** The HTML as it came. */
  get response(): Response | null {
    const { url, content } = this.page;
    if (content?.body?.kind !== "html") return null;
    return { url, bytes: unpackBody(content.body), headers: JSON.parse(content.headers) as Headers };
  }

  /** A new tree each time, which the caller may change. */
  document(): HTMLElement | null {
    const { response } = this;
    return response && documentOf(response);
  }

  get html(): string | null {
    const { response } = this;
    return response && decodeHtml(response.bytes, response.headers).text;
  }

  /** What a reader sees, a line per block. */
  get text(): string | null {
    return this.pageContent()?.text.join("\n") ?? null;
  }

  /** A page that was kept as text has only the page content that was taken then. */
  pageContent(extraction = PLAIN): PageContent | null {
    const { response } = this;
    if (response) return pageContentOf(response, parsePage({ ...response, agent: "" }), extraction);
    const body = this.page.content?.body;
    return body ? decodePageContent(unpackBody(body)) : null;
  }

  /** Its main content, judged anew at each call. */
  mainContent(rules: ContentRules): MainContent | null {
    const { response } = this;
    if (response) return contentOf(response, rules);
    const lines = this.pageContent()?.main;
    return lines ? contentOfLines(lines, this.page.url) : null;
  }

  fields(extraction: ExtractionRules): Fields | null {
    const { content } = this.page;
    if (!content || extraction.fields.length === 0) return null;
    const response = content.extraction === extraction.name ? null : this.response;
    if (response) return extractFields(documentOf(response), extraction.fields);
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
      lastChangedAt: page.lastChangedAt === null ? null : isoOf(page.lastChangedAt),
      role: page.version > 0 ? roleOf(page) : null,
      copyOf: page.copyOf,
      cause: page.state === "failed" ? (causeOf(page.errorKind) ?? "http") : null,
      failingSince: page.state === "failed" && page.failingSince !== null ? isoOf(page.failingSince) : null,
    };
  }
}

/** A page as it was when its content, which may be an earlier version, was fetched. */
export function asThen(page: StoredPage): StoredPage {
  const { content } = page;
  if (!content || (content.number === page.version && page.state === "ok")) return page;
  const good = { state: "ok", status: 200, redirectTo: null, error: null, errorKind: null } as const;
  return { ...page, ...good, lastCrawledAt: content.at, lastChangedAt: content.at };
}
