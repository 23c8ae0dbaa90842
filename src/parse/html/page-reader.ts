import { decodeHTML } from "entities/decode";
import { LineWriter } from "./line-writer.js";
import type { PageFacts } from "./page-facts.js";
import { mainLines, type Makeup, makeupOf, Region, regionKind, type Setting } from "./regions.js";
import { ATTRIBUTE, type Attributes } from "./syntax/attributes.js";
import type { OpenElement } from "./syntax/open-elements.js";
import type { Source } from "./syntax/source.js";
import {
  BLOCK,
  BOXED,
  FORM_PART,
  GENERIC,
  INFORMS,
  LANDMARK,
  PREFORMATTED,
  SECTIONING,
  SKELETON,
  UNSEEN,
  VOID,
} from "./syntax/tags.js";
import { Tokenizer } from "./syntax/tokenizer.js";
import { type TreeVisitor, TreeWalker } from "./syntax/tree-walker.js";

/** An element's state is a set of these bits, which its content inherits. */
const IN_TEMPLATE = 1 << 0;
const IN_UNSEEN = 1 << 1;
const IN_PRE = 1 << 2;
const IN_LINK = 1 << 3;
const IN_SECTION = 1 << 4;
const IN_HIDDEN_FORM = 1 << 5;

/** The id of a part that React sends hidden, and that its script then moves into place. */
export const STREAMED_PART = /^[\w-]{0,40}S:[\da-f]{1,8}$/;

const UNSEEN_FOREIGN = new Set(["annotation", "annotation-xml", "desc", "metadata", "script", "style", "title"]);

/** Reads a page in one pass: fills in `facts` and, with `text`, gives what a reader sees. */
export function readPage(
  source: Source,
  xhtml: boolean,
  facts: PageFacts,
  text: boolean,
  streamedParts = true,
): { blocks: string[]; mainBlocks: string[]; makeup: Makeup } {
  const tokens = new Tokenizer(source);
  const reader = new PageReader(source, tokens, facts, streamedParts);
  new TreeWalker(tokens, reader, xhtml, text ? 0 : IN_UNSEEN).walk();
  facts.markups?.close();
  const { lines, regions } = reader;
  const blocks = lines.finish();
  return { blocks, mainBlocks: mainLines(blocks, lines.owners, regions), makeup: makeupOf(lines.owners, regions) };
}

class PageReader implements TreeVisitor<number> {
  readonly lines: LineWriter<Region>;
  readonly regions: Region[];
  private readonly attributes: Attributes;
  /** The depth of the element behind each open region, innermost last. */
  private readonly regionDepths: number[] = [];
  private regionDepth = 0;
  private hasMain = false;

  constructor(
    private readonly source: Source,
    private readonly tokens: Tokenizer,
    private readonly facts: PageFacts,
    private readonly streamedParts: boolean,
  ) {
    this.attributes = tokens.attributes;
    this.lines = new LineWriter(source, new Region("page", undefined));
    this.regions = [this.lines.owner];
  }

  open(element: OpenElement<number>): void {
    if (element.state & IN_TEMPLATE) return;
    if (element.namespace !== "html") return this.openForeign(element);
    const { attributes } = this;
    const { tag } = element;
    const { flags } = tag;
    if (flags & INFORMS) {
      this.facts.addHtmlTag(tag, attributes);
      if (tag.name === "a") element.state |= IN_LINK;
    }
    const isHiddenAtFirst = isHidden(element, attributes);
    const isStreamed = isHiddenAtFirst && this.streamedParts && STREAMED_PART.test(attributes.raw(ATTRIBUTE.id) ?? "");
    if (flags & UNSEEN || (isHiddenAtFirst && !isStreamed)) {
      element.state |= tag.name === "template" ? IN_TEMPLATE | IN_UNSEEN : IN_UNSEEN;
    }
    if (flags & FORM_PART) this.openFormPart(element);
    if (element.state & IN_UNSEEN) return;

    if (flags & BLOCK) this.openBlock(element);
    else if (flags & BOXED && attributes.raw(ATTRIBUTE.type) !== "hidden") this.lines.endWord();
    if (flags & (GENERIC | LANDMARK) || attributes.has(ATTRIBUTE.role)) this.openRegion(element, isStreamed);
  }

  close(element: OpenElement<number>): void {
    if (element.tag.name === "a") this.facts.markups?.close();
    if (element.state & IN_UNSEEN) return;
    const { flags } = element.tag;
    if (element.depth === this.regionDepth) this.closeRegion(element);
    else if (flags & BLOCK) this.lines.endLine();
    else if ((flags & (BOXED | VOID)) === BOXED) this.lines.endWord();
  }

