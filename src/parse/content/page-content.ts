import { isDeepStrictEqual } from "node:util";
import type { HTMLElement } from "node-html-parser";
import type { FieldRule } from "../../model/settings.js";
import { shortHash } from "../hash.js";
import { type ParsedPage, parsePage } from "../html/page.js";
import { extractFields, linesOfEach, selectAll } from "../html/selectors.js";
import { contentOf, documentOf, mainLinesOf, NO_RULES, type Response, treeOfMatches } from "./content.js";
import { visibleOf } from "./plain.js";
import { type Heading, headingsIn, identityOf, type Target, targetsIn } from "./targets.js";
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
  /**
   * With `regions`, the main content is all that the streaming pass leaves, as it was in a database of format 1.
   * With `none` there is no main content, for one who wants only the text.
   */
  judge?: "regions" | "none";
  fields: readonly FieldRule[];
}

export type SelectorName = "changeSelector" | "ignoreSelector";

/** What a version of a page says. */
export interface PageContent {
  /** All that a reader sees. */
  text: string[];
  /** These five are what counts as a change. */
  title: string | null;
  main: string[];
  /** As JSON; null if no selector applies. */
  fields: string | null;
  /** Those of `main`. A PDF has none, and neither has text that a database of format 1 holds. */
  targets?: Target[];
  headings?: Heading[];
  /** The lines from which `main` was chosen. They are not stored. */
  candidates?: string[];
  /**
   * Unless `main` is simply the page's main content, it is what a change selector has picked, the `rest` that an ignore
   * selector has left, or a file of `data`, in which a quote or a space may matter.
   */
  source?: "selector" | "rest" | "data";
  /** The selectors that match nothing in it. It is then read as if they were not given. */
  unmatched?: SelectorName[];
}

/** `tree` is called only if a selector needs it, and what it gives may be changed. */
export function pageContentOf(
  response: Response,
  page: ParsedPage,
  extraction: ExtractionRules,
  tree: () => HTMLElement = () => documentOf(response),
): PageContent {
  const { changeSelector, ignoreSelector, fields, judge } = extraction;
  let document: HTMLElement | undefined;
  const unmatched: SelectorName[] = [];
  const select = (name: SelectorName): HTMLElement[] => {
    const selector = extraction[name];
    const matches = selector ? selectAll((document ??= tree()), selector) : [];
    if (selector && matches.length === 0) unmatched.push(name);
    return matches;
  };
  const read = {
    text: page.blocks,
    title: page.title,
    fields: fields.length > 0 ? JSON.stringify(extractFields((document ??= tree()), fields)) : null,
  };
  const ignored = select("ignoreSelector");
  // Emptied and not removed, which would change what `:nth-child` and the like match.
  for (const element of ignored) {
    element.set_content([]);
    if (judge !== "regions") element.removeAttribute("href").removeAttribute("src");
  }
  const chosen = select("changeSelector");
  const whole = unmatched.length > 0 ? { ...read, unmatched } : read;
  if (changeSelector && (chosen.length > 0 || judge === "regions")) {
    const root = judge ? null : treeOfMatches(chosen);
    const main = linesOfEach(chosen).flat();
    return {
      ...whole,
      title: null,
      main,
      source: "selector",
      ...(root && { targets: targetsIn({ root, base: response.url }) }),
    };
  }
  if (!document || !ignoreSelector || ignored.length === 0) return { ...whole, ...mainOf(response, extraction) };
  const headers = { "content-type": "text/html; charset=utf-8" };
  const rest = { url: response.url, headers, bytes: Buffer.from(document.toString()) };
  return {
    ...whole,
    title: parsePage({ ...rest, agent: "", text: false }).title,
    ...mainOf(rest, extraction),
    source: "rest",
  };
}

/** The site's template is not taken out, so that what is learned of it can never be a change. */
function mainOf(
  response: Response,
  { contentSelector = null, judge }: ExtractionRules,
): Pick<PageContent, "main" | "candidates" | "targets" | "headings"> {
  if (judge === "none") return { main: [] };
  if (judge === "regions") return { main: parsePage({ ...response, agent: "", streamedParts: false }).mainBlocks };
  let candidates: string[] = [];
  const onCandidates = (root: Element): void => void (candidates = linesIn(root));
  const content = contentOf(response, { ...NO_RULES, selector: contentSelector }, { onCandidates });
  return { main: mainLinesOf(content), candidates, targets: targetsIn(content), headings: headingsIn(content) };
}

/** A hash of all that counts as a change. Without targets, it is taken just as in a database of format 1. */
export function fingerprintOf({ title, main, fields, targets, headings = [] }: PageContent): string {
  if (!targets) return shortHash(`${fields ?? ""}\n${title ?? ""}\n${main.join("\n")}`);
  const lines = [title ?? "", ...main].map(visibleOf).filter(Boolean);
  const depths = headings.map(([, depth]) => depth).join();
  return shortHash([fields ?? "", depths, ...lines, ...targets.map(identityOf)].join("\n"));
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
