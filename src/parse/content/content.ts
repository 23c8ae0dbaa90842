import type { Headers } from "../../model/page.js";
import { decodeHtml, utf8Source } from "../html/charset.js";
import { parseDocument } from "../html/document.js";
import { selectAll } from "../html/selectors.js";
import { sourceOf } from "../html/syntax/source.js";
import { contentType, declaredType } from "../http/media-type.js";
import { judge } from "./judge/judge.js";
import { headingOutside, manualIn } from "./judge/manual.js";
import { outlineOf } from "./judge/outline.js";
import { prepare, showAll } from "./judge/prepare.js";
import { applySelection, type Captions } from "./judge/selection.js";
import { type Model, trainedModel } from "./model/model.js";
import { blockHashes, NO_TEMPLATE, type Template, withoutTemplate } from "./template.js";
import { buildTree } from "./tree-builder.js";
import { Element, linesIn } from "./tree.js";
import type { HTMLElement } from "node-html-parser";

export interface Response {
  url: string;
  headers: Headers;
  bytes: Uint8Array;
}

/** What bears on a page's content beside the page itself. It is plain data, and can be sent to a thread. */
export interface ContentRules {
  /** The user's `--content-selector` for this page. */
  selector: string | null;
  template: Template;
}

/** Rises whenever a release takes other blocks of a page for content, so that what was derived from them is made anew. */
export const CONTENT_VERSION = 2;

export const NO_RULES: ContentRules = { selector: null, template: NO_TEMPLATE };

/** A page's main content. Its text, its Markdown and its sections all come from this. */
export interface MainContent {
  /** The page, less all that is not content. */
  root: Element;
  /** The page's own heading, if it is not in `root`. It comes first. */
  heading: Element | null;
  /** They are not in `root`, so only Markdown has them, with their pictures. */
  captions?: Captions;
  /** What its links are relative to. */
  base: string;
  /** The text of a page that was written in Markdown. */
  markdown: string | null;
}

interface ContentOptions {
  /** Hears of all that may be content, before it is judged. */
  onCandidates?: (root: Element) => void;
  /** In place of the one that crawlite comes with. */
  model?: () => Model;
}

export function documentOf({ bytes, headers }: Response): HTMLElement {
  return parseDocument(decodeHtml(bytes, headers).text, { xhtml: declaredType(headers) === "application/xhtml+xml" });
}

function treeOf({ headers, bytes }: Response): Element {
  const type = contentType(headers);
  return buildTree(utf8Source(bytes, type).source, type?.essence === "application/xhtml+xml");
}

/** The one judge of what is content. It takes time linear in the size of the page, and no page makes it throw. */
export function contentOf(
  response: Response,
  { selector, template } = NO_RULES,
  options: ContentOptions = {},
): MainContent {
  const { url } = response;
  const page = treeOf(response);
  const [href] = page.children.flatMap((node) =>
    typeof node !== "string" && node.name === "base" ? (node.href ?? []) : [],
  );
  const base = URL.parse(href ?? "", url)?.href ?? url;
  const chosen = selector === null ? null : treeOfMatches(selectAll(documentOf(response), selector));
  if (chosen) return { root: chosen, heading: null, base, markdown: null };

  const declared = prepare(page, url);
  options.onCandidates?.(page);
  const manual = manualIn(page);
  if (manual) {
    const heading = headingOutside(page, manual);
    if (template.blocks.size > 0) {
      const outline = outlineOf(manual);
      applySelection(outline, withoutTemplate(outline, new Uint8Array(outline.blocks.length).fill(1), template));
    }
    return { root: manual, heading, base, markdown: null };
  }
  const outline = outlineOf(page);
  const { kept, title } = judge(outline, declared, options.model ?? trainedModel);
  const heading = title && !kept[title.index] && title.box.to - title.box.from === 1 ? title.box.element : null;
  const captions = applySelection(outline, template.blocks.size > 0 ? withoutTemplate(outline, kept, template) : kept);
  return { root: page, heading, captions, base, markdown: null };
}

/** All that a selector has matched; null if that is nothing. */
export function treeOfMatches(matches: readonly HTMLElement[]): Element | null {
  let last: HTMLElement | undefined;
  const parts = matches.flatMap((match) => {
    for (let above = match.parentNode; above; above = above.parentNode) if (above === last) return [];
    last = match;
    // A row or a cell means nothing outside a table.
    const isOfTable = /^T(?:[RDH]|HEAD|BODY|FOOT)$/.test(match.tagName);
    return isOfTable ? `<table>${match.outerHTML}</table>` : `<div>${match.outerHTML}</div>`;
  });
  if (parts.length === 0) return null;
  const root = buildTree(sourceOf(parts.join("").replaceAll("</tr></table><table><tr", "</tr><tr")), false);
  for (const part of root.children)
    for (const match of typeof part === "string" ? [] : part.children)
      if (typeof match !== "string") match.isHidden = false;
  showAll(root);
  return root;
}

/** What a page adds to the sample from which its site's template is learned. */
export function templateHashesOf(response: Response): number[] {
  const page = treeOf(response);
  prepare(page, response.url);
  return blockHashes(outlineOf(manualIn(page) ?? page));
}

/** The content of a page of which only the lines are known. */
export function contentOfLines(lines: readonly string[], url: string): MainContent {
  const root = new Element("body").setChildren(lines.map((line) => new Element("p").append(line)));
  return { root, heading: null, base: url, markdown: null };
}

/** A line per block, the heading first. */
export function mainLinesOf({ root, heading }: MainContent): string[] {
  return heading ? [...linesIn(heading), ...linesIn(root)] : linesIn(root);
}