  text(parent: OpenElement<number>, literal: boolean): void {
    const { state } = parent;
    const { lines, tokens } = this;
    if (state & IN_LINK) this.facts.markups?.addText(this.source, tokens.start, tokens.end);
    if (state & IN_UNSEEN) {
      if (parent.tag.name === "title" && parent.namespace === "html" && !(state & IN_TEMPLATE)) this.readTitle();
      // What has a space in its middle twice over is taken for the indentation between tags.
      const middle = (tokens.start + tokens.end) >> 1;
      const isText = ((this.source.bytes[middle] ?? 0) | (this.source.bytes[middle - 1] ?? 0)) > 0x2f;
      if (isText && !(parent.tag.flags & UNSEEN)) this.facts.textBytes += tokens.end - tokens.start;
      return;
    }
    const before = lines.length;
    lines.write(tokens.start, tokens.end, (state & IN_PRE) !== 0, literal);
    const written = lines.length - before;
    if (parent.tag.name === "textarea") lines.owner.editableBytes += written;
    if (state & IN_LINK) lines.owner.linkBytes += written;
    // A lone byte is a space or a separator between links.
    else if (written > 1) lines.owner.proseBytes += written;
  }

  lineBreak(parent: OpenElement<number>): void {
    if (!(parent.state & IN_UNSEEN)) this.lines.endLine();
  }

  private openBlock(element: OpenElement<number>): void {
    const { flags, name } = element.tag;
    this.lines.endLine();
    if (flags & PREFORMATTED) element.state |= IN_PRE;
    if (flags & SECTIONING) element.state |= IN_SECTION;
    if (name === "h1") this.lines.owner.hasTopHeading = true;
  }

  private openFormPart(element: OpenElement<number>): void {
    const { name } = element.tag;
    const { attributes } = this;
    // Some sites keep a sign-in form on every page, for the browser to fill in.
    if (/display\s*:\s*none/i.test(attributes.raw(ATTRIBUTE.style) ?? "")) element.state |= IN_HIDDEN_FORM;
    if (element.state & IN_HIDDEN_FORM) return;
    const type = name === "input" ? (attributes.raw(ATTRIBUTE.type)?.toLowerCase() ?? "text") : name;
    const isPassword = type === "password";
    if (isPassword) this.facts.passwords++;
    if (element.state & IN_UNSEEN) return;
    if (isPassword) this.lines.owner.passwords++;
    else if (name === "form") this.lines.owner.forms++;
    else if (type === "textarea" || type === "text" || type === "email") this.lines.owner.textFields++;
  }

  private openForeign(element: OpenElement<number>): void {
    const { tag } = element;
    if (element.namespace === "svg" && tag.flags & INFORMS) this.facts.addSvgTag(tag, this.attributes);
    if (UNSEEN_FOREIGN.has(tag.name) || this.attributes.has(ATTRIBUTE.hidden)) element.state |= IN_UNSEEN;
    if (tag.flags & BOXED && !(element.state & IN_UNSEEN)) this.lines.endWord();
  }

  private openRegion(element: OpenElement<number>, isStreamed: boolean): void {
    if (element.tag.flags & (VOID | SKELETON)) return;
    const { lines } = this;
    let setting: Setting = lines.owner.inMain ? "main" : "page";
    if (element.state & IN_SECTION) setting = "section";
    // A streamed part stands at the end of the page, and most likely belongs in its main part.
    const kind = isStreamed && this.hasMain ? "main" : regionKind(element.tag, this.attributes, setting);
    if (kind === undefined) return;
    this.hasMain ||= kind === "main";
    // A line has one owner, so a region starts a line even if its element is inline.
    lines.endLine();
    lines.owner = new Region(kind, lines.owner);
    this.regions.push(lines.owner);
    this.regionDepths.push(this.regionDepth);
    this.regionDepth = element.depth;
  }

  private closeRegion(element: OpenElement<number>): void {
    const { lines } = this;
    lines.endLine();
    lines.owner.ended = element.ended;
    lines.owner = lines.owner.parent ?? lines.owner;
    this.regionDepth = this.regionDepths.pop() ?? 0;
  }

  private readTitle(): void {
    const text = this.source.bytes.toString("utf8", this.tokens.start, this.tokens.end);
    this.facts.title ??= decodeHTML(text.replaceAll("\0", "\uFFFD"));
  }
}

function isHidden({ tag }: OpenElement<number>, attributes: Attributes): boolean {
  if (attributes.has(ATTRIBUTE.hidden)) return attributes.raw(ATTRIBUTE.hidden)?.toLowerCase() !== "until-found";
  return (tag.flags & BLOCK) !== 0 && tag.name === "dialog" && !attributes.has(ATTRIBUTE.open);
}
