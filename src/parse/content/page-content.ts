import type { HTMLElement } from "node-html-parser";
import type { FieldRule } from "../../model/settings.js";
import { shortHash } from "../hash.js";
import { decodeHtml } from "../html/charset.js";
import { parseDocument } from "../html/document.js";
import { type PageContext, type ParsedPage, parsePage } from "../html/page.js";
import { extractFields, linesOf } from "../html/selectors.js";
import { declaredType } from "../http/media-type.js";

/** What the user has said of how a page is to be read. */
export interface Recipe {
  /** Differs whenever a gist would be taken in another way. */
  name: string;
  changeSelector: string | null;
  ignoreSelector: string | null;
  fields: readonly FieldRule[];
}

/** What a version of a page says. */
export interface Gist {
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
export function gistOf(
  response: Response,
  page: ParsedPage,
  recipe: Recipe,
  tree: () => HTMLElement = () => documentOf(response),
): Gist {
  const { changeSelector, ignoreSelector } = recipe;
  const gist: Gist = { text: page.blocks, title: page.title, main: page.mainBlocks, fields: null };
  if (!changeSelector && !ignoreSelector && recipe.fields.length === 0) return gist;
  const document = tree();
  if (recipe.fields.length > 0) gist.fields = JSON.stringify(extractFields(document, recipe.fields));
  const ignored = ignoreSelector ? document.querySelectorAll(ignoreSelector) : [];
  // Emptied and not removed, which would change what `:nth-child` and the like match.
  for (const element of ignored) element.set_content([]);
  if (changeSelector) return { ...gist, title: null, main: document.querySelectorAll(changeSelector).flatMap(linesOf) };
  if (ignored.length === 0) return gist;
  const headers = { "content-type": "text/html; charset=utf-8" };
  const rest = parsePage({ url: response.url, headers, agent: "", bytes: Buffer.from(document.toString()) });
  return { ...gist, title: rest.title, main: rest.mainBlocks };
}

export function fingerprintOf({ title, main, fields }: Gist): string {
  return shortHash(`${fields ?? ""}\n${title ?? ""}\n${main.join("\n")}`);
}

/** The form in which a page is stored when its HTML is not. */
export function encodeGist(gist: Gist): Uint8Array {
  return Buffer.from(
    JSON.stringify({
      ...gist,
      main:
        gist.main.length === gist.text.length && gist.main.every((line, n) => line === gist.text[n])
          ? undefined
          : gist.main,
    }),
  );
}

export function decodeGist(bytes: Buffer): Gist {
  const gist = JSON.parse(bytes.toString()) as Omit<Gist, "main"> & Partial<Gist>;
  return { ...gist, main: gist.main ?? gist.text };
}
