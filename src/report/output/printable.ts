/* oxlint-disable no-control-regex -- finding control characters is this file's job */

/** C0 but for tab and line ends, DEL and C1. A carriage return on its own would write over its line. */
const CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)/g;
/** Embeddings, overrides and isolates, which reorder the text that follows them. */
const BIDI = /[\u202a-\u202e\u2066-\u2069]/g;
/** Most text has neither, which one pass shows. */
const MAYBE_EITHER = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;
const LEFT_BARE_BY_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Text that a terminal can only show, never obey. Tabs and line ends stay. */
export function printable(text: string): string {
  if (!MAYBE_EITHER.test(text)) return text;
  return text.replace(CONTROLS, "\ufffd").replace(BIDI, "");
}

export function printableLine(text: string): string {
  return printable(text.replace(/[\t\r\n\u2028\u2029]+/g, " "));
}

/** JSON that is as safe to show as `printable` text, and loses nothing. */
export function printableJson(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(
    LEFT_BARE_BY_JSON,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
