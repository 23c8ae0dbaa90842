import type { OpenElement } from "./open-elements.js";
import { type Source, sourceOf } from "./source.js";
import { RAW, SKELETON, VOID } from "./tags.js";
import { Tokenizer } from "./tokenizer.js";
import { type TreeVisitor, TreeWalker } from "./tree-walker.js";

const ORDINARY_NAME = /^[a-z][\w.:-]*$/;
const HEAD_CONTENT = new Set(["base", "link", "meta", "noscript", "script", "style", "template", "title"]);
/** Elements that a tree parser must be told hold text only. */
export const TEXT_ELEMENTS: readonly string[] = ["script", "style", "textarea", "title"];

/**
 * Rewrites a page so that a simple parser nests it as a browser would, and no deeper: every element gets its end tag,
 * stray end tags and comments go, and a `<` in text is escaped. Start tags stay as written.
 */
export function balanceMarkup(html: string, xhtml: boolean): string {
  const source = sourceOf(html);
  const tokens = new Tokenizer(source);
  const writer = new MarkupWriter(source, tokens);
  new TreeWalker(tokens, writer, xhtml, undefined).walk();
  return Buffer.from(writer.parts.join(""), "latin1").toString();
}

class MarkupWriter implements TreeVisitor<undefined> {
  /** A character per byte of UTF-8. */
  readonly parts: string[] = [];
  private readonly skeleton = new Set<string>();
  private inHead = false;

  constructor(
    private readonly source: Source,
    private readonly tokens: Tokenizer,
  ) {}

  open(element: OpenElement<undefined>): void {
    const { name, flags } = element.tag;
    if (!ORDINARY_NAME.test(name) || this.skeleton.has(name)) return;
    if (element.depth === 1 && !HEAD_CONTENT.has(name)) this.leaveHead();
    if (flags & SKELETON) {
      this.skeleton.add(name);
      this.inHead = name === "head";
    }
    const tag = this.token();
    this.parts.push(this.tokens.attributes.selfClosing && !(flags & VOID) ? tag.replace(/(?<!\/)\/+>$/, ">") : tag);
  }

  close(element: OpenElement<undefined>): void {
    const { name, flags } = element.tag;
    // `<image>` is void in HTML, but simple parsers do not know it.
    if (ORDINARY_NAME.test(name) && (!(flags & (VOID | SKELETON)) || name === "image")) this.parts.push(`</${name}>`);
  }

  text(parent: OpenElement<undefined>, literal: boolean): void {
    const text = this.token();
    const { name, flags } = parent.tag;
    if (this.inHead && parent.depth === 0 && text.trim() !== "") this.leaveHead();
    if (flags & RAW && parent.namespace === "html" && TEXT_ELEMENTS.includes(name)) this.parts.push(text);
    else this.parts.push((literal ? text.replaceAll("&", "&amp;") : text).replaceAll("<", "&lt;"));
  }

  lineBreak(): void {
    this.parts.push(this.tokens.tag.name === "p" ? "<p></p>" : "<br>");
  }

  private leaveHead(): void {
    if (this.inHead) this.parts.push("</head>");
    this.inHead = false;
  }

  private token(): string {
    return this.source.chars.slice(this.tokens.start, this.tokens.end);
  }
}
