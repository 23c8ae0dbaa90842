import { decodeHTMLAttribute } from "entities/decode";
import { nameTrie, TRIE_ROOT } from "./name-trie.js";
import { byteSet, type Source } from "./source.js";

/** The attributes that anything asks for. All others are skipped. */
export const ATTRIBUTE = {
  charset: 0,
  class: 1,
  color: 2,
  content: 3,
  encoding: 4,
  face: 5,
  hidden: 6,
  href: 7,
  "http-equiv": 8,
  id: 9,
  lang: 10,
  name: 11,
  open: 12,
  property: 14,
  rel: 15,
  role: 16,
  size: 17,
  src: 18,
  srcdoc: 19,
  type: 21,
  "xlink:href": 22,
  "xml:lang": 23,
  alt: 24,
  onclick: 25,
  "data-src": 26,
  // Names that mean the same share a place.
  title: 27,
  "aria-label": 27,
  "data-method": 28,
  "data-turbo-method": 28,
  "data-confirm": 29,
  "data-turbo-confirm": 29,
  "hx-confirm": 29,
  style: 30,
} as const;
type Attribute = (typeof ATTRIBUTE)[keyof typeof ATTRIBUTE];

const { steps: STEPS, values: NAMED } = nameTrie<Attribute>(new Map(Object.entries(ATTRIBUTE)));
const NO_BOUNDS = Object.keys(ATTRIBUTE).flatMap(() => [0, 0]);
const SPACE = byteSet("\t\n\f\r ");
const ENDS_NAME = byteSet("\t\n\f\r />=");
const ENDS_UNQUOTED = byteSet("\t\n\f\r >");
const NEEDS_DECODING = /[^ -%'-~]/;
const [QUOTE, APOSTROPHE, SLASH, EQUALS, GREATER_THAN] = [0x22, 0x27, 0x2f, 0x3d, 0x3e];

/** The attributes of the latest tag. Only their places are noted, until a value is asked for. */
export class Attributes {
  selfClosing = false;
  private present = 0;
  private readonly bounds: number[] = NO_BOUNDS.slice();
  private readonly bytes: Buffer;
  private readonly chars: string;

  constructor(source: Source) {
    this.bytes = source.bytes;
    this.chars = source.chars;
  }

  has(attribute: Attribute): boolean {
    return (this.present & (1 << attribute)) !== 0;
  }

  /** `attributes` has the bit `1 << attribute` for each. */
  hasAny(attributes: number): boolean {
    return (this.present & attributes) !== 0;
  }

  /** The decoded value. It may be a slice of the page: `detach` what is kept. */
  get(attribute: Attribute): string | undefined {
    const raw = this.raw(attribute);
    if (raw === undefined || !NEEDS_DECODING.test(raw)) return raw;
    const text = this.bytes.toString("utf8", this.bounds[attribute * 2], this.bounds[attribute * 2 + 1]);
    return decodeHTMLAttribute(text.replaceAll("\0", "\uFFFD"));
  }

  /** The value as written, a character per byte: enough to compare with an ASCII keyword. */
  raw(attribute: Attribute): string | undefined {
    if (!this.has(attribute)) return undefined;
    return this.chars.slice(this.bounds[attribute * 2], this.bounds[attribute * 2 + 1]);
  }

  /** Reads from the end of a tag's name. Gives the offset after its `>`, or -1 if the page ends first. */
  read(from: number): number {
    this.present = 0;
    this.selfClosing = false;
    return from < this.bytes.length && this.bytes[from] === GREATER_THAN ? from + 1 : this.readList(from);
  }

  private readList(from: number): number {
    const { bytes } = this;
    const { length } = bytes;
    let i = from;
    while (i < length) {
      let byte = bytes[i++] ?? 0;
      if (byte === GREATER_THAN) return i;
      if (SPACE[byte] === 1) continue;
      if (byte === SLASH) {
        this.selfClosing = bytes[i] === GREATER_THAN;
        continue;
      }

      let state = STEPS[TRIE_ROOT * 256 + byte] ?? 0;
      for (; i < length; i++) {
        byte = bytes[i] ?? 0;
        if (ENDS_NAME[byte] === 1) break;
        state = STEPS[state * 256 + byte] ?? 0;
      }
      if (byte !== EQUALS) i = this.skipSpace(i);

      let start = i;
      let end = i;
      if (i < length && bytes[i] === EQUALS) {
        start = this.skipSpace(i + 1);
        byte = bytes[start] ?? 0;
        if (byte === QUOTE || byte === APOSTROPHE) {
          end = this.chars.indexOf(byte === QUOTE ? '"' : "'", ++start);
          if (end < 0) return -1;
          i = end + 1;
        } else {
          for (end = start; end < length && ENDS_UNQUOTED[bytes[end] ?? 0] === 0; ) end++;
          i = end;
        }
      }

      // Of two attributes with one name, the first counts.
      const attribute = NAMED[state];
      if (attribute !== undefined && !this.has(attribute)) {
        this.present |= 1 << attribute;
        this.bounds[attribute * 2] = start;
        this.bounds[attribute * 2 + 1] = end;
      }
    }
    return -1;
  }

  private skipSpace(from: number): number {
    const { bytes } = this;
    let i = from;
    while (i < bytes.length && SPACE[bytes[i] ?? 0] === 1) i++;
    return i;
  }
}
