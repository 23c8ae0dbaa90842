import { isUtf8 } from "node:buffer";
import { bomEncoding, decodeAs } from "./encodings.js";

/** The encoding that a byte order mark names, or that zero bytes between ASCII letters give away; else null. */
export function evidentEncoding(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" | null {
  const [a, b, c, d] = bytes;
  const byZeros = a && b === 0 && c && d === 0 ? "utf-16le" : a === 0 && b && c === 0 && d ? "utf-16be" : null;
  return bomEncoding(bytes) ?? byZeros;
}

/** The text of a file as editors and spreadsheets save it, without its byte order mark. */
export function decodeTextFile(bytes: Uint8Array): string {
  return decodeAs(evidentEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252"), bytes);
}

/** Why text cannot be from a plain text file, and what to do about it; null if it can. */
export function notPlainText(text: string): string | null {
  const head = text.slice(0, 1024);
  if (head.startsWith("PK\x03\x04")) return "this is an .xlsx, .docx or other zip file; save it as CSV or plain text";
  if (head.startsWith("{\\rtf")) return "this is an RTF document; save it as plain text";
  if (head.startsWith("%PDF-")) return "this is a PDF; save it as plain text";
  const isBinary = head.includes("\0") || head.startsWith("\x1f");
  return isBinary ? "this is a binary or compressed file; save it as plain text in UTF-8" : null;
}
