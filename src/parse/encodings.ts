/** The WHATWG encodings. Node's own TextDecoder gets several wrong, and the library's tables load only when needed. */
import { isAscii } from "node:buffer";
import { createRequire } from "node:module";
import type * as Encoding from "@exodus/bytes/encoding.js";
import type * as Whatwg from "@exodus/bytes/whatwg.js";

const USUAL_LABELS = new Map([
  ["utf-8", "utf-8"],
  ["utf8", "utf-8"],
  ["iso-8859-1", "windows-1252"],
  ["us-ascii", "windows-1252"],
  ["windows-1252", "windows-1252"],
]);
/** The encodings in which ASCII bytes may not mean ASCII. */
const UNLIKE_ASCII = new Set(["utf-16le", "utf-16be", "iso-2022-jp", "replacement"]);
const XML_DECLARATION = /^<\?xml[^>]{0,200}?encoding\s{0,20}=\s{0,20}["']([^"'>]{1,40})["']/;
/** The URL standard's special-query percent-encode set, less the controls and non-ASCII that are always escaped. */
const ESCAPED_IN_QUERY = " \"#'<>";

const load = createRequire(import.meta.url);
let loaded: (typeof Encoding & typeof Whatwg) | undefined;

function library(): typeof Encoding & typeof Whatwg {
  return (loaded ??= {
    ...(load("@exodus/bytes/encoding.js") as typeof Encoding),
    ...(load("@exodus/bytes/whatwg.js") as typeof Whatwg),
  });
}

/** The lower-case name of the encoding that a label stands for, or null if it stands for none. */
export function encodingNamed(label: string): string | null {
  return USUAL_LABELS.get(label.toLowerCase()) ?? library().normalizeEncoding(label);
}

/** The encoding that a byte order mark names. The library's own function would load its tables for every page. */
export function bomEncoding([a, b, c]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" | null {
  if (a === 0xff && b === 0xfe) return "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  return a === 0xef && b === 0xbb && c === 0xbf ? "utf-8" : null;
}

/** The encoding that a document names within itself. If that could be read as ASCII, it is not in UTF-16. */
export function declaredEncoding(label: string | null | undefined): string | null {
  const encoding = label ? encodingNamed(label) : null;
  if (encoding?.startsWith("utf-16")) return "utf-8";
  return encoding === "x-user-defined" ? "windows-1252" : encoding;
}

/** The encoding in the XML declaration that `head` starts with. */
export function xmlEncoding(head: string): string | null {
  return declaredEncoding(XML_DECLARATION.exec(head)?.[1]);
}

/** Such bytes do not need the library, which takes 30 ms to load. */
export function readsAsUtf8(encoding: string, bytes: Uint8Array): boolean {
  return encoding === "utf-8" || (!UNLIKE_ASCII.has(encoding) && isAscii(bytes));
}

/** Decodes without ever failing: bad bytes become U+FFFD. A byte order mark is dropped. */
export function decodeAs(encoding: string, bytes: Uint8Array): string {
  return readsAsUtf8(encoding, bytes) ? new TextDecoder().decode(bytes) : library().legacyHookDecode(bytes, encoding);
}

/** For text that arrives in pieces. No decoder exists for "replacement", the name of encodings that browsers refuse. */
export function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  return encoding === "utf-8" || encoding === "replacement" ? new TextDecoder() : new (library().TextDecoder)(encoding);
}

/** Whether a browser writes the query of a link on such a page in the page's encoding and not in UTF-8. */
export function encodesQueries(encoding: string): boolean {
  return !encoding.startsWith("utf-") && encoding !== "replacement";
}

export function encodeQuery(encoding: string, query: string): string {
  return library().percentEncodeAfterEncoding(encoding, query, ESCAPED_IN_QUERY);
}
