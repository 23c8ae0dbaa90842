import { createRequire } from "node:module";
import type * as NodeHtmlParser from "node-html-parser";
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
  parser ??= createRequire(import.meta.url)("node-html-parser") as typeof NodeHtmlParser;
  return parser.parse(balanceMarkup(html, xhtml), OPTIONS);
}
