import { MIMEType } from "node:util";
import type { Headers } from "../../model/page.js";
import { bomEncoding, decodeAs, encodingNamed } from "../encodings.js";
import { headerValues, splitHeader } from "./headers.js";

export interface ContentType {
  /** Type and subtype, in lower case. */
  essence: string;
  /** The charset label as sent, which may name no encoding. */
  charset: string | null;
}

const PLACEHOLDERS = new Set(["unknown/unknown", "application/unknown"]);

/** Content-Type by the Fetch standard's "extract a MIME type": of several values, the last valid one counts. */
export function contentType(headers: Headers): ContentType | null {
  const text = headerValues(headers, "content-type").join(",");
  if (text !== latest.text) latest = { text, type: extractType(text) };
  return latest.type;
}

/** Each response is asked for its type several times, and most have the type of the one before. */
let latest: { text: string; type: Readonly<ContentType> | null } = { text: "", type: null };

function extractType(text: string): ContentType | null {
  let found: ContentType | null = null;
  for (const value of splitHeader(text, ",")) {
    const type = parseContentType(value);
    if (type === null || type.essence === "*/*") continue;
    if (found?.essence === type.essence) type.charset ??= found.charset;
    found = type;
  }
  return found;
}

function parseContentType(value: string): ContentType | null {
  try {
    // Like Chromium, this lets a space end the subtype, as in `text/html charset=utf-8`.
    const { essence, params } = new MIMEType(value.replace(/^([^ \t(;]*)[^;]*/, "$1"));
    return { essence, charset: params.get("charset") };
  } catch {
    return null;
  }
}

/** The media type that the server gave, or null if it gave no usable one and the body has to be sniffed. */
export function declaredType(headers: Headers): string | null {
  const essence = contentType(headers)?.essence;
  return essence === undefined || PLACEHOLDERS.has(essence) ? null : essence;
}

export function isHtml(type: string | null): boolean {
  return type === "text/html" || type === "application/xhtml+xml";
}

/** The length of the "resource header" in the MIME Sniffing standard. */
export const SNIFFED_BYTES = 1445;
/** The standard's tags, and others that only an HTML page starts with. */
const HTML_START =
  /^[\t\n\f\r ]*<(?:!--|(?:!doctype\s+html|html|head|body|title|meta|link|base|script|style|iframe|frameset|h[1-6]|div|font|table|a|b|br|p|ul|ol|pre|span|img|form|center|main|nav|header|section|article)[\t\n\f\r />])/i;
const XML_START = /^[\t\n\f\r ]*<\?xml/;
const XHTML_ROOT = /<(?:!doctype\s+html|html)[\t\n\r >]/i;
/** Where the standard has bytes, these have their latin1 characters. `?` stands for any byte. */
const SIGNATURES: readonly (readonly [start: string, type: string])[] = [
  ["%PDF-", "application/pdf"],
  ["%!PS-Adobe-", "application/postscript"],
  ["\0\0\x01\0", "image/x-icon"],
  ["\0\0\x02\0", "image/x-icon"],
  ["BM????\0\0", "image/bmp"],
  ["GIF87a", "image/gif"],
  ["GIF89a", "image/gif"],
  ["RIFF????WEBPVP", "image/webp"],
  ["\x89PNG\r\n\x1a\n", "image/png"],
  ["\xff\xd8\xff", "image/jpeg"],
  ["FORM????AIFF", "audio/aiff"],
  ["ID3", "audio/mpeg"],
  ["OggS\0", "application/ogg"],
  ["MThd\0\0\0\x06", "audio/midi"],
  ["RIFF????AVI ", "video/avi"],
  ["RIFF????WAVE", "audio/wave"],
  ["\0???ftypavif", "image/avif"],
  ["\0???ftyp", "video/mp4"],
  ["\x1a\x45\xdf\xa3", "video/webm"],
  ["\x1f\x8b\x08", "application/x-gzip"],
  ["PK\x03\x04", "application/zip"],
  ["Rar!\x1a\x07", "application/x-rar-compressed"],
];

/** The type of a body that came without one (WHATWG MIME Sniffing, section 7.1). Its first 1,445 bytes are enough. */
export function sniffType(bytes: Uint8Array): string {
  const head = Buffer.from(bytes.subarray(0, SNIFFED_BYTES));
  const marked = bomEncoding(head);
  const text = marked ? decodeAs(marked, head) : head.toString("latin1");
  if (HTML_START.test(text)) return "text/html";
  // XHTML with no type is read as HTML, which is what such pages are nearly always written for.
  if (XML_START.test(text)) return XHTML_ROOT.test(firstElementOrDoctype(text)) ? "text/html" : "text/xml";
  if (marked !== null) return "text/plain";
  const signature = SIGNATURES.find(([start]) => hasSignature(text, start));
  return signature?.[1] ?? (head.some(isBinaryByte) ? "application/octet-stream" : "text/plain");
}

function firstElementOrDoctype(xml: string): string {
  return /<(?:!doctype|[a-z])[^<]*/i.exec(xml)?.[0] ?? "";
}

function hasSignature(text: string, signature: string): boolean {
  return text.length >= signature.length && signature.split("").every((char, i) => char === "?" || char === text[i]);
}

function isBinaryByte(byte: number): boolean {
  return byte < 0x20 && byte !== 0x09 && byte !== 0x0a && byte !== 0x0c && byte !== 0x0d && byte !== 0x1b;
}

/** The encoding that a byte order mark names, or else the one that the server gave; null if neither does. */
export function sentEncoding(bytes: Uint8Array, headers: Headers): string | null {
  const label = contentType(headers)?.charset;
  return bomEncoding(bytes) ?? (label ? encodingNamed(label) : null);
}
