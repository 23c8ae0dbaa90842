/** The WHATWG encodings. Node's own TextDecoder gets several wrong, and the library's tables load only when needed. */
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
/** The URL standard's special-query percent-encode set, less the controls and non-ASCII that are always escaped. */
const ESCAPED_IN_QUERY = " \"#'<>";

let library: (typeof Encoding & typeof Whatwg) | undefined;

function load(): typeof Encoding & typeof Whatwg {
  const require = createRequire(import.meta.url);
  return {
    ...(require("@exodus/bytes/encoding.js") as typeof Encoding),
    ...(require("@exodus/bytes/whatwg.js") as typeof Whatwg),
  };
}

/** The lower-case name of the encoding that a label stands for, or null if it stands for none. */
export function encodingNamed(label: string): string | null {
  return USUAL_LABELS.get(label.toLowerCase()) ?? (library ??= load()).normalizeEncoding(label);
}

/** Decodes without ever failing: bad bytes become U+FFFD. A byte order mark overrides `encoding` and is dropped. */
export function decodeAs(encoding: string, bytes: Uint8Array): string {
  return (library ??= load()).legacyHookDecode(bytes, encoding);
}

/** Whether a browser writes the query of a link on such a page in the page's encoding and not in UTF-8. */
export function encodesQueries(encoding: string): boolean {
  return !encoding.startsWith("utf-") && encoding !== "replacement";
}

export function encodeQuery(encoding: string, query: string): string {
  return (library ??= load()).percentEncodeAfterEncoding(encoding, query, ESCAPED_IN_QUERY);
}
