import { isDeepStrictEqual } from "node:util";
import type { HTMLElement } from "node-html-parser";
import type { FieldRule } from "../../model/settings.js";
import { shortHash } from "../hash.js";
import { decodeHtml } from "../html/charset.js";
import { parseDocument } from "../html/document.js";
import { type PageContext, type ParsedPage, parsePage } from "../html/page.js";
import { extractFields, linesOf } from "../html/selectors.js";
import { declaredType } from "../http/media-type.js";

/** What the user has said of how a page is to be read. */
export interface ExtractionRules {
  /** Differs whenever page content would be taken in another way. */
  name: string;
  changeSelector: string | null;
  ignoreSelector: string | null;
  fields: readonly FieldRule[];
}

/** What a version of a page says. */
export interface PageContent {
  /** All that a reader sees. */
  text: string[];
  /** These three are what counts as a change. */
  title: string | null;
  main: string[];
  /** As JSON; null if no selector applies. */
  fields: string | null;
}

export type Response = Pick<PageContext, "url" | "headers"> & { bytes: Uint8Array };

export function documentOf({ bytes, headers }: Response): HTMLElement {
  return parseDocument(decodeHtml(bytes, headers).text, { xhtml: declaredType(headers) === "application/xhtml+xml" });
}

/** `tree` is called only if a selector needs it, and what it gives may be changed. */
export function pageContentOf(
  response: Response,
  page: ParsedPage,
  extraction: ExtractionRules,
  tree: () => HTMLElement = () => documentOf(response),
): PageContent {
  const { changeSelector, ignoreSelector } = extraction;
  const pageContent: PageContent = { text: page.blocks, title: page.title, main: page.mainBlocks, fields: null };
  if (!changeSelector && !ignoreSelector && extraction.fields.length === 0) return pageContent;
  const document = tree();
  if (extraction.fields.length > 0) pageContent.fields = JSON.stringify(extractFields(document, extraction.fields));
  const ignored = ignoreSelector ? document.querySelectorAll(ignoreSelector) : [];
  // Emptied and not removed, which would change what `:nth-child` and the like match.
  for (const element of ignored) element.set_content([]);
  if (changeSelector)
    return { ...pageContent, title: null, main: document.querySelectorAll(changeSelector).flatMap(linesOf) };
  if (ignored.length === 0) return pageContent;
  const headers = { "content-type": "text/html; charset=utf-8" };
  const rest = parsePage({ url: response.url, headers, agent: "", bytes: Buffer.from(document.toString()) });
  return { ...pageContent, title: rest.title, main: rest.mainBlocks };
}

export function fingerprintOf({ title, main, fields }: PageContent): string {
  return shortHash(`${fields ?? ""}\n${title ?? ""}\n${main.join("\n")}`);
}

/** The form in which a page is stored when its HTML is not. */
export function encodePageContent(pageContent: PageContent): Uint8Array {
  const main = isDeepStrictEqual(pageContent.main, pageContent.text) ? undefined : pageContent.main;
  return Buffer.from(JSON.stringify({ ...pageContent, main }));
}

export function decodePageContent(bytes: Buffer): PageContent {
  const pageContent = JSON.parse(bytes.toString()) as Omit<PageContent, "main"> & Partial<PageContent>;
  return { ...pageContent, main: pageContent.main ?? pageContent.text };
}
