// The addresses in a style sheet, by the tokens of CSS Syntax level 3. It takes time linear in the size of the text.
import type { Headers } from "../../model/page.js";
import { declaredEncoding, decodeAs } from "../encodings.js";
import { LinkResolver } from "../html/link-resolver.js";
import { sentEncoding } from "../http/media-type.js";

interface CssReference {
  /** Unescaped, and not resolved. */
  address: string;
  /** The bounds of the whole `url(...)` or string. Another `url("...")` may take its place. */
  start: number;
  end: number;
  isImport: boolean;
}

export interface CssLoads {
  imports: string[];
  /** Images and fonts. */
  others: string[];
}

const TOKEN = /\/\*|["'(){};\\]|@(?:import|namespace|supports|(?:-moz-)?document)\b|(?<![\w-])url\(|image-set\(/gi;
const ENDS_STRING = { '"': /["\\\n]/g, "'": /['\\\n]/g };
const ENDS_COMMENT = /\*\//g;
const ENDS_URL = /[)\\]/g;
const BEFORE_QUOTE = /\s*(?=["'])/y;
const AFTER_QUOTE = /\s*\)/y;
const ESCAPE = /\\(?:([\da-f]{1,6})(?:\r\n|[\t\n\f\r ])?|\r\n|[\n\f\r]|(.))/gis;
const CHARSET_RULE = /^@charset "([^"]{1,40})";/;

export const CSS_TYPE = "text/css";

/** The text of a style sheet, by its byte order mark, its header or its `@charset`. */
export function decodeCss(bytes: Uint8Array, headers: Headers): string {
  const declared = declaredEncoding(CHARSET_RULE.exec(String.fromCharCode(...bytes.subarray(0, 64)))?.[1]);
  return decodeAs(sentEncoding(bytes, headers) ?? declared ?? "utf-8", bytes);
}

/** The distinct http(s) URLs that the style sheet at `url` loads. */
export function cssLoads(css: string, url: string, limit: number): CssLoads {
  const [references, resolver] = [cssReferences(css), new LinkResolver(url, undefined, "utf-8")];
  const urlsOf = (areImports: boolean): string[] => {
    const addresses = references.filter(({ isImport }) => isImport === areImports).map(({ address }) => address);
    return resolver.resolveAll(addresses, limit).urls;
  };
  return { imports: urlsOf(true), others: urlsOf(false) };
}

/** In order. An address that is empty or only a fragment names nothing to load, and is left out. */
export function cssReferences(css: string): CssReference[] {
  const found: CssReference[] = [];
  /** The rule whose prelude this is, how many brackets are open, and how many of them were inside an `image-set(`. */
  let [rule, depth, setDepth] = ["", 0, 0];
  const add = (written: string, start: number, end: number): void => {
    const address = unescaped(written).trim();
    const isImport = rule === "@import";
    if (address && !address.startsWith("#") && (isImport || rule === "")) found.push({ address, start, end, isImport });
    if (isImport) rule = "imported";
  };
  for (let at = 0, match; (match = matchAt(TOKEN, css, at)); ) {
    const [token, start] = [match[0].toLowerCase(), match.index];
    at = start + token.length;
    if (token === "/*") at = (matchAt(ENDS_COMMENT, css, at)?.index ?? css.length) + 2;
    else if (token === "\\") at++;
    else if (token === "(") depth++;
    else if (token === "image-set(") setDepth = ++depth;
    else if (token === ")") setDepth = depth-- > setDepth ? setDepth : 0;
    else if (token.startsWith("@")) rule = token;
    else if (token === "url(") {
      const { written, end } = urlAt(css, at);
      at = end;
      add(written, start, end);
    } else if (token === '"' || token === "'") {
      const end = endOf(ENDS_STRING[token], css, at);
      at = Math.min(css.length, end + 1);
      if (rule === "@import" || (setDepth > 0 && depth === setDepth)) add(css.slice(start + 1, end), start, at);
    } else [rule, depth, setDepth] = ["", 0, 0];
  }
  return found;
}

/** Reads from just after a `url(`. */
function urlAt(css: string, from: number): { written: string; end: number } {
  const space = matchAt(BEFORE_QUOTE, css, from);
  const start = space ? from + space[0].length + 1 : from;
  const end = endOf(space ? ENDS_STRING[css[start - 1] === '"' ? '"' : "'"] : ENDS_URL, css, start);
  const closing = space ? (matchAt(AFTER_QUOTE, css, end + 1)?.[0].length ?? 0) : 0;
  return { written: css.slice(start, end), end: Math.min(css.length, end + 1 + closing) };
}

/** Where the first character that `ends` matches stands unescaped. */
function endOf(ends: RegExp, css: string, from: number): number {
  let match = matchAt(ends, css, from);
  while (match?.[0] === "\\")
    match = matchAt(ends, css, match.index + (css.startsWith("\r\n", match.index + 1) ? 3 : 2));
  return match?.index ?? css.length;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex: string | undefined, char: string | undefined) => {
    if (hex === undefined) return char ?? "";
    const code = Number.parseInt(hex, 16);
    return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : "\uFFFD";
  });
}
