import { LIMITS } from "../../../model/limits.js";
import { ATTRIBUTE, type Attributes } from "./attributes.js";
import { endedByEndTag, endedByStartTag, openParagraph, tableParentDepth } from "./implied-ends.js";
import { type Namespace, type OpenElement, OpenElements } from "./open-elements.js";
import {
  CLOSES_OTHER,
  CLOSES_P,
  FORMATTING,
  LEAVES_FOREIGN,
  RAW,
  SKELETON,
  TABLE_PART,
  type Tag,
  VOID,
} from "./tags.js";
import type { Tokenizer } from "./tokenizer.js";

/** Hears of a page's elements and text, properly nested. The tokenizer is at the token concerned during each call. */
export interface TreeVisitor<State> {
  /** May replace `element.state`, which starts as the parent's. */
  open(element: OpenElement<State>): void;
  close(element: OpenElement<State>): void;
  /** `literal` text has no character references. */
  text(parent: OpenElement<State>, literal: boolean): void;
  /** A `</br>`, or a `</p>` with no paragraph open. Each makes an empty element. */
  lineBreak(parent: OpenElement<State>): void;
}

const SVG_HOLDS_HTML = new Set(["foreignobject", "desc", "title"]);
const MATH_HOLDS_HTML = new Set(["mi", "mo", "mn", "ms", "mtext"]);

/**
 * The part of WHATWG tree construction that decides where elements end, with no tree built. Nothing is moved or
 * reopened: content stays in source order. `html`, `head` and `body` are reported as empty elements.
 */
export class TreeWalker<State> {
  private readonly open: OpenElements<State>;

  constructor(
    private readonly tokens: Tokenizer,
    private readonly visitor: TreeVisitor<State>,
    private readonly xhtml: boolean,
    rootState: State,
  ) {
    this.open = new OpenElements(rootState);
  }

  walk(): void {
    const { tokens, open, visitor } = this;
    for (;;) {
      const token = tokens.next(this.xhtml || !open.current.holdsHtml);
      if (token === "text") visitor.text(open.current, false);
      else if (token === "start-tag") this.startTag(tokens.tag);
      else if (token === "end-tag") this.endTag(tokens.tag);
      else if (token === "cdata") visitor.text(open.current, true);
      else if (token === "end") break;
    }
    this.closeDeeperThan(0);
  }

  private startTag(tag: Tag): void {
    const { open, tokens } = this;
    if (!open.current.holdsHtml) {
      if (!leavesForeign(tag, tokens.attributes)) return this.startForeign(tag);
      this.leaveForeign();
    }
    const { flags } = tag;
    if (flags === 0 && (tag.name === "svg" || tag.name === "math")) return this.startForeign(tag);
    if (flags & (TABLE_PART | CLOSES_OTHER | CLOSES_P) && !this.makeRoomFor(tag)) return;

    const empty = (flags & (VOID | SKELETON)) !== 0 || (this.xhtml && tokens.attributes.selfClosing);
    this.insert(tag, "html", true, empty);
    if (flags & RAW && !empty) {
      tokens.readRawText();
      this.visitor.text(open.current, tag.name !== "title" && tag.name !== "textarea");
    }
  }

  /** Closes what the start tag implies the end of. False if the tag is out of place and is ignored. */
  private makeRoomFor(tag: Tag): boolean {
    const { open } = this;
    if (tag.flags & TABLE_PART) {
      const depth = tableParentDepth(open, tag);
      if (depth > 0) this.closeDeeperThan(depth);
      return depth > 0;
    }
    if (tag.name === "form" && open.find(tag) !== undefined) return false;
    const paragraph = tag.flags & CLOSES_P ? openParagraph(open) : undefined;
    if (paragraph !== undefined) this.end(paragraph);
    const earlier = tag.flags & CLOSES_OTHER ? endedByStartTag(open, tag) : undefined;
    if (earlier !== undefined) this.end(earlier);
    return true;
  }

  private startForeign(tag: Tag): void {
    const { current } = this.open;
    const { attributes } = this.tokens;
    const isRoot = current.holdsHtml || (tag.name === "svg" && current.tag.name === "annotation-xml");
    const rootNamespace = tag.name === "svg" ? "svg" : "math";
    const namespace = isRoot ? rootNamespace : current.namespace;
    this.insert(tag, namespace, foreignHoldsHtml(tag, namespace, attributes), attributes.selfClosing);
  }

  private insert(tag: Tag, namespace: Namespace, holdsHtml: boolean, empty: boolean): void {
    const element = this.open.push(tag, namespace, holdsHtml);
    this.visitor.open(element);
    // Past the limit each tag may still open once, so a script or a template there keeps its meaning.
    const tooDeep = element.depth > LIMITS.htmlDepth && (element.sameTag?.depth ?? 0) > LIMITS.htmlDepth;
    if (empty || tooDeep) this.closeCurrent();
  }

  private endTag(tag: Tag): void {
    const { open } = this;
    const { current } = open;
    if (current.tag === tag) return this.end(current);
    const breaksLine = tag.name === "p" || tag.name === "br";
    if (current.namespace !== "html") {
      const foreign = open.find(tag, true);
      if (foreign !== undefined && foreign.depth > current.htmlDepth) return this.end(foreign);
      if (breaksLine) this.leaveForeign();
    }
    const element = endedByEndTag(open, tag);
    if (element !== undefined) this.end(element);
    else if (breaksLine) this.visitor.lineBreak(open.current);
  }

  /** Blocks outlive a formatting element or a form around them, as in `<b><p></b>`: it closes when they have. */
  private end(element: OpenElement<State>): void {
    const { open } = this;
    open.end(element);
    if (element === open.current) this.closeCurrent();
    else if (element.namespace === "html" && (element.tag.flags & FORMATTING || element.tag.name === "form")) {
      this.closeDeeperThan(Math.max(element.depth, open.current.specialDepth));
    } else this.closeDeeperThan(element.depth);
    while (open.current.ended) this.closeCurrent();
  }

  private leaveForeign(): void {
    while (!this.open.current.holdsHtml) this.closeCurrent();
  }

  private closeDeeperThan(depth: number): void {
    while (this.open.current.depth > depth) this.closeCurrent();
  }

  private closeCurrent(): void {
    this.visitor.close(this.open.current);
    this.open.pop();
  }
}

function leavesForeign(tag: Tag, attributes: Attributes): boolean {
  if (tag.name !== "font") return (tag.flags & LEAVES_FOREIGN) !== 0;
  return attributes.has(ATTRIBUTE.color) || attributes.has(ATTRIBUTE.face) || attributes.has(ATTRIBUTE.size);
}

function foreignHoldsHtml(tag: Tag, namespace: Namespace, attributes: Attributes): boolean {
  if (namespace === "svg") return SVG_HOLDS_HTML.has(tag.name);
  if (tag.name !== "annotation-xml") return MATH_HOLDS_HTML.has(tag.name);
  return /^(?:text\/html|application\/xhtml\+xml)$/i.test(attributes.get(ATTRIBUTE.encoding) ?? "");
}
