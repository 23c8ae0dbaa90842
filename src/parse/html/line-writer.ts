import { decodeHTML } from "entities/decode";
import { byteSet, type Source } from "./syntax/source.js";

const [TAB, LINE_FEED, CARRIAGE_RETURN, SPACE, AMPERSAND, SEMICOLON] = [0x09, 0x0a, 0x0d, 0x20, 0x26, 0x3b];
/** The UTF-8 of a no-break space, which reads as any other space. */
const [NBSP_LEAD, NBSP_TRAIL] = [0xc2, 0xa0];
const IN_REFERENCE = byteSet("#0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

/** What each byte is written as. Those that need a closer look are 0. */
const COLLAPSED = byteMap({ "\t": SPACE, "\n": SPACE, "\f": SPACE, "\r": SPACE, "&": 0, "\xc2": 0 });
const KEPT = byteMap({ "\n": 0, "\f": SPACE, "\r": 0, "&": 0, "\xc2": 0 });

function byteMap(changes: Record<string, number>): Uint8Array {
  const map = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  for (const [char, byte] of Object.entries(changes)) map[char.charCodeAt(0)] = byte;
  return map;
}

/** Pages are read one at a time, so all but the largest can write into the same memory. */
const sharedOutput = Buffer.allocUnsafeSlow(1024 * 1024);

/** V8 copies a substring of up to this length, so a key this short keeps no page in memory. */
const MAX_CACHED_LENGTH = 12;
const MAX_CACHED_REFERENCES = 2000;
const decodedReferences = new Map<string, Buffer>();

function decodeReference(reference: string): Buffer {
  let decoded = decodedReferences.get(reference);
  if (decoded === undefined) {
    const text = decodeHTML(reference);
    // Not from Node's pool, where a few cached bytes would keep a whole slab alive.
    decoded = Buffer.alloc(Buffer.byteLength(text), text);
    if (decodedReferences.size >= MAX_CACHED_REFERENCES) decodedReferences.clear();
    if (reference.length <= MAX_CACHED_LENGTH) decodedReferences.set(reference, decoded);
  }
  return decoded;
}

/** Gathers a page's text as lines. It works on bytes and decodes once at the end, which beats joining many strings. */
export class LineWriter<Owner> {
  /** For each finished line, the value that `owner` had when the line ended. */
  readonly owners: Owner[] = [];
  /** Bytes written so far. */
  length = 0;
  private lineStart = 0;
  private readonly output: Buffer;

  constructor(
    private readonly source: Source,
    public owner: Owner,
  ) {
    // Decoding grows text by a fifth at most: `&nGt;` is six bytes.
    const capacity = Math.ceil(source.bytes.length * 1.2) + 8;
    this.output = capacity <= sharedOutput.length ? sharedOutput : Buffer.allocUnsafeSlow(capacity);
  }

  /** Adds part of the source. White space collapses unless it is `preformatted`; `literal` text has no references. */
  write(start: number, end: number, preformatted: boolean, literal: boolean): void {
    this.append(this.source.bytes, start, end, preformatted, literal);
  }

  endWord(): void {
    if (this.lastByte() !== SPACE) this.output[this.length++] = SPACE;
  }

  endLine(): void {
    const { output, lineStart } = this;
    let { length } = this;
    while (length > lineStart && (output[length - 1] === SPACE || output[length - 1] === TAB)) length--;
    if (length > lineStart) {
      output[length++] = LINE_FEED;
      this.owners.push(this.owner);
    }
    this.length = this.lineStart = length;
  }

  /** The lines, none of them blank. Call it before another writer is made. */
  finish(): string[] {
    this.endLine();
    return this.length === 0 ? [] : this.output.toString("utf8", 0, this.length - 1).split("\n");
  }

  private append(bytes: Buffer, start: number, end: number, preformatted: boolean, literal: boolean): void {
    let i = start;
    while (i < end) {
      i = this.copy(bytes, i, end, preformatted);
      if (i === end) return;
      const byte = bytes[i++] ?? 0;
      if (byte === AMPERSAND && !literal) i = this.appendReference(i - 1, end, preformatted);
      else if (byte === LINE_FEED || byte === CARRIAGE_RETURN) this.endLine();
      else if (byte === NBSP_LEAD && i < end && bytes[i] === NBSP_TRAIL) {
        if (preformatted) this.output[this.length++] = SPACE;
        else this.endWord();
        i++;
      } else if (byte !== 0) this.output[this.length++] = byte;
    }
  }

  /** Copies up to the first byte that needs a closer look, and gives its offset. */
  private copy(bytes: Buffer, start: number, end: number, preformatted: boolean): number {
    const { output } = this;
    const map = preformatted ? KEPT : COLLAPSED;
    let { length } = this;
    let previous = this.lastByte();
    let i = start;
    for (; i < end; i++) {
      const byte = map[bytes[i] ?? 0] ?? 0;
      if (byte === 0) break;
      // The OR is a space only if both are. One test that rarely fails is far cheaper than a branch at every word.
      if ((byte | previous) !== SPACE || preformatted) output[length++] = byte;
      previous = byte;
    }
    this.length = length;
    return i;
  }

  private appendReference(start: number, limit: number, preformatted: boolean): number {
    const { bytes, chars } = this.source;
    let end = start + 1;
    while (end < limit && IN_REFERENCE[bytes[end] ?? 0] === 1) end++;
    if (end < limit && bytes[end] === SEMICOLON) end++;
    const decoded = decodeReference(chars.slice(start, end));
    this.append(decoded, 0, decoded.length, preformatted, true);
    return end;
  }

  /** The start of a line counts as a space. */
  private lastByte(): number {
    return this.length > this.lineStart ? (this.output[this.length - 1] ?? SPACE) : SPACE;
  }
}
