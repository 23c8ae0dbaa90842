import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { ATTRIBUTE } from "../html/syntax/attributes.js";
import type { OpenElement } from "../html/syntax/open-elements.js";
import type { Source } from "../html/syntax/source.js";
import { PREFORMATTED, SKELETON } from "../html/syntax/tags.js";
import { Tokenizer } from "../html/syntax/tokenizer.js";
import { type TreeVisitor, TreeWalker } from "../html/syntax/tree-walker.js";
import { type AttributeSource, Element } from "./tree.js";

/** An attribute of the root, which spares every other page the search for them. */
export const HAS_STREAMED_PARTS = "streamed";

const LEFT_OUT = new Set("style svg link noembed noframes datalist rp map".split(" "));
const DATA_SCRIPT = /^\s*(?:application\/ld\+json|math\/tex)/i;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const NEXT_ATTRIBUTE =
  /[\t\n\f\r /]*([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r >]*)))?/y;
const STREAMED_ID = /id="[\w-]{0,40}S:[\da-f]{1,8}"/g;
const BOUNDARY = /<!--\/?\$[?!~]?-->/g;
const AMPERSAND = 0x26;

/**
 * A page as a tree, less its styles, drawings and programs. The root stands for the body, and is the parent of every `title`,
 * `meta`, `base` and script of data. It takes time linear in the size of the page, and keeps `source` in memory.
 */
export function buildTree(source: Source, xhtml: boolean): Element {
  const tokens = new Tokenizer(source);
  const builder = new TreeBuilder(source, tokens);
  new TreeWalker<Element | null>(tokens, builder, xhtml, builder.root).walk();
  return builder.root;
}

/** The state of an open element is where its content goes, or null if that is left out. */
class TreeBuilder implements TreeVisitor<Element | null> {
  readonly root = new Element("body");
  private readonly tags: StartTags;
  private streamed: Set<string> | undefined;
  private fallbackEnd = 0;

  constructor(
    private readonly source: Source,
    private readonly tokens: Tokenizer,
  ) {
    this.tags = new StartTags(source.chars);
  }

  open(open: OpenElement<Element | null>): void {
    const { state: parent, tag } = open;
    const { attributes, start } = this.tokens;
    if (parent === null || start < this.fallbackEnd) {
      open.state = null;
      return;
    }
    const { name, flags } = tag;
    if (flags & SKELETON) {
      if (name === "body") this.root.className ||= attributes.get(ATTRIBUTE.class) ?? "";
      return;
    }
    if (LEFT_OUT.has(name) || (name === "script" && !DATA_SCRIPT.test(attributes.raw(ATTRIBUTE.type) ?? ""))) {
      open.state = null;
      return;
    }
    const isPre = (flags & PREFORMATTED) !== 0 && name !== "textarea";
    const element = new Element(isPre ? "pre" : name, this.tags, start + 1 + name.length, flags);
    if (attributes.hasAny(-1)) {
      element.id = attributes.get(ATTRIBUTE.id) ?? (name === "a" ? attributes.get(ATTRIBUTE.name) : "") ?? "";
      element.className = attributes.get(ATTRIBUTE.class) ?? "";
      element.role = attributes.raw(ATTRIBUTE.role)?.trim().toLowerCase() ?? "";
      element.href = attributes.get(ATTRIBUTE.href) ?? null;
      element.isHidden = attributes.has(ATTRIBUTE.hidden)
        ? attributes.raw(ATTRIBUTE.hidden)?.toLowerCase() !== "until-found"
        : attributes.has(ATTRIBUTE.style) && HIDING_STYLE.test(attributes.raw(ATTRIBUTE.style) ?? "");
    }
    if (element.id.includes("S:")) this.root.setAttribute(HAS_STREAMED_PARTS, "");
    if (name === "template" && element.id.includes("B:")) this.skipFallback(element.id);
    (isAboutPage(element) ? this.root : parent).append(element);
    open.state = element;
  }

  close(): void {}

  text({ state: parent }: OpenElement<Element | null>, literal: boolean): void {
    const { bytes, chars } = this.source;
    const { start, end } = this.tokens;
    if (parent === null || start < this.fallbackEnd) return;
    let bits = 0;
    let hasReference = false;
    for (let at = start; at < end; at++) {
      const byte = bytes[at] ?? 0;
      bits |= byte || 0x80;
      if (byte === AMPERSAND) hasReference = true;
    }
    const text = bits < 0x80 ? chars.slice(start, end) : bytes.toString("utf8", start, end).replaceAll("\0", "");
    parent.append(hasReference && !literal ? decodeHTML(text) : text);
  }

  lineBreak({ state: parent }: OpenElement<Element | null>): void {
    parent?.append(new Element("br"));
  }

  /** What React shows until a streamed part has come lies between that part's place and a comment. */
  private skipFallback(id: string): void {
    const { chars } = this.source;
    this.streamed ??= new Set(chars.match(STREAMED_ID));
    if (!this.streamed.delete(`id="${id.replace("B:", "S:")}"`)) return;
    BOUNDARY.lastIndex = this.tokens.end;
    for (let depth = 1, edge = BOUNDARY.exec(chars); edge; edge = BOUNDARY.exec(chars)) {
      depth += edge[0].includes("/") ? -1 : 1;
      if (depth === 0) return void (this.fallbackEnd = edge.index);
    }
    // The page is not React's after all, and is not searched again.
    this.streamed.clear();
  }
}

/** These go straight under the root, where they are found with no walk of the tree. A formula stays in its place. */
function isAboutPage(element: Element): boolean {
  const { name } = element;
  if (name === "script") return !/^\s*math/i.test(element.attribute("type") ?? "");
  return name === "meta" || name === "title" || name === "base";
}

class StartTags implements AttributeSource {
  constructor(private readonly chars: string) {}

  attribute(at: number, wanted: string): string | undefined {
    NEXT_ATTRIBUTE.lastIndex = at;
    for (let match = NEXT_ATTRIBUTE.exec(this.chars); match; match = NEXT_ATTRIBUTE.exec(this.chars)) {
      const [, name = "", double, single, bare] = match;
      if (name.length !== wanted.length || name.toLowerCase() !== wanted) continue;
      return decodeHTMLAttribute(Buffer.from(double ?? single ?? bare ?? "", "latin1").toString());
    }
    return undefined;
  }
}
