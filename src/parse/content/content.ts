import { utf8Source } from "../html/charset.js";
import { contentType } from "../http/media-type.js";
import { normalize } from "./normalize/normalize.js";
import type { Response } from "./page-content.js";
import { NO_TEMPLATE, type Template } from "./template.js";
import { buildTree } from "./tree-builder.js";
import { Element, find, linesIn, prune } from "./tree.js";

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
  /** What its links are relative to. */
  base: string;
  /** The text of a page that was written in Markdown. */
  markdown: string | null;
}

export function contentOf({ url, headers, bytes }: Response, _rules: ContentRules = NO_RULES): MainContent {
  const type = contentType(headers);
  const page = buildTree(utf8Source(bytes, type).source, type?.essence === "application/xhtml+xml");
  const base =
    URL.parse(find(page, ({ name, href }) => name === "base" && href !== null)?.href ?? "", url)?.href ?? url;
  normalize(page);
  const unseen = /^(?:title|meta|script|template|iframe|select|textarea|input|nav|footer|dialog)$/;
  prune(page, ({ name, isHidden, role }) => (isHidden && role !== "tabpanel") || unseen.test(name));
  const root = find(page, ({ name, role }) => name === "main" || role === "main") ?? page;
  return { root, heading: null, base, markdown: null };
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
