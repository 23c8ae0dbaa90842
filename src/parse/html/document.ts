import { createRequire } from "node:module";
import type * as NodeHtmlParser from "node-html-parser";
import { LIMITS } from "../../model/limits.js";
import { escaped, xmlTokens } from "../files/xml.js";
import { balanceMarkup, TEXT_ELEMENTS } from "./syntax/balanced-markup.js";

/** With its defaults the parser loses what is in `<pre>` and `<noscript>`, and is quadratic on unclosed tags. */
const OPTIONS = {
  parseNoneClosedTags: true,
  closeAllByClosing: true,
  preserveTagNesting: true,
  blockTextElements: Object.fromEntries(TEXT_ELEMENTS.map((name) => [name, true])),
};

let parser: typeof NodeHtmlParser | undefined;

/**
 * A tree for selectors. The markup is balanced first, so the tree is never deep enough to overflow the stack of code
 * that walks it; a node's `range` therefore does not refer to `html`. With `xhtml`, any tag may close itself.
 */
export function parseDocument(html: string, { xhtml = false } = {}): NodeHtmlParser.HTMLElement {
  return library().parse(balanceMarkup(html, xhtml), OPTIONS);
}

/** The same for XML, where `link` has content and `title` may hold elements. */
export function parseXmlDocument(xml: string): NodeHtmlParser.HTMLElement {
  const { HTMLElement, TextNode, parse } = library();
  const root = parse("");
  const open = [root];
  for (const token of xmlTokens(xml)) {
    // What nests too deep stands side by side.
    const parent = open[Math.min(open.length, LIMITS.htmlDepth) - 1] ?? root;
    if (token.kind === "text") parent.childNodes.push(new TextNode(escaped(token.text), parent));
    else if (token.kind === "close") open.length = Math.max(1, open.length - 1);
    else {
      const attributes = token.text.slice(token.name.length + 1, token.kind === "empty" ? -2 : -1).trim();
      const element = new HTMLElement(token.name, {}, attributes, parent);
      parent.childNodes.push(element);
      if (token.kind === "open") open.push(element);
    }
  }
  return root;
}

function library(): typeof NodeHtmlParser {
  return (parser ??= createRequire(import.meta.url)("node-html-parser") as typeof NodeHtmlParser);
}
