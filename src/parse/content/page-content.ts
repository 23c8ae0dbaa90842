import { isDeepStrictEqual } from "node:util";
import type { HTMLElement } from "node-html-parser";
import type { FieldRule } from "../../model/settings.js";
import { shortHash } from "../hash.js";
import { type ParsedPage, parsePage } from "../html/page.js";
import { extractFields, linesOfEach, selectAll } from "../html/selectors.js";
import { contentOf, documentOf, mainLinesOf, NO_RULES, type Response } from "./content.js";
import { type Element, linesIn } from "./tree.js";

export { documentOf, type Response };

/** What the user has said of how a page is to be read. */
export interface ExtractionRules {
  /** Differs whenever page content would be taken in another way. */
  name: string;
  changeSelector: string | null;
  ignoreSelector: string | null;
  contentSelector?: string | null;
  /** Patterns of lines that are never a change. They bear on the comparison, and not on `name`. */
  ignoreText?: readonly string[];
  /** With `regions`, the main content is all that the streaming pass leaves, as it was in a database of format 1. */
  judge?: "regions";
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
  /** The lines from which `main` was chosen. They are not stored. */
  candidates?: string[];
}

/** `tree` is called only if a selector needs it, and what it gives may be changed. */
export function pageContentOf(
  response: Response,
  page: ParsedPage,
  extraction: ExtractionRules,
  tree: () => HTMLElement = () => documentOf(response),
): PageContent {
  const { changeSelector, ignoreSelector, fields } = extraction;
  let document: HTMLElement | undefined;
  const select = (selector: string): HTMLElement[] => selectAll((document ??= tree()), selector);
  const whole = {
    text: page.blocks,
    title: page.title,
    fields: fields.length > 0 ? JSON.stringify(extractFields((document ??= tree()), fields)) : null,
  };
  const ignored = ignoreSelector ? select(ignoreSelector) : [];
  // Emptied and not removed, which would change what `:nth-child` and the like match.
  for (const element of ignored) element.set_content([]);
  if (changeSelector) return { ...whole, title: null, main: linesOfEach(select(changeSelector)).flat() };
  if (!document || ignored.length === 0) return { ...whole, ...mainOf(response, extraction) };
  const headers = { "content-type": "text/html; charset=utf-8" };
  const rest = { url: response.url, headers, bytes: Buffer.from(document.toString()) };
  return { ...whole, title: parsePage({ ...rest, agent: "", text: false }).title, ...mainOf(rest, extraction) };
}

/** The site's template is not taken out, so that what is learned of it can never be a change. */
function mainOf(
  response: Response,
  { contentSelector = null, judge }: ExtractionRules,
): Pick<PageContent, "main" | "candidates"> {
  if (judge === "regions") return { main: parsePage({ ...response, agent: "", streamedParts: false }).mainBlocks };
  let candidates: string[] = [];
  const onCandidates = (root: Element): void => void (candidates = linesIn(root));
  return {
    main: mainLinesOf(contentOf(response, { ...NO_RULES, selector: contentSelector }, { onCandidates })),
    candidates,
  };
}

export function fingerprintOf({ title, main, fields }: PageContent): string {
  return shortHash(`${fields ?? ""}\n${title ?? ""}\n${main.join("\n")}`);
}

/** The form in which a page is stored when its HTML is not. */
export function encodePageContent(pageContent: PageContent): Uint8Array {
  const main = isDeepStrictEqual(pageContent.main, pageContent.text) ? undefined : pageContent.main;
  return Buffer.from(JSON.stringify({ ...pageContent, main, candidates: undefined }));
}

export function decodePageContent(bytes: Buffer): PageContent {
  const pageContent = JSON.parse(bytes.toString()) as Omit<PageContent, "main"> & Partial<PageContent>;
  return { ...pageContent, main: pageContent.main ?? pageContent.text };
}
