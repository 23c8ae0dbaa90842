import markdownIt from "markdown-it";
import type { MainContent } from "../../src/parse/content/content.js";
import { normalize } from "../../src/parse/content/normalize/normalize.js";
import { buildTree } from "../../src/parse/content/tree-builder.js";
import { Element, prune } from "../../src/parse/content/tree.js";
import { utf8Source } from "../../src/parse/html/charset.js";
import { markdownOf } from "../../src/parse/markdown/markdown.js";

export const PAGE = "https://example.com/docs/page";
export const parser = markdownIt({ html: true });

export function treeOf(html: string): Element {
  return buildTree(utf8Source(Buffer.from(html), null).source, false);
}

/** All that is seen of some HTML, with no judge of what is content. */
export function content(html: string): MainContent {
  const root = treeOf(html);
  normalize(root);
  prune(root, ({ isHidden, name }) => isHidden || /^(?:script|noscript|input)$/.test(name));
  return { root, heading: null, base: PAGE, markdown: null };
}

export function file(markdown: string): MainContent {
  return { root: new Element("body"), heading: null, base: PAGE, markdown };
}

/** With short links, which are easier to read in a table of cases. */
export function markdown(html: string): string {
  return markdownOf(content(html)).replaceAll("https://example.com/docs/", "");
}

export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}
