// The tags of a page with all their attributes and their places, for what has to find or rewrite every address.
import { decodeHTMLAttribute } from "entities/decode";
import type { Namespace, OpenElement } from "../html/syntax/open-elements.js";
import type { Source } from "../html/syntax/source.js";
import { Tokenizer } from "../html/syntax/tokenizer.js";
import { TreeWalker } from "../html/syntax/tree-walker.js";

/** All bounds here are offsets into the bytes of the `Source`. */
export interface Span {
  start: number;
  end: number;
}

/** Its bounds take in its name and its quotes. */
interface WrittenAttribute extends Span {
  /** In lower case. */
  name: string;
  /** Decoded. It may be a slice of the page: `detach` what is kept. */
  value: string;
}

/** A start tag, with its brackets. */
export interface WrittenTag extends Span {
  name: string;
  namespace: Namespace;
  /** Of two with one name, the first. */
  attributes: Map<string, WrittenAttribute>;
  /** The content of a `style` element. */
  css: (Span & { text: string }) | null;
  /** Null if the element is empty, or its end is only implied. */
  endTag: Span | null;
  /** It stands in a `template`, whose content a browser does not load. */
  isInert: boolean;
}

const TAG_NAME = /<[^\t\n\f\r />]*/y;
const ATTRIBUTE =
  /[\t\n\f\r /]*(([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r >]*)))?)/y;
const NEEDS_DECODING = /[^ -%'-~]/;

/** Gives the start tags that `wants` picks, in order. That is asked with the tokenizer at the tag, before its attributes are read. */
export function writtenTags(source: Source, xhtml: boolean, wants: (tokens: Tokenizer) => boolean): WrittenTag[] {
  const tokens = new Tokenizer(source);
  const tags: WrittenTag[] = [];
  const opened: { element: OpenElement<boolean>; written: WrittenTag }[] = [];
  const ignore = (): void => {};
  /** An element's state says whether it is inert. */
  const open = (element: OpenElement<boolean>): void => {
    const { tag, namespace, state: isInert } = element;
    const { start, end } = tokens;
    if (tag.name === "template") element.state ||= !/\sshadowrootmode\s*=/i.test(source.chars.slice(start, end));
    if (!wants(tokens)) return;
    const attributes = attributesAt(source, start);
    const written = { name: tag.name, namespace, start, end, attributes, css: null, endTag: null, isInert };
    tags.push(written);
    opened.push({ element, written });
  };
  const close = (element: OpenElement<boolean>): void => {
    const written = opened.at(-1)?.element === element ? opened.pop()?.written : undefined;
    const { tag, start, end } = tokens;
    if (written && tag === element.tag && source.chars.startsWith("</", start)) written.endTag = { start, end };
  };
  const text = (parent: OpenElement<boolean>): void => {
    const last = parent.tag.name === "style" ? tags.at(-1) : undefined;
    if (last?.name !== "style") return;
    // In SVG the content may come in several pieces.
    const [start, end] = [last.end, tokens.end];
    last.css = { start, end, text: "" };
  };
  new TreeWalker(tokens, { open, text, close, lineBreak: ignore }, xhtml, false).walk();
  for (const { css } of tags) if (css) css.text = source.bytes.toString("utf8", css.start, css.end);
  return tags;
}

function attributesAt({ chars, bytes }: Source, tagStart: number): WrittenTag["attributes"] {
  const attributes: WrittenTag["attributes"] = new Map();
  TAG_NAME.lastIndex = tagStart;
  TAG_NAME.test(chars);
  ATTRIBUTE.lastIndex = TAG_NAME.lastIndex;
  for (let match; (match = ATTRIBUTE.exec(chars)); ) {
    const [, whole = "", written = "", double, single, bare] = match;
    const [name, raw, end] = [written.toLowerCase(), double ?? single ?? bare ?? "", ATTRIBUTE.lastIndex];
    if (attributes.has(name)) continue;
    const valueEnd = bare === undefined ? end - 1 : end;
    const value = NEEDS_DECODING.test(raw)
      ? decodeHTMLAttribute(bytes.toString("utf8", valueEnd - raw.length, valueEnd).replaceAll("\0", "\uFFFD"))
      : raw;
    attributes.set(name, { name, value, start: end - whole.length, end });
  }
  return attributes;
}
