import { isUtf8 } from "node:buffer";
import type { Headers } from "../../model/page.js";
import { bomEncoding, declaredEncoding, decodeAs, encodingNamed, readsAsUtf8, xmlEncoding } from "../encodings.js";
import { contentType, type ContentType } from "../http/media-type.js";
import { ATTRIBUTE, type Attributes } from "./syntax/attributes.js";
import { type Source, sourceOf } from "./syntax/source.js";
import { RAW } from "./syntax/tags.js";
import { Tokenizer } from "./syntax/tokenizer.js";

const UTF8_BOM_BYTES = 3;
const PRESCAN_BYTES = 1024;
const CHARSET_IN_CONTENT = /charset[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r ;]*))/i;

/** Decodes a page as a browser does, and names the encoding in lower case. Bad bytes become U+FFFD. */
export function decodeHtml(bytes: Uint8Array, headers: Headers): { text: string; encoding: string } {
  const { source, encoding } = utf8Source(bytes, contentType(headers));
  return { text: source.bytes.toString(), encoding };
}

/** The page in UTF-8 with no byte order mark, and the encoding that it came in. Most pages need no conversion. */
export function utf8Source(bytes: Uint8Array, type: ContentType | null): { source: Source; encoding: string } {
  const marked = bomEncoding(bytes);
  const raw = sourceOf(marked === "utf-8" ? bytes.subarray(UTF8_BOM_BYTES) : bytes);
  const encoding = marked ?? detectEncoding(raw, type);
  return { source: readsAsUtf8(encoding, bytes) ? raw : sourceOf(decodeAs(encoding, bytes)), encoding };
}

/** Not html-encoding-sniffer: it stops at 1,024 bytes, and so missed the `<meta>` of 109 of 1,358 real pages. */
function detectEncoding(raw: Source, type: ContentType | null): string {
  const { chars } = raw;
  const sent = type?.charset ? encodingNamed(type.charset) : null;
  if (sent !== null) return sent;
  if (chars.startsWith("<\0?\0x\0")) return "utf-16le";
  if (chars.startsWith("\0<\0?\0x")) return "utf-16be";
  const inXml = xmlEncoding(chars);
  if (inXml !== null && type?.essence === "application/xhtml+xml") return inXml;
  return metaEncoding(raw) ?? inXml ?? (isUtf8(raw.bytes) ? "utf-8" : "windows-1252");
}

/**
 * The first usable `<meta>` element, however late: a browser that meets one starts the page again. Failing that, the
 * guess of the standard's prescan, which also takes one written inside a script or a style.
 */
function metaEncoding(raw: Source): string | null {
  if (!/charset/i.test(raw.chars)) return null;
  return firstMeta(raw, true) ?? firstMeta(sourceOf(raw.bytes.subarray(0, PRESCAN_BYTES)), false);
}

function firstMeta(raw: Source, skipRawText: boolean): string | null {
  const tokens = new Tokenizer(raw);
  for (let token = tokens.next(false); token !== "end"; token = tokens.next(false)) {
    if (token !== "start-tag") continue;
    if (skipRawText && tokens.tag.flags & RAW && !tokens.attributes.selfClosing) tokens.readRawText();
    const encoding = tokens.tag.name === "meta" ? encodingOfMeta(tokens.attributes) : null;
    if (encoding !== null) return encoding;
  }
  return null;
}

function encodingOfMeta(attributes: Attributes): string | null {
  const direct = declaredEncoding(attributes.get(ATTRIBUTE.charset));
  if (direct !== null || attributes.get(ATTRIBUTE["http-equiv"])?.toLowerCase() !== "content-type") return direct;
  const match = CHARSET_IN_CONTENT.exec(attributes.get(ATTRIBUTE.content) ?? "");
  return declaredEncoding(match?.[1] ?? match?.[2] ?? match?.[3]);
}
