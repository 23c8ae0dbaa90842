import type { OpenElement } from "./open-elements.js";
import { type Source, sourceOf } from "./source.js";
import { tidyStartTag } from "./start-tag.js";
import { RAW, SKELETON, TABLE_PART, VOID } from "./tags.js";
import { Tokenizer } from "./tokenizer.js";
import { type TreeVisitor, TreeWalker } from "./tree-walker.js";

const ORDINARY_NAME = /^[a-z][\w.:-]*$/;
/** The tags that do not start the body. */
const BEFORE_BODY = new Set("html head base link meta noscript script style template title".split(" "));
/** Elements that a tree parser must be told hold text only. */
export const TEXT_ELEMENTS: readonly string[] = ["script", "style", "textarea", "title"];

/**
 * Rewrites a page so that a simple parser nests it as a browser would, and no deeper: every element gets its end tag,
 * stray end tags, comments and what is in templates go, and a `<` in text is escaped.
 * The elements that a browser adds are added, because selectors copied from one name them.
 */
export function balanceMarkup(html: string, xhtml: boolean): string {
  const source = sourceOf(html);
  const tokens = new Tokenizer(source);
  const writer = new MarkupWriter(source, tokens);
  new TreeWalker(tokens, writer, xhtml, false).walk();
  return Buffer.from(writer.finish(), "latin1").toString();
}

/** Its state says whether its content is left out. */
type Element = OpenElement<boolean>;

class MarkupWriter implements TreeVisitor<boolean> {
  /** A character per byte of UTF-8. */
  private readonly parts = ["<html>", "<head>"];
  /** Where in `parts` a start tag stands in for one that the page has not written yet. */
  private readonly standIns = new Map([
    ["html", 0],
    ["head", 1],
  ]);
  /** The added elements that are open in a table or a group of rows, outermost first. */
  private readonly added = new Map<Element, readonly string[]>();
  private inBody = false;

  constructor(
    private readonly source: Source,
    private readonly tokens: Tokenizer,
  ) {}

  open(element: Element): void {
    const { name, flags } = element.tag;
    if (element.state || !ORDINARY_NAME.test(name)) return;
    if (element.depth === 1 && !BEFORE_BODY.has(name)) this.enterBody();
    // A parser that knows `<plaintext>` would take the end tags after it for text.
    const tag = name === "plaintext" ? "<pre>" : tidyStartTag(this.token(), name);
    if (flags & SKELETON) {
      const index = this.standIns.get(name);
      if (index !== undefined) this.parts[index] = tag;
      this.standIns.delete(name);
      return;
    }
    if (flags & TABLE_PART && element.parent) this.setAdded(element.parent, missingBetween(element.parent, name));
    this.parts.push(tag);
    element.state = name === "template" && element.namespace === "html";
  }

  close(element: Element): void {
    const { name, flags } = element.tag;
    if (element.parent?.state || !ORDINARY_NAME.test(name)) return;
    if (this.added.has(element)) this.setAdded(element, []);
    // `<image>` is void in HTML, but simple parsers do not know it.
    if (!(flags & (VOID | SKELETON)) || name === "image") this.parts.push(`</${name === "plaintext" ? "pre" : name}>`);
  }

  text(parent: Element, literal: boolean): void {
    if (parent.state) return;
    const text = this.token();
    const { name, flags } = parent.tag;
    if (!this.inBody && parent.depth === 0) {
      if (text.trim() === "") return;
      this.enterBody();
    }
    if (flags & RAW && parent.namespace === "html" && TEXT_ELEMENTS.includes(name)) {
      // Between `<!--` and `-->` a script may hold its own end tag. To JavaScript the escaped one is the same.
      this.parts.push(name === "script" ? text.replace(/<(?=\/script)/gi, "<\\") : text);
    } else this.parts.push((literal ? text.replaceAll("&", "&amp;") : text).replaceAll("<", "&lt;"));
  }

  lineBreak(parent: Element): void {
    if (this.inBody && !parent.state) this.parts.push(this.tokens.tag.name === "p" ? "<p></p>" : "<br>");
  }

  finish(): string {
    this.enterBody();
    return `${this.parts.join("")}</body></html>`;
  }

  private enterBody(): void {
    if (!this.inBody) this.standIns.set("body", this.parts.push("</head>", "<body>") - 1);
    this.inBody = true;
  }

  private setAdded(parent: Element, wanted: readonly string[]): void {
    const open = this.added.get(parent) ?? [];
    for (const name of open.slice(wanted.length).reverse()) this.parts.push(`</${name}>`);
    for (const name of wanted.slice(open.length)) this.parts.push(`<${name}>`);
    if (wanted.length > 0) this.added.set(parent, wanted);
    else this.added.delete(parent);
  }

  private token(): string {
    return this.source.chars.slice(this.tokens.start, this.tokens.end);
  }
}

/** The elements that a browser puts between `parent` and a part of a table, outermost first. */
function missingBetween(parent: Element, name: string): string[] {
  const isCell = name === "td" || name === "th";
  if (parent.namespace !== "html" || !(isCell || name === "tr")) return [];
  const group = parent.tag.name === "table" ? ["tbody"] : [];
  return isCell && parent.tag.name !== "tr" ? [...group, "tr"] : group;
}
