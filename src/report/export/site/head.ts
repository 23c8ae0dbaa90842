// What every document of the copy starts with.
import type { Source } from "../../../parse/html/syntax/source.js";
import { Tokenizer } from "../../../parse/html/syntax/tokenizer.js";
import type { PageMarks } from "../folder/folder.js";

export const MARKS: PageMarks = {
  format: "site",
  ending: ".html",
  head: /^\uFEFF?<!-- generator: crawlite, url: "([^\n]*)" -->\r?\n/,
};

/** `'self'` is for a copy that is put on a server. */
const LOCAL =
  "default-src 'self' file: data: blob: 'unsafe-inline'; connect-src 'none'; worker-src 'none'; base-uri 'none'";

/** It holds where the rewriting has missed an address, or a script makes one. */
export function policyOf(keepsScripts: boolean): string {
  return keepsScripts
    ? `${LOCAL}; script-src 'self' file: 'unsafe-inline' 'unsafe-eval'; form-action 'self' file:`
    : `${LOCAL}; script-src 'none'`;
}

/** The byte order mark overrules any encoding that the page names. A normalised URL has no `>` to end the comment. */
export function firstLine(url: string): string {
  return `\uFEFF<!-- generator: crawlite, url: ${JSON.stringify(url)} -->\n`;
}

export function headTags(keepsScripts: boolean): string {
  return [
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policyOf(keepsScripts)}">`,
    '<meta http-equiv="x-dns-prefetch-control" content="off">',
  ].join("");
}

/** Where a tag is in the head, after the doctype and before all that could load or run something. */
export function startOfHead(source: Source): number {
  const tokens = new Tokenizer(source);
  for (let at = 0; ; at = tokens.end) {
    const token = tokens.next(false);
    if (token === "start-tag" && tokens.tag.name === "head") return tokens.end;
    const isBlank = token === "text" && /^[\t\n\f\r ]*$/.test(source.chars.slice(tokens.start, tokens.end));
    if (!isBlank && token !== "ignored" && !(token === "start-tag" && tokens.tag.name === "html")) return at;
  }
}
