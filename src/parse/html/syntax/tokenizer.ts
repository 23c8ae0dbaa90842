import { Attributes } from "./attributes.js";
import { nameTrie, TRIE_ROOT } from "./name-trie.js";
import { commentEnd, rawTextEnd } from "./raw-text.js";
import { byteSet, type Source } from "./source.js";
import { type Tag, TAGS } from "./tags.js";

/** `ignored` is a comment, a doctype or the like. */
type Token = "text" | "cdata" | "start-tag" | "end-tag" | "ignored" | "end";

const { steps: STEPS, values: NAMED } = nameTrie(TAGS);
const LETTER = byteSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
const ENDS_NAME = byteSet("\t\n\f\r />");
const [BANG, SLASH, LESS_THAN, QUESTION_MARK] = [0x21, 0x2f, 0x3c, 0x3f];
/** A page with more names of its own than this gets `NAMELESS` for the rest. */
const MAX_CUSTOM_TAGS = 1000;
const NAMELESS: Tag = { name: "", id: TAGS.size, flags: 0 };

/**
 * The WHATWG HTML tokenizer (section 13.2.5), reporting offsets in place of strings. It never goes back, so its time
 * is linear. The caller says when an element holds raw text and when CDATA is allowed, as tree construction does.
 */
export class Tokenizer {
  /** The bounds of the latest token; for CDATA, of its content. */
  start = 0;
  end = 0;
  /** The latest start or end tag. */
  tag = NAMELESS;
  readonly attributes: Attributes;
  private position = 0;
  private readonly bytes: Buffer;
  private readonly chars: string;
  private readonly customTags = new Map<string, Tag>();

  constructor(source: Source) {
    this.bytes = source.bytes;
    this.chars = source.chars;
    this.attributes = new Attributes(source);
  }

  next(allowCdata: boolean): Token {
    const { bytes, position } = this;
    if (position >= bytes.length) return "end";
    this.start = position;
    if (bytes[position] === LESS_THAN && position + 1 < bytes.length) {
      const second = bytes[position + 1] ?? 0;
      if (LETTER[second] === 1) return this.readTag(position + 1) ? "start-tag" : "end";
      if (second === SLASH && position + 2 < bytes.length) {
        if (LETTER[bytes[position + 2] ?? 0] === 0) return this.skipBogusComment();
        return this.readTag(position + 2) ? "end-tag" : "end";
      }
      if (second === BANG) return this.readDeclaration(allowCdata);
      if (second === QUESTION_MARK) return this.skipBogusComment();
    }
    this.end = this.position = this.find("<", position + 1);
    return "text";
  }

  /** Takes the content of the raw-text element that was just opened as the latest token. */
  readRawText(): void {
    this.start = this.position;
    this.end = this.position = rawTextEnd(this.chars, this.tag.name, this.position);
  }

  /** False if the page ends inside the tag, which is then dropped. */
  private readTag(nameStart: number): boolean {
    const { bytes } = this;
    let state = TRIE_ROOT;
    let i = nameStart;
    for (; i < bytes.length; i++) {
      const byte = bytes[i] ?? 0;
      if (ENDS_NAME[byte] === 1) break;
      state = STEPS[state * 256 + byte] ?? 0;
    }
    this.tag = NAMED[state] ?? this.customTag(nameStart, i);
    const end = this.attributes.read(i);
    this.end = this.position = end < 0 ? bytes.length : end;
    return end >= 0;
  }

  private customTag(start: number, end: number): Tag {
    const name = this.chars.slice(start, end).toLowerCase();
    let tag = this.customTags.get(name);
    if (tag === undefined && this.customTags.size < MAX_CUSTOM_TAGS) {
      tag = { name, id: NAMELESS.id + 1 + this.customTags.size, flags: 0 };
      this.customTags.set(name, tag);
    }
    return tag ?? NAMELESS;
  }

  private readDeclaration(allowCdata: boolean): Token {
    const { chars, position } = this;
    if (chars.startsWith("<!--", position)) {
      this.end = this.position = commentEnd(chars, position + "<!--".length);
      return "ignored";
    }
    if (!allowCdata || !chars.startsWith("<![CDATA[", position)) return this.skipBogusComment();
    this.start = position + "<![CDATA[".length;
    this.end = this.find("]]>", this.start);
    this.position = this.end + "]]>".length;
    return "cdata";
  }

  /** A doctype too ends at its first `>`, even inside quotes. */
  private skipBogusComment(): Token {
    this.end = this.position = this.find(">", this.position + 2) + 1;
    return "ignored";
  }

  private find(text: string, from: number): number {
    const found = this.chars.indexOf(text, from);
    return found < 0 ? this.chars.length : found;
  }
}
